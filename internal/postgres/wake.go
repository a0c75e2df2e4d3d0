package postgres

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/approvald/approvald/internal/postgres/wake"
)

const (
	wakeChannel = "approvald_wake"
	// A payload must stay under 8,000 bytes, and a topic takes at most 51.
	topicsPerNotify = 150
	// A connection that died silently is only noticed by using it.
	listenerPingEvery = 15 * time.Second
)

// Notify tells the other replicas about topics. It is a commit of its own, because NOTIFY takes a
// cluster-wide lock that would make the changes' commits queue for the disk one by one.
func (s *Store) Notify(ctx context.Context, topics []wake.Topic) error {
	for some := range slices.Chunk(topics, topicsPerNotify) {
		payload := []byte(s.replica)
		for _, topic := range some {
			payload = fmt.Appendf(payload, " %d:%s", topic.WorkspaceID, topic.ApprovalID)
		}
		if _, err := exec(ctx, s.pool, `SELECT pg_notify($1, $2)`, s.location.channel(wakeChannel), string(payload)); err != nil {
			return err
		}
	}
	return nil
}

// Listen passes on other replicas' topics until the connection fails or ctx ends. It calls
// listening once it would hear them; anything sent before that is lost. It needs CanListen.
func (s *Store) Listen(ctx context.Context, listening func(), heard func(wake.Topic)) error {
	conn, err := s.direct.connect(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	if _, err := exec(ctx, conn, "LISTEN "+s.location.channel(wakeChannel)); err != nil {
		return err
	}
	listening()
	for ctx.Err() == nil {
		quiet, cancel := context.WithTimeout(ctx, listenerPingEvery)
		notification, err := conn.WaitForNotification(quiet)
		cancel()
		switch {
		case err == nil:
			s.receiveWake(notification.Payload, heard)
		case ctx.Err() != nil:
		case !pgconn.Timeout(err):
			return classify(err)
		default:
			if _, err := exec(ctx, conn, "-- ping"); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Store) receiveWake(payload string, heard func(wake.Topic)) {
	sender, topics, _ := strings.Cut(payload, " ")
	if sender == s.replica {
		return
	}
	for topic := range strings.FieldsSeq(topics) {
		workspace, approvalID, _ := strings.Cut(topic, ":")
		if workspaceID, err := strconv.ParseInt(workspace, 10, 64); err == nil {
			s.Approvals.cache.forget(approvalID)
			heard(wake.Topic{WorkspaceID: workspaceID, ApprovalID: approvalID})
		}
	}
}
