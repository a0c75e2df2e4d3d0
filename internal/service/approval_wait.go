package service

import (
	"context"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/postgres/wake"
)

// MaxWait is the longest that one call waits.
const MaxWait = 120 * time.Second

// After a longer wait for its turn, a waiter reads again: the answer may have been revoked or frozen.
const handedOverIsFresh = 50 * time.Millisecond

// Waiter is a wait that has begun. It holds no database connection, and no content.
type Waiter struct {
	approvals *Approvals
	caller    auth.Caller
	id        string
	// until is the end of the wait, and expiry is the approval's deadline by this machine's clock.
	until, expiry time.Time
	woken         <-chan *approval.Approval
	unsubscribe   func()
}

// Wait reads an approval. If its next step is to wait and wait is positive, it returns a Waiter
// instead, whose Finish or Abandon must be called.
func (s *Approvals) Wait(ctx context.Context, caller auth.Caller, id string, wait time.Duration) (*approval.Approval, *Waiter, error) {
	if err := caller.Require(auth.Read); err != nil {
		return nil, nil, err
	}
	if wait <= 0 {
		a, err := s.load(ctx, scopeOf(caller), id)
		return shownTo(caller, a), nil, err
	}
	w := &Waiter{approvals: s, caller: caller, id: id, until: time.Now().Add(min(wait, MaxWait))}
	// Subscribing comes before reading, so that no change can fall between the two.
	w.woken, w.unsubscribe = s.Bus.Local.Subscribe(wake.Topic{WorkspaceID: caller.Workspace.ID, ApprovalID: id})
	left, err := s.Store.Approvals.TimeLeft(ctx, scopeOf(caller), id)
	if left > 0 {
		w.expiry = time.Now().Add(left)
		return nil, w, nil
	}
	var a *approval.Approval
	if err == nil {
		a, err = s.load(ctx, scopeOf(caller), id)
	}
	if err == nil && w.goesOn(a) {
		return nil, w, nil
	}
	w.unsubscribe()
	return shownTo(caller, a), nil, err
}

// goesOn reports whether there is still something to wait for, and notes when to look again.
func (w *Waiter) goesOn(a *approval.Approval) bool {
	if w.expiry = w.until; a.Status == approval.Pending {
		w.expiry = time.Now().Add(a.ExpiresAt.Sub(a.AsOf))
	}
	return a.Next() == approval.Wait && time.Now().Before(w.until)
}

// Abandon ends a wait that will not be finished.
func (w *Waiter) Abandon() { w.unsubscribe() }

// Slot is leave to work, which a Waiter holds only while it is awake.
type Slot interface {
	Begin(context.Context) error
	End()
}

// Finish returns the approval as soon as it is closed and not frozen, or else as it stands when the time is up
// or the replica stops. It leaves the last turn for the caller to end, after the reply.
func (w *Waiter) Finish(ctx context.Context, turn Slot) (*approval.Approval, error) {
	defer w.unsubscribe()
	revoked, unwatch := w.approvals.Keys.Watch(w.caller)
	defer unwatch()
	w.approvals.Metrics.Waiters.Inc()
	defer w.approvals.Metrics.Waiters.Dec()

	for {
		var closed *approval.Approval
		select {
		case closed = <-w.woken:
		case <-time.After(min(time.Until(w.until), time.Until(w.expiry))):
		case <-w.approvals.Stopping:
			w.until = time.Now()
		case <-revoked:
			return nil, auth.ErrBadKey()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		wokenAt := time.Now()
		if err := turn.Begin(ctx); err != nil {
			return nil, err
		}
		select {
		case <-revoked:
			return nil, auth.ErrBadKey()
		default:
		}
		if closed != nil && !closed.Withheld() && time.Since(wokenAt) < handedOverIsFresh {
			return shownTo(w.caller, closed), nil
		}
		a, err := w.approvals.load(ctx, scopeOf(w.caller), w.id)
		if err != nil || !w.goesOn(a) {
			return shownTo(w.caller, a), err
		}
		turn.End()
	}
}

// SweepWaiters wakes the waiters whose hint was lost, or whose freeze has ended.
func (s *Approvals) SweepWaiters(ctx context.Context) error {
	topics := slices.DeleteFunc(s.Bus.Local.Topics(), func(topic wake.Topic) bool { return !ids.Approval.Matches(topic.ApprovalID) })
	if len(topics) == 0 {
		return nil
	}
	closed, err := s.Store.Approvals.Closed(ctx, topics)
	for _, topic := range closed {
		s.Bus.Local.Wake(topic, nil)
	}
	return err
}
