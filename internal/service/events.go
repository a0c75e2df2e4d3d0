package service

import (
	"context"
	"time"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/postgres/wake"
)

// A follower reads this often even without a hint, since hints can be lost.
const followPollEvery = time.Second

// Events is reading the sealed log.
type Events struct {
	*Approvals
}

// List returns up to limit events after a number, and whether there are more.
func (s Events) List(ctx context.Context, caller auth.Caller, after int64, limit int) (events []audit.Event, more bool, err error) {
	if err := caller.Require(auth.ReadEvents); err != nil {
		return nil, false, err
	}
	events, err = s.Store.Events.List(ctx, caller.Workspace, after, limit+1)
	return firstEvents(events, limit, err)
}

// Timeline is List for one approval, and for whoever may read that. It holds every change that
// was acknowledged before the call, and each distinct refusal once, with its count.
func (s Events) Timeline(ctx context.Context, caller auth.Caller, id string, after int64, limit int) ([]audit.Event, bool, error) {
	a, _, err := s.Wait(ctx, caller, id, 0)
	if err != nil {
		return nil, false, err
	}
	return s.TimelineOf(ctx, caller, a, after, limit)
}

func firstEvents(events []audit.Event, limit int, err error) ([]audit.Event, bool, error) {
	return events[:min(len(events), limit)], len(events) > limit, err
}

// Follow hands send every event after a number, in order, until the caller leaves, their key is
// revoked or the replica stops. It also calls send with none, at the start and while all is quiet.
func (s Events) Follow(ctx context.Context, caller auth.Caller, after int64, send func([]audit.Event) error) error {
	woken, unsubscribe := s.Bus.Local.Subscribe(wake.Topic{WorkspaceID: caller.Workspace.ID})
	defer unsubscribe()
	revoked, unwatch := s.Keys.Watch(caller)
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
		case <-s.Stopping:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
}
