//go:build e2e

package chaos

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"syscall"
	"time"

	"github.com/approvald/approvald/test/chaos/history"
	"github.com/approvald/approvald/test/kit/harness"
)

const (
	shortLifetime = time.Second
	retryPause    = 50 * time.Millisecond
)

// A story is the life of one approval. Its number and the seed choose who takes part, and where.
type story struct {
	*cluster
	random *rand.Rand
	// slot is where the last call was sent. Racers follow one another, so they meet different replicas.
	slot    int
	callers sync.WaitGroup

	mu     sync.Mutex
	record *history.Record
	id     string
}

func tell(c *cluster, number int) *history.Record {
	s := &story{
		cluster: c, random: rand.New(rand.NewPCG(*seed, uint64(number))),
		record: &history.Record{Thread: fmt.Sprint("thread-", number), Amount: number},
	}
	if number%25 == 0 {
		s.record.Lifetime = shortLifetime
	}
	s.slot = s.random.IntN(replicaCount)
	for _, act := range []func(){s.create, s.close, s.spend} {
		act()
		s.callers.Wait()
		if s.id == "" {
			break
		}
	}
	return s.record
}

func (s *story) sometimes(percent int) bool { return s.random.IntN(100) < percent }

func (s *story) create() {
	s.ask()
	if s.sometimes(15) {
		s.ask()
	}
}

func (s *story) close() {
	s.begin(0, agent, history.Input{Kind: history.Wait}, func(c *harness.Client) harness.Reply { return <-c.Wait(s.id) })
	// After a claim the same post would be a new approval, so these two never meet.
	if s.sometimes(15) {
		s.ask()
	} else if s.sometimes(5) {
		s.claim("early")
	}

	delay := time.Duration(s.random.Int64N(int64(5 * time.Millisecond))) // The waiter may or may not have parked.
	if s.record.Lifetime != 0 {
		if s.sometimes(50) {
			return
		}
		delay = s.record.Lifetime - 10*delay // They race the deadline.
	}
	seat := s.random.IntN(3)
	s.decide(delay, seat)
	if s.sometimes(50) {
		s.decide(delay, seat+1)
	}
	if s.sometimes(20) {
		s.cancel(delay)
	}
}

func (s *story) spend() {
	s.claim("first")
	if s.sometimes(60) {
		s.claim("second")
	}
	if s.sometimes(10) {
		s.begin(0, admin, history.Input{Kind: history.Revoke}, func(c *harness.Client) harness.Reply { return c.Revoke(s.id, "a mistake") })
	}
}

func (s *story) ask() {
	request := harness.RefundRequest(s.record.Thread, harness.Object{"amount_cents": s.record.Amount})
	if s.record.Lifetime != 0 {
		request["expires_in"] = s.record.Lifetime.Seconds()
	}
	s.begin(0, agent, history.Input{Kind: history.Ask}, func(c *harness.Client) harness.Reply { return c.Post("/v1/approvals", request) })
}

// decide starts the reviewer in this seat. Each has a choice of their own, so that the winner shows.
func (s *story) decide(delay time.Duration, seat int) {
	by, choice, decision := approver, "approve", harness.Approve()
	switch amount := -s.record.Amount; seat % 3 {
	case 1:
		by, choice, decision = editor, editChoice(amount), harness.Edit(harness.Object{"amount_cents": amount})
	case 2:
		by, choice, decision = rejecter, "reject", harness.Reject("no")
	}
	s.begin(delay, by, history.Input{Kind: history.Decide, By: by, Choice: choice},
		func(c *harness.Client) harness.Reply { return c.Decide(s.id, decision) })
}

func (s *story) cancel(delay time.Duration) {
	s.begin(delay, agent, history.Input{Kind: history.Cancel},
		func(c *harness.Client) harness.Reply {
			return c.Post("/v1/approvals/"+s.id+"/cancel", harness.Object{})
		})
}

func (s *story) claim(holder string) {
	s.begin(0, agent, history.Input{Kind: history.Claim, By: holder},
		func(c *harness.Client) harness.Reply { return c.Claim(s.id, s.record.Thread+"-"+holder) })
}

// begin makes a call in the background, and repeats it at the next replica until its outcome is known.
func (s *story) begin(delay time.Duration, as string, input history.Input, send func(*harness.Client) harness.Reply) {
	s.slot++
	slot := s.slot
	s.callers.Go(func() {
		for ; s.pause(delay); slot, delay = slot+1, retryPause {
			start := s.now()
			reply := send(s.client(slot, as))
			if errors.Is(reply.Err, syscall.ECONNREFUSED) {
				continue // It was never sent.
			}
			call := history.Call{Input: input, Start: start, End: s.now(), Output: outputOf(reply)}
			s.note(call)
			if !call.Unknown || call.End-call.Start >= harness.Patience {
				return
			}
		}
	})
}

func (s *story) note(call history.Call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.record.Calls = append(s.record.Calls, call)
	if s.id == "" {
		s.id = call.View.ID
	}
}
