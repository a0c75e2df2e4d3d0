package service

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/postgres"
)

// A job begins no attempt after this, so that the last one still ends within the job's own limit.
const tellFor = 2 * time.Second

// Notifier sends the notices that the sealer queues. No decision ever waits for it.
type Notifier struct {
	*Approvals
	// Senders lacks the types that have not been set up.
	Senders  map[notify.Type]notify.Sender
	Secrets  *secrets.Box
	InboxURL string
	Logger   *slog.Logger
	// Large has a place for each notice that may be in hand with a large approval's content. Every
	// channel is told at once, and each that shows content reads and masks its own copy.
	Large *semaphore.Weighted
}

// Send sends what a channel has due, and returns how long to wait before it is called again, or 0 if it need not be.
func (s *Notifier) Send(ctx context.Context, job postgres.ChannelJob) (time.Duration, error) {
	for started := time.Now(); time.Since(started) < tellFor && ctx.Err() == nil; {
		turn, pause, err := s.Store.Channels.Lease(ctx, job)
		switch {
		case turn != nil:
			if taken, err := s.takeIfRoom(ctx, turn); err != nil {
				return 0, err
			} else if !taken {
				return largeLookAgain, nil
			}
		case pause.Superseded:
			return 0, nil
		default:
			return pause.For, err
		}
	}
	return time.Millisecond, nil
}

func (s *Notifier) takeIfRoom(ctx context.Context, turn *postgres.ChannelLease) (taken bool, err error) {
	if turn.ApprovalID == "" || !turn.Notice.Channel.Type.ShowsContent() {
		return true, s.take(ctx, turn)
	}
	size, err := s.Store.Approvals.ContentBytes(ctx, turn.Notice.Workspace.ID, turn.ApprovalID)
	if err != nil || size > largeApproval && !s.Large.TryAcquire(1) {
		return false, errors.Join(err, s.Store.Channels.AbandonLease(ctx, turn, false))
	}
	if size > largeApproval {
		defer s.Large.Release(1)
	}
	return true, s.take(ctx, turn)
}

// take reads the approval afresh, so that a late message cannot ask for what is closed.
func (s *Notifier) take(ctx context.Context, turn *postgres.ChannelLease) error {
	notice := &turn.Notice
	notice.Link = s.InboxURL + "/?" + url.Values{"agent": {notice.Agent}}.Encode()
	if turn.ApprovalID != "" {
		a, err := s.subjectOf(ctx, turn)
		if err != nil || a.Status != approval.Pending && turn.Ref == "" {
			return errors.Join(err, s.Store.Channels.AbandonLease(ctx, turn, err == nil))
		}
		notice.Approval, notice.Agent, notice.Tools, notice.Deadline = a, a.Agent, a.Tools(), a.ExpiresAt
		notice.Link = s.InboxURL + "/approvals/" + a.ID
	}
	var result notify.Result
	if turn.DeferredTo == nil {
		result = s.attempt(ctx, *notice, turn.Ref)
	} else {
		narrowed := *notice
		narrowed.Channel.To = slices.DeleteFunc(slices.Clone(turn.DeferredTo), func(to string) bool { return !slices.Contains(notice.Channel.To, to) })
		if len(narrowed.Channel.To) == 0 { // They have left the channel.
			return s.Store.Channels.AbandonLease(ctx, turn, true)
		}
		result = s.attempt(ctx, narrowed, "").OnlyFor(narrowed.Channel.To)
	}
	if !result.Delivered() && errors.Is(ctx.Err(), context.Canceled) {
		return errors.Join(ctx.Err(), s.Store.Channels.AbandonLease(ctx, turn, false)) // This replica is stopping; it was not the channel's fault.
	}
	defer s.Bus.Unsealed.Raise()
	return s.Store.Channels.FinishLease(ctx, turn, result)
}

// subjectOf reads only as much of the approval as the channel may show.
func (s *Notifier) subjectOf(ctx context.Context, turn *postgres.ChannelLease) (*approval.Approval, error) {
	workspaceID := turn.Notice.Workspace.ID
	if !turn.Notice.Channel.Type.ShowsContent() {
		if a, err := s.Store.Approvals.Outline(ctx, workspaceID, turn.ApprovalID); err != nil || a != nil && !a.Overdue() {
			return a, err
		}
	}
	var masked *approval.Approval
	err := s.withRoomFor(ctx, workspaceID, turn.ApprovalID, func() error {
		a, err := s.load(ctx, postgres.Scope{WorkspaceID: workspaceID}, turn.ApprovalID)
		if err == nil {
			masked = a.Masked()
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
		s.Logger.Warn("notice not delivered", "channel_id", notice.Channel.ID, "notice_id", notice.ID, "cause", result.Failure.Cause)
	} else if result.Failure != nil {
		label = "throttled"
	}
	s.Metrics.NoticeAttempts.WithLabelValues(string(notice.Channel.Type), label).Inc()
	return result
}

func (s *Notifier) send(ctx context.Context, notice notify.Notice, ref string) notify.Result {
	channel := &notice.Channel
	if cause := s.notSetUp(channel.Type); cause != "" {
		return notify.Failed(cause)
	}
	if channel.EncryptedSecret != nil {
		var err error
		if channel.Secret, err = s.Secrets.Decrypt(channel.EncryptedSecret, channel.ID); err != nil {
			return notify.Failed("the channel's secret is under a secrets key that was lost; delete the channel and make it again")
		}
	}
	sender := s.Senders[channel.Type]
	if updater, ok := sender.(notify.Updater); ok && ref != "" {
		return updater.Update(ctx, ref, notice)
	}
	return sender.Send(ctx, notice)
}

// notSetUp says what the operator has yet to do for this type of channel, if anything.
func (s *Notifier) notSetUp(t notify.Type) string {
	switch {
	case s.Senders[t] != nil:
		return ""
	case t == notify.Email:
		return "the service has no mail server; start it with APPROVALD_SMTP_URL and APPROVALD_SMTP_FROM"
	case t == notify.Slack:
		return "the service is not connected to Slack; start it with APPROVALD_SLACK_BOT_TOKEN"
	}
	return "this release cannot send to a channel of this type"
}
