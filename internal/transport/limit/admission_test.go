package limit_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/transport/limit"
)

const largeBody = 4 << 20

func callerNumber(id int) auth.Caller { return auth.Caller{Principal: auth.Principal{ID: int64(id)}} }

func principal(id int) limit.PrincipalKey { return limit.KeyOf(callerNumber(id)) }

// gate is a Control on a clock that moves only when every goroutine is blocked.
type gate struct {
	*limit.Admission
	t *testing.T
}

func withGate(t *testing.T, limits limit.Limits, test func(gate)) {
	synctest.Test(t, func(t *testing.T) { test(gate{limit.NewAdmission(limits, func(string) {}), t}) })
}

// fill takes turns until one is refused.
func (g gate) fill(who int, bodyBytes int64) (turns []limit.Slot, refusal error) {
	for {
		slot, err := g.Begin(g.t.Context(), principal(who), bodyBytes)
		if err != nil {
			return turns, err
		}
		turns = append(turns, slot)
	}
}

func (g gate) beginAtOnce(who int, bodyBytes int64) limit.Slot {
	g.t.Helper()
	slot, err := g.Begin(g.t.Context(), principal(who), bodyBytes)
	if err != nil || slot.Waited {
		g.t.Fatalf("principal %d got %v, and waited: %v", who, err, slot.Waited)
	}
	return slot
}

func (g gate) wantRefusal(err error, code problem.Code, mention string) {
	g.t.Helper()
	if !problem.Is(err, code) || !strings.Contains(err.Error(), mention) {
		g.t.Fatalf("got %v, want %s about %q", err, code, mention)
	}
}

func (g gate) wantCount(what string, got, want int) {
	g.t.Helper()
	if got != want {
		g.t.Fatalf("%s: got %d, want %d", what, got, want)
	}
}

func TestOnePrincipalGetsAnEighthOfTheCallsAndThenWaitsTenSeconds(t *testing.T) {
	withGate(t, limit.Limits{}, func(g gate) {
		began := time.Now()
		turns, refusal := g.fill(1, 0)
		g.wantCount("turns", len(turns), 16)
		g.wantCount("seconds", int(time.Since(began).Seconds()), 10)
		g.wantRefusal(refusal, problem.RateLimited, "APPROVALD_MAX_CALLS")
		turns[0].End()
		turns[0].End()
		turns, _ = g.fill(1, 0)
		g.wantCount("turns after ending one twice", len(turns), 1)
	})
}

func TestANewcomerFindsRoomBesideTwentyFloods(t *testing.T) {
	withGate(t, limit.Limits{}, func(g gate) {
		for flooder := range 20 {
			_, refusal := g.fill(flooder+1, 0)
			g.wantRefusal(refusal, problem.RateLimited, "calls in progress")
		}
		g.beginAtOnce(99, 0)
	})
}

func TestAFullReplicaBlamesNobodyWhoHoldsNothing(t *testing.T) {
	withGate(t, limit.Limits{}, func(g gate) {
		for who := range limit.DefaultCalls {
			g.beginAtOnce(who+1, 0)
		}
		_, refusal := g.fill(999, largeBody)
		g.wantRefusal(refusal, problem.Unavailable, "this replica has too many calls")
		_, refusal = g.fill(999, 2*largeBody)
		g.wantRefusal(refusal, problem.Unavailable, "calls in progress") // And not bodies, which were given back.
	})
}

func TestLargeBodiesHoldUpOnlyTheirSendersLargeBodies(t *testing.T) {
	withGate(t, limit.Limits{}, func(g gate) {
		turns, refusal := g.fill(1, largeBody)
		g.wantCount("large bodies", len(turns), 2)
		g.wantRefusal(refusal, problem.RateLimited, "large bodies")
		g.beginAtOnce(1, 64<<10)
		g.beginAtOnce(2, largeBody)
		turns[0].BodyWas(64<<10 + 1)
		turns[1].BodyWas(100)
		turns, _ = g.fill(1, largeBody/2)
		g.wantCount("halves after one turned out small", len(turns), 2)
	})
}

func TestOnePersonMakesTwoPagesAtOnceWhateverAgentsSend(t *testing.T) {
	withGate(t, limit.Limits{}, func(g gate) {
		for agent := range 20 {
			_, _ = g.fill(10+agent, largeBody)
		}
		for i, person := range []int{1, 1, 2} {
			if _, waited, err := g.Page(context.Background(), principal(person)); waited || err != nil {
				t.Errorf("page %d: waited is %v: %v", i, waited, err)
			}
		}
		_, _, refusal := g.Page(context.Background(), principal(1))
		g.wantRefusal(refusal, problem.RateLimited, "pages of approvals")
	})
}

func TestBytesForAReplyOutlastASmallBody(t *testing.T) {
	withGate(t, limit.Limits{}, func(g gate) {
		turns, _ := g.fill(1, largeBody)
		turns[0].ForReply = true
		turns[0].BodyWas(100)
		turns, _ = g.fill(1, largeBody)
		g.wantCount("more large bodies", len(turns), 0)
	})
}

func TestWaitingPrincipalsTakeTurns(t *testing.T) {
	withGate(t, limit.Limits{Calls: 1}, func(g gate) {
		first := g.beginAtOnce(1, 0)
		order := make(chan string, 6)
		for _, call := range []string{"a1", "a2", "a3", "b1", "b2", "c1"} {
			go func() {
				slot, err := g.Begin(g.t.Context(), principal(int(call[0])), 0)
				if err == nil && slot.Waited {
					order <- call
				}
				slot.End()
			}()
			synctest.Wait()
		}
		first.End()
		synctest.Wait()
		close(order)
		var got string
		for call := range order {
			got += call
		}
		if got != "a1b1c1a2b2a3" {
			g.t.Errorf("they went in the order %s", got)
		}
	})
}

func TestACallerWhoLeavesMakesWayForTheNext(t *testing.T) {
	withGate(t, limit.Limits{}, func(g gate) {
		g.beginAtOnce(1, largeBody)
		ctx, leave := context.WithCancel(g.t.Context())
		var left, next error
		var calls sync.WaitGroup
		calls.Go(func() { _, left = g.Begin(ctx, principal(1), 10*largeBody) })
		synctest.Wait()
		calls.Go(func() { _, next = g.Begin(g.t.Context(), principal(1), largeBody) })
		synctest.Wait()
		leave()
		if calls.Wait(); !errors.Is(left, context.Canceled) || next != nil {
			g.t.Errorf("got %v and %v", left, next)
		}
	})
}

func TestWaitsAndStreamsAreBoundedAndHoldNoTurn(t *testing.T) {
	withGate(t, limit.Limits{}, func(g gate) {
		for most, take := range map[int]func(limit.PrincipalKey) (limit.Reservation, error){20_000: g.Park, 128: g.Stream} {
			count := 0
			_, err := take(principal(1))
			for ; err == nil; _, err = take(principal(1)) {
				count++
			}
			g.wantCount("places", count, most)
			g.wantRefusal(err, problem.RateLimited, "its share")
			if _, err := take(principal(2)); err != nil {
				g.t.Error(err)
			}
		}
		turns, refusal := g.fill(1, 0)
		g.wantCount("turns", len(turns), 16)
		g.wantRefusal(refusal, problem.RateLimited, "APPROVALD_MAX_WAITS")
		time.AfterFunc(time.Second, turns[0].End)
		if _, err := g.Resume(g.t.Context(), principal(1)); err != nil {
			g.t.Errorf("a parked call, which has its place, got %v", err)
		}
	})
}

func TestAHerdIsServedWithinItsShareAndWithNoRefusal(t *testing.T) {
	withGate(t, limit.Limits{}, func(g gate) {
		var working atomic.Int32
		var herd sync.WaitGroup
		for range 2000 {
			herd.Go(func() {
				slot, err := g.Begin(g.t.Context(), principal(1), 0)
				if now := working.Add(1); err != nil || now > 16 {
					g.t.Errorf("got %v, with %d at work", err, now)
				}
				time.Sleep(time.Millisecond)
				working.Add(-1)
				slot.End()
			})
		}
		herd.Wait()
		turns, _ := g.fill(1, 0)
		g.wantCount("turns afterwards", len(turns), 16)
	})
}

func TestBadKeysGetTwoLookupsAndDelayNoFamiliarKey(t *testing.T) {
	withGate(t, limit.Limits{}, func(g gate) {
		var stuck atomic.Int32
		revoked, unstick := false, make(chan struct{})
		defer close(unstick)
		identify := func(key string) error {
			_, err := g.Identify(g.t.Context(), key, func(context.Context, string) (auth.Caller, error) {
				if key == "bad" {
					stuck.Add(1)
					<-unstick
				} else if !revoked {
					return callerNumber(1), nil
				}
				return auth.Caller{}, auth.ErrBadKey()
			})
			return err
		}
		before := identify("good")
		for range 50 {
			go identify("bad") //nolint:errcheck // Each is refused, one way or the other.
		}
		synctest.Wait()
		g.wantCount("lookups", int(stuck.Load()), 2)
		if err := errors.Join(before, identify("good")); err != nil {
			g.t.Fatal(err)
		}
		revoked = true
		g.wantRefusal(identify("good"), problem.Unauthenticated, "revoked")
		g.wantRefusal(identify("good"), problem.Unavailable, "keys and sign-ins to check")
	})
}

func TestATurnThatFindsRoomAllocatesNothing(t *testing.T) {
	admission := limit.NewAdmission(limit.Limits{}, nil)
	if count := testing.AllocsPerRun(100, func() { beginAndEnd(t, admission) }); count != 0 {
		t.Errorf("it made %v allocations", count)
	}
}

func BenchmarkTurn(b *testing.B) {
	admission := limit.NewAdmission(limit.Limits{}, nil)
	for b.Loop() {
		beginAndEnd(b, admission)
	}
}

func beginAndEnd(t testing.TB, admission *limit.Admission) {
	slot, err := admission.Begin(context.Background(), principal(1), 0)
	if err != nil {
		t.Fatal(err)
	}
	slot.End()
}
