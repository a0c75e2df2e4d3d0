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

// PrincipalKey is who a share belongs to. The zero Party is everybody who has not been identified.
type PrincipalKey struct{ workspaceID, principalID int64 }

// KeyOf is a principal, with all its keys and sign-ins.
func KeyOf(caller auth.Caller) PrincipalKey { return PrincipalKey{caller.Workspace.ID, caller.ID} }

// Admission is one replica's admission.
type Admission struct {
	calls, bodies, pages, waits, streams, lookups budget

	patience time.Duration
	onShed   func(limit string)
	// knownKeys remembers whose each credential was. That chooses a line, and never grants access.
	knownKeys *lru.Cache[auth.TokenHash, PrincipalKey]
}

// Slot is a call's leave to work. The zero Turn holds nothing.
type Slot struct {
	// Waited means that what was known of the caller may be out of date.
	Waited bool
	// ForReply means that the bytes were taken for a large reply, however small the body is.
	ForReply   bool
	call, body Reservation
}

// End gives the turn back. Repeating that does nothing.
func (t *Slot) End() {
	t.call.Release()
	t.body.Release()
}

// BodyWas stops counting a body of unknown length that turned out to be small.
func (t *Slot) BodyWas(bytes int) {
	if bytes <= smallBody && !t.ForReply {
		t.body.Release()
	}
}

// Begin takes a turn for a call that will keep up to bodyBytes in memory.
func (c *Admission) Begin(ctx context.Context, who PrincipalKey, bodyBytes int64) (turn Slot, err error) {
	q := queuer{Admission: c, ctx: ctx, who: who}
	defer q.leave()
	// The bytes come first, so that a call which is waiting for them keeps no other from working.
	if bodyBytes > smallBody {
		turn.body, err = q.take(&c.bodies, bodyBytes)
	}
	if err == nil {
		turn.call, err = q.take(&c.calls, 1)
	}
	if turn.Waited = q.stop != nil; err != nil {
		turn.End()
	}
	return turn, err
}

// Page takes a place for making a page of approvals, whose sizes are not known until they are read.
// It is for a call that has its turn.
func (c *Admission) Page(ctx context.Context, who PrincipalKey) (hold Reservation, waited bool, err error) {
	q := queuer{Admission: c, ctx: ctx, who: who}
	defer q.leave()
	hold, err = q.take(&c.pages, 1)
	return hold, q.stop != nil, err
}

// Park takes a place for a long-poll, if there is one now.
func (c *Admission) Park(who PrincipalKey) (Reservation, error) { return c.takeNow(&c.waits, who) }

// Resume is Begin for a long-poll that has woken. It waits in the place that Park gave it.
func (c *Admission) Resume(ctx context.Context, who PrincipalKey) (turn Slot, err error) {
	q := queuer{Admission: c, ctx: ctx, who: who, parked: true}
	defer q.leave()
	turn.call, err = q.take(&c.calls, 1)
	return turn, err
}

// Stream takes a place for an event stream, if there is one now.
func (c *Admission) Stream(who PrincipalKey) (Reservation, error) { return c.takeNow(&c.streams, who) }

func (c *Admission) takeNow(from *budget, who PrincipalKey) (Reservation, error) {
	if hold, ok := from.try(who, 1); ok {
		return hold, nil
	}
	return Reservation{}, c.refuse(from, who)
}

// refuse blames a principal only if it holds some of what ran out.
func (c *Admission) refuse(by *budget, who PrincipalKey) error {
	c.onShed(by.name)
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

// queuer takes what one call needs, all within one deadline.
type queuer struct {
	*Admission
	ctx    context.Context
	who    PrincipalKey
	parked bool

	// These are set once it has had to wait.
	place    Reservation
	deadline context.Context
	stop     context.CancelFunc
}

func (q *queuer) take(from *budget, amount int64) (_ Reservation, err error) {
	if hold, ok := from.try(q.who, amount); ok {
		return hold, nil
	}
	if q.stop == nil {
		if !q.parked {
			if q.place, err = q.Park(q.who); err != nil {
				return Reservation{}, err
			}
		}
		q.deadline, q.stop = context.WithTimeout(q.ctx, q.patience)
	}
	if hold, ok := from.await(q.deadline, q.who, amount); ok {
		return hold, nil
	}
	if err := q.ctx.Err(); err != nil {
		return Reservation{}, err
	}
	return Reservation{}, q.refuse(from, q.who)
}

func (q *queuer) leave() {
	if q.stop != nil {
		q.stop()
		q.place.Release()
	}
}
