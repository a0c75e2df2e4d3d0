// Package limit bounds the work that one replica has in progress, and shares it so that no
// principal can starve another. A call that finds room costs a mutex. One that finds none waits for a
// bounded time behind only its own principal's calls, and is then refused before it has done anything.
package limit

import (
	"context"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
)

// PrincipalKey says whose share a call counts against. The zero PrincipalKey stands for all strangers
// together: callers who have not been identified yet.
type PrincipalKey struct{ workspaceID, principalID int64 }

// KeyOf is a principal, with all its keys and sign-ins.
func KeyOf(caller auth.Caller) PrincipalKey { return PrincipalKey{caller.Workspace.ID, caller.ID} }

// Admission decides which calls one replica works on now, which wait and which are refused.
//
// It has a pool for each thing that could run out: calls in progress, the memory of large bodies, pages
// of approvals, long-polls, event streams and lookups of keys. A principal's share of a pool shrinks as
// the pool fills, so a few greedy ones still leave room for the rest.
type Admission struct {
	calls, bodies, pages, waits, streams, lookups budget

	patience time.Duration
	onShed   func(limit string)
	// knownKeys remembers whose each credential was. That chooses a queue, and never grants access.
	knownKeys *lru.Cache[auth.TokenHash, PrincipalKey]
}

// Slot is what a call holds while it works: one of the places for calls, and room for its body if
// that is large. The zero Slot holds nothing.
type Slot struct {
	// Waited means that what was known of the caller may be out of date.
	Waited bool
	// ForReply means that the bytes were taken for a large reply, however small the body is.
	ForReply   bool
	call, body Reservation
}

// End gives the slot back. Repeating that does nothing.
func (s *Slot) End() {
	s.call.Release()
	s.body.Release()
}

// BodyWas stops counting a body of unknown length that turned out to be small.
func (s *Slot) BodyWas(bytes int) {
	if bytes <= smallBody && !s.ForReply {
		s.body.Release()
	}
}

// Begin takes a slot for a call that will keep up to bodyBytes in memory.
func (a *Admission) Begin(ctx context.Context, who PrincipalKey, bodyBytes int64) (slot Slot, err error) {
	need := acquisition{Admission: a, ctx: ctx, who: who}
	defer need.leave()
	// The bytes come first, so that a call which is waiting for them keeps no other from working.
	if bodyBytes > smallBody {
		slot.body, err = need.take(&a.bodies, bodyBytes)
	}
	if err == nil {
		slot.call, err = need.take(&a.calls, 1)
	}
	slot.Waited = need.stop != nil
	if err != nil {
		slot.End()
	}
	return slot, err
}

// Page takes a place for making a page of approvals, whose sizes are not known until they are read.
// It is for a call that already has a Slot.
func (a *Admission) Page(ctx context.Context, who PrincipalKey) (reservation Reservation, waited bool, err error) {
	need := acquisition{Admission: a, ctx: ctx, who: who}
	defer need.leave()
	reservation, err = need.take(&a.pages, 1)
	return reservation, need.stop != nil, err
}

// Park takes a place for a long-poll, if there is one now.
func (a *Admission) Park(who PrincipalKey) (Reservation, error) { return a.takeNow(&a.waits, who) }

// Resume is Begin for a long-poll that has woken. It waits in the place that Park gave it.
func (a *Admission) Resume(ctx context.Context, who PrincipalKey) (slot Slot, err error) {
	need := acquisition{Admission: a, ctx: ctx, who: who, parked: true}
	defer need.leave()
	slot.call, err = need.take(&a.calls, 1)
	return slot, err
}

// Stream takes a place for an event stream, if there is one now.
func (a *Admission) Stream(who PrincipalKey) (Reservation, error) { return a.takeNow(&a.streams, who) }

func (a *Admission) takeNow(from *budget, who PrincipalKey) (Reservation, error) {
	if reservation, ok := from.try(who, 1); ok {
		return reservation, nil
	}
	return Reservation{}, a.refuse(from, who)
}

// refuse blames a principal only if it holds some of what ran out.
func (a *Admission) refuse(by *budget, who PrincipalKey) error {
	a.onShed(by.name)
	advice := "try again shortly"
	if by.setting != "" {
		advice += ", or have the operator raise " + by.setting
	}
	if who != (PrincipalKey{}) && by.holdsAny(who) {
		return problem.New(problem.RateLimited,
			"this principal, with all its keys, has too many %s for its share of this replica; %s", by.of, advice)
	}
	return problem.New(problem.Unavailable, "this replica has too many %s; %s", by.of, advice)
}

// acquisition takes what one call needs, all within one deadline.
type acquisition struct {
	*Admission
	ctx    context.Context
	who    PrincipalKey
	parked bool

	// These are set once it has had to wait.
	place    Reservation
	deadline context.Context
	stop     context.CancelFunc
}

func (a *acquisition) take(from *budget, amount int64) (_ Reservation, err error) {
	if reservation, ok := from.try(a.who, amount); ok {
		return reservation, nil
	}
	if a.stop == nil {
		if !a.parked {
			if a.place, err = a.Park(a.who); err != nil {
				return Reservation{}, err
			}
		}
		a.deadline, a.stop = context.WithTimeout(a.ctx, a.patience)
	}
	if reservation, ok := from.await(a.deadline, a.who, amount); ok {
		return reservation, nil
	}
	if err := a.ctx.Err(); err != nil {
		return Reservation{}, err
	}
	return Reservation{}, a.refuse(from, a.who)
}

func (a *acquisition) leave() {
	if a.stop != nil {
		a.stop()
		a.place.Release()
	}
}
