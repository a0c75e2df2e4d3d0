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

// After a longer wait for its slot, a waiter reads again: the answer may have been revoked or frozen.
const maxAgeOfPassedApproval = 50 * time.Millisecond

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

// Wait begins to wait, for at most this long, until an approval has an answer. It returns the approval
// if there is nothing to wait for, and otherwise a Waiter, whose Finish or Abandon must be called.
func (s *Approvals) Wait(ctx context.Context, caller auth.Caller, id string, wait time.Duration) (*approval.View, *Waiter, error) {
	if err := caller.Require(auth.Read); err != nil {
		return nil, nil, err
	}
	w := &Waiter{approvals: s, caller: caller, id: id, until: time.Now().Add(min(wait, MaxWait))}
	// Subscribing comes before reading, so that no change can fall between the two.
	w.woken, w.unsubscribe = s.bus.Local.Subscribe(wake.Topic{WorkspaceID: caller.Workspace.ID, ApprovalID: id})
	left, err := s.store.Approvals.TimeLeft(ctx, scopeOf(caller), id)
	if left > 0 {
		w.expiry = time.Now().Add(left)
		return nil, w, nil
	}
	var a *approval.Approval
	if err == nil {
		a, err = s.load(ctx, scopeOf(caller), id)
	}
	if err == nil && w.keepsWaiting(a) {
		return nil, w, nil
	}
	w.unsubscribe()
	if err != nil {
		return nil, nil, err
	}
	return viewFor(caller, a), nil, nil
}

// keepsWaiting reports whether there is still something to wait for, and notes when to look again.
func (w *Waiter) keepsWaiting(a *approval.Approval) bool {
	if w.expiry = w.until; a.Status == approval.Pending {
		w.expiry = time.Now().Add(a.ExpiresAt.Sub(a.AsOf))
	}
	return a.Next() == approval.Wait && time.Now().Before(w.until)
}

// Abandon ends a wait that will not be finished.
func (w *Waiter) Abandon() { w.unsubscribe() }

// Slot is one of the places that bound how many calls a replica works on at once. A Waiter holds one only
// while it is awake, since thousands can wake together, each to read a large approval.
type Slot interface {
	Begin(context.Context) error
	End()
}

// Finish returns the approval as soon as it is closed and not frozen, or else as it stands when the time is up
// or the replica stops. It leaves the last slot for the caller to end, after the reply.
func (w *Waiter) Finish(ctx context.Context, slot Slot) (*approval.View, error) {
	defer w.unsubscribe()
	revoked, unwatch := w.approvals.keys.Watch(w.caller)
	defer unwatch()
	w.approvals.metrics.Waiters.Inc()
	defer w.approvals.metrics.Waiters.Dec()

	for {
		var closed *approval.Approval
		select {
		case closed = <-w.woken:
		case <-time.After(min(time.Until(w.until), time.Until(w.expiry))):
		case <-w.approvals.stopping:
			w.until = time.Now()
		case <-revoked:
			return nil, auth.ErrBadKey()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		wokenAt := time.Now()
		if err := slot.Begin(ctx); err != nil {
			return nil, err
		}
		select {
		case <-revoked:
			return nil, auth.ErrBadKey()
		default:
		}
		if closed != nil && !closed.Withheld() && time.Since(wokenAt) < maxAgeOfPassedApproval {
			return viewFor(w.caller, closed), nil
		}
		a, err := w.approvals.load(ctx, scopeOf(w.caller), w.id)
		if err != nil {
			return nil, err
		}
		if !w.keepsWaiting(a) {
			return viewFor(w.caller, a), nil
		}
		slot.End()
	}
}

// SweepWaiters wakes the waiters whose hint was lost, or whose freeze has ended.
func (s *Approvals) SweepWaiters(ctx context.Context) error {
	topics := slices.DeleteFunc(s.bus.Local.Topics(), func(topic wake.Topic) bool { return !ids.Approval.Matches(topic.ApprovalID) })
	if len(topics) == 0 {
		return nil
	}
	closed, err := s.store.Approvals.Closed(ctx, topics)
	for _, topic := range closed {
		s.bus.Local.Wake(topic, nil)
	}
	return err
}
