package service

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/url"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/postgres/jobs"

	"golang.org/x/sync/semaphore"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/platform/metrics"
	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/postgres/wake"
)

// A job begins no attempt after this, so that the last one still ends within the job's own limit.
const sendFor = 2 * time.Second

// A call to Slack that hangs holds one, which leaves another.
const largeNoticesAtOnce = 2

// Notifier sends the notices that the sealer queues. No decision ever waits for it.
type Notifier struct {
	store     *postgres.Store
	bus       *wake.Bus
	secrets   *secrets.Box
	metrics   *metrics.Metrics
	logger    *slog.Logger
	approvals *Approvals
	types     notify.ChannelTypes
	senders   map[notify.Type]notify.Sender
	inboxURL  string
	// large has a place for each notice that may be in hand with a large approval's content. Every
	// channel is told at once, and each that shows content reads and masks its own copy.
	large *semaphore.Weighted
}

// Send sends what a channel has due, and returns how long to wait before it is called again, or 0 if it need not be.
func (s *Notifier) Send(ctx context.Context, job jobs.Channel) (time.Duration, error) {
	for started := time.Now(); time.Since(started) < sendFor && ctx.Err() == nil; {
		lease, pause, err := s.store.Channels.Lease(ctx, job)
		switch {
		case lease != nil:
			if hadRoom, err := s.sendIfRoom(ctx, lease); err != nil {
				return 0, err
			} else if !hadRoom {
				return retryWhenNoRoom, nil
			}
		case pause.Superseded:
			return 0, nil
		default:
			return pause.For, err
		}
	}
	return time.Millisecond, nil
}

func (s *Notifier) sendIfRoom(ctx context.Context, lease *postgres.ChannelLease) (hadRoom bool, err error) {
	if lease.ApprovalID == "" || !s.types.Find(lease.Notice.Channel.Type).ShowsContent {
		return true, s.sendLeased(ctx, lease)
	}
	size, err := s.store.Approvals.ContentBytes(ctx, lease.Notice.Workspace.ID, lease.ApprovalID)
	if err != nil || size > largeApproval && !s.large.TryAcquire(1) {
		return false, errors.Join(err, s.store.Channels.AbandonLease(ctx, lease, false))
	}
	if size > largeApproval {
		defer s.large.Release(1)
	}
	return true, s.sendLeased(ctx, lease)
}

// sendLeased reads the approval afresh, so that a late message cannot ask for what is closed.
func (s *Notifier) sendLeased(ctx context.Context, lease *postgres.ChannelLease) error {
	notice := &lease.Notice
	notice.Link = s.inboxURL + "/?" + url.Values{"agent": {notice.Agent}}.Encode()
	if lease.ApprovalID != "" {
		a, err := s.subjectOf(ctx, lease)
		if err != nil || a.Status != approval.Pending && lease.Ref == "" {
			return errors.Join(err, s.store.Channels.AbandonLease(ctx, lease, err == nil))
		}
		notice.Approval = a
		notice.Agent = a.Agent
		notice.Tools = a.Tools()
		notice.Deadline = a.ExpiresAt
		notice.Link = s.inboxURL + "/approvals/" + a.ID
	}
	var result notify.Result
	if lease.DeferredTo == nil {
		result = s.attempt(ctx, *notice, lease.Ref)
	} else {
		narrowed := *notice
		narrowed.Channel.To = slices.DeleteFunc(slices.Clone(lease.DeferredTo), func(to string) bool { return !slices.Contains(notice.Channel.To, to) })
		if len(narrowed.Channel.To) == 0 { // They have left the channel.
			return s.store.Channels.AbandonLease(ctx, lease, true)
		}
		result = s.attempt(ctx, narrowed, "").OnlyFor(narrowed.Channel.To)
	}
	if !result.Delivered() && errors.Is(ctx.Err(), context.Canceled) {
		return errors.Join(ctx.Err(), s.store.Channels.AbandonLease(ctx, lease, false)) // This replica is stopping; it was not the channel's fault.
	}
	defer s.bus.Unsealed.Raise()
	return s.store.Channels.FinishLease(ctx, lease, result)
}

// subjectOf reads only as much of the approval as the channel may show.
func (s *Notifier) subjectOf(ctx context.Context, lease *postgres.ChannelLease) (*approval.View, error) {
	workspaceID := lease.Notice.Workspace.ID
	if !s.types.Find(lease.Notice.Channel.Type).ShowsContent {
		outline, err := s.store.Approvals.Outline(ctx, workspaceID, lease.ApprovalID)
		if err != nil {
			return nil, err
		}
		if outline != nil && !outline.Overdue() {
			return outline.ForOthers(), nil
		}
	}
	var masked *approval.View
	err := s.approvals.withRoomFor(ctx, workspaceID, lease.ApprovalID, func() error {
		a, err := s.approvals.load(ctx, postgres.Scope{WorkspaceID: workspaceID}, lease.ApprovalID)
		if err == nil {
			masked = a.ForOthers()
		}
		return err
	})
	return masked, err
}

// attempt sends a message or, given its ref, updates one.
func (s *Notifier) attempt(ctx context.Context, notice notify.Notice, ref string) notify.Result {
	ctx, cancel := context.WithTimeout(ctx, notify.SendTimeout)
	defer cancel()
	result := s.send(ctx, notice, ref).After(notice.Channel.Failures)
	if result.Idle {
		return result
	}
	label := "sent"
	if result.Faulty() {
		label = "failed"
		s.logger.Warn("notice not delivered", "channel_id", notice.Channel.ID, "notice_id", notice.ID, "cause", result.Failure.Cause)
	} else if result.Failure != nil {
		label = "throttled"
	}
	s.metrics.NoticeAttempts.WithLabelValues(string(notice.Channel.Type), label).Inc()
	return result
}

func (s *Notifier) send(ctx context.Context, notice notify.Notice, ref string) notify.Result {
	channel := &notice.Channel
	if cause := s.notSetUp(channel.Type); cause != "" {
		return notify.Failed(cause)
	}
	if channel.EncryptedSecret != nil {
		var err error
		if channel.Secret, err = s.secrets.Decrypt(channel.EncryptedSecret, channel.ID); err != nil {
			return notify.Failed("the channel's secret is under a secrets key that was lost; delete the channel and make it again")
		}
	}
	sender := s.senders[channel.Type]
	if updater, ok := sender.(notify.Updater); ok && ref != "" {
		return updater.Update(ctx, ref, notice)
	}
	return sender.Send(ctx, notice)
}

// notSetUp says what the operator has yet to do for this type of channel, if anything.
func (s *Notifier) notSetUp(t notify.Type) string {
	if s.senders[t] != nil {
		return ""
	}
	return cmp.Or(s.types.Find(t).SetUpHint, notify.ErrNotSetUp.Error())
}
