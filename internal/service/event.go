package service

import (
	"context"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/postgres/wake"
)

// A follower reads this often even without a hint, since hints can be lost.
const followPollEvery = time.Second

// Events reads the audit log. An event is written with its change, and can be read once the sealer,
// a moment later, has given it its number and hash.
type Events struct {
	store     *postgres.Store
	bus       *wake.Bus
	keys      *auth.Authenticator
	stopping  <-chan struct{}
	approvals *Approvals
}

// List returns up to limit events after a number, and whether there are more.
func (s *Events) List(ctx context.Context, caller auth.Caller, after int64, limit int) (events []audit.Event, more bool, err error) {
	if err := caller.Require(auth.ReadEvents); err != nil {
		return nil, false, err
	}
	events, err = s.store.Events.List(ctx, caller.Workspace, after, limit+1)
	return firstEvents(events, limit, err)
}

// Timeline is List for one approval, and for whoever may read that. It holds every change that
// was acknowledged before the call, and each distinct refusal once, with its count.
func (s *Events) Timeline(ctx context.Context, caller auth.Caller, id string, after int64, limit int) ([]audit.Event, bool, error) {
	a, err := s.approvals.Get(ctx, caller, id)
	if err != nil {
		return nil, false, err
	}
	return s.TimelineOf(ctx, caller, a, after, limit)
}

// TimelineOf is Timeline for an approval that the caller has just been allowed to read. It saves
// reading and masking a large one again.
func (s *Events) TimelineOf(ctx context.Context, caller auth.Caller, a *approval.View, after int64, limit int) ([]audit.Event, bool, error) {
	if err := s.awaitSealed(ctx, caller.Workspace.ID); err != nil {
		return nil, false, err
	}
	events, err := s.store.Events.Timeline(ctx, caller.Workspace, a.ID, after, limit+1)
	return firstEvents(events, limit, err)
}

// awaitSealed returns once every change that has been acknowledged is in the log.
func (s *Events) awaitSealed(ctx context.Context, workspaceID int64) error {
	return s.store.Events.AwaitSealed(ctx, workspaceID, func() error {
		if s.stopping == nil { // This is a command, and no replica may be running.
			_, err := s.store.Events.Seal(ctx)
			return err
		}
		s.bus.Unsealed.Raise()
		return nil
	})
}

func firstEvents(events []audit.Event, limit int, err error) ([]audit.Event, bool, error) {
	return events[:min(len(events), limit)], len(events) > limit, err
}

// Follow hands send every event after a number, in order, until the caller leaves, their key is
// revoked or the replica stops. It also calls send with none, at the start and while all is quiet.
func (s *Events) Follow(ctx context.Context, caller auth.Caller, after int64, send func([]audit.Event) error) error {
	woken, unsubscribe := s.bus.Local.Subscribe(wake.Topic{WorkspaceID: caller.Workspace.ID})
	defer unsubscribe()
	revoked, unwatch := s.keys.Watch(caller)
	defer unwatch()

	for {
		events, more, err := s.List(ctx, caller, after, paging.MaxLimit)
		if err == nil {
			err = send(events)
		}
		if err != nil {
			return err
		}
		if len(events) > 0 {
			after = events[len(events)-1].Seq
		}
		pause := followPollEvery
		if more {
			pause = 0
		}
		select {
		case <-woken:
		case <-time.After(pause):
		case <-revoked:
			return auth.ErrBadKey()
		case <-s.stopping:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
}

// LatestChange is a number that rises whenever anything in the caller's workspace changes.
func (s *Events) LatestChange(ctx context.Context, caller auth.Caller) (int64, error) {
	if err := caller.Require(auth.Read); err != nil {
		return 0, err
	}
	head, err := s.store.Events.Head(ctx, caller.Workspace.ID)
	return head.Seq, err
}
