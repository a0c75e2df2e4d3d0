//go:build e2e

package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/approvald/approvald/test/kit/harness"
)

const (
	racers = 8
	rounds = 10
)

func TestOneOfRacingDecisionsCancelAndExpiryWins(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 2)
	reviewers := make([]*harness.Client, racers)
	for n := range reviewers {
		reviewers[n] = c.replica(n).As(issueKey(t, c.admin(0), "reviewer", reviewerName(n)).Key)
	}

	// The calls start this long before the deadline, so that over the rounds each side can win.
	outcomes := map[string]string{}
	for round, milliseconds := range []time.Duration{900, 800, 700, 40, 20, 10, 6, 3, 1, 0} {
		final := raceToClose(t, c, reviewers, racers-1-round%racers, milliseconds*time.Millisecond)
		outcomes[final.ID] = final.Status
		t.Logf("%d ms ahead of the deadline: %s", milliseconds, final.Status)
	}

	events := c.settledEvents()
	for id, status := range outcomes {
		refused := racers - 1 // All but the canceller try to decide.
		if status == "decided" {
			refused--
		}
		want := append([]string{"approval.created", "approval." + status}, slices.Repeat([]string{"approval.decision_refused"}, refused)...)
		if got := eventTypes(events, id); !slices.Equal(got, want) {
			t.Errorf("%s has the events %q, want %q", id, got, want)
		}
	}
}

func reviewerName(n int) string { return fmt.Sprintf("reviewer-%d", n) }

// raceToClose has one of the reviewers cancel and the rest decide, and returns the result.
func raceToClose(t *testing.T, c *cluster, reviewers []*harness.Client, canceller int, lead time.Duration) harness.Approval {
	t.Helper()
	request := harness.NewRequest()
	request["expires_in"] = 1
	asked := c.agent(0).Ask(request)
	waiters := []<-chan harness.Reply{c.agent(0).Wait(asked.ID), c.agent(1).Wait(asked.ID)}
	deadline, err := time.Parse(time.RFC3339, asked.ExpiresAt)
	must(t, err)

	time.Sleep(time.Until(deadline) - lead)
	replies := together(racers, func(n int) harness.Reply {
		if n == canceller {
			return reviewers[n].Post("/v1/approvals/"+asked.ID+"/cancel", nil)
		}
		return reviewers[n].Decide(asked.ID, harness.Edit(harness.Object{"amount_cents": n}))
	})

	final := c.agent(0).Approval(asked.ID)
	views := []harness.Approval{c.agent(1).Approval(asked.ID)}
	for _, waiter := range waiters {
		views = append(views, approvalIn(t, harness.Receive(t, "a waiter to wake", waiter)))
	}
	for n, reply := range replies {
		won := slices.Equal(final.DecidedBy, []string{reviewerName(n)}) || (n == canceller && final.Status == "cancelled")
		if won {
			views = append(views, approvalIn(t, reply))
			continue
		}
		refusal := harness.Decode[map[string]any](t, reply, http.StatusConflict)
		if refusal["approval_status"] != final.Status {
			t.Errorf("%s; want it to say %s", reply, final.Status)
		}
	}
	for _, view := range views {
		if got, want := outcomeOf(view), outcomeOf(final); got != want {
			t.Errorf("two callers saw different results:\n%s\n%s", got, want)
		}
	}
	return final
}

func outcomeOf(a harness.Approval) string {
	return fmt.Sprintf("%s at %s by %q: %s, resume %s", a.Status, a.ClosedAt, a.DecidedBy, a.Decisions, a.Resume)
}

func TestOneOfRacingClaimsWins(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 2)
	agents := []*harness.Client{c.agent(0), c.agent(1)}
	var claimed []string
	for range rounds {
		id := agents[0].Ask(harness.NewRequest()).ID
		c.admin(1).Decide(id, harness.Approve()).Expect(t, http.StatusOK)
		claimed = append(claimed, id)

		holder := func(n int) string { return fmt.Sprintf("%s-worker-%d", id, n) }
		replies := together(racers, func(n int) harness.Reply { return agents[n%2].Claim(id, holder(n)) })

		winner := theOnly(t, http.StatusOK, replies)
		for n, reply := range replies {
			if n != winner && reply.Expect(t, http.StatusConflict).Code() != "already_claimed" {
				t.Errorf("%s; want already_claimed", reply)
			}
		}
		won, repeated := approvalIn(t, replies[winner]), approvalIn(t, agents[(winner+1)%2].Claim(id, holder(winner)))
		if won.Resume == nil || outcomeOf(repeated) != outcomeOf(won) {
			t.Errorf("the winner got %s, and at the other replica %s; want one resume", outcomeOf(won), outcomeOf(repeated))
		}
	}

	events := c.settledEvents()
	for _, id := range claimed {
		if got := eventTypes(events, id); !slices.Equal(got, []string{"approval.created", "approval.decided", "approval.claimed"}) {
			t.Errorf("%s has the events %q, want one claim", id, got)
		}
	}
}

func TestRacingPostsOfTheSameContentMakeOneApproval(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 2)
	agents := []*harness.Client{c.agent(0), c.agent(1)}
	var created []string
	for range rounds {
		request := harness.NewRequest()
		replies := together(racers, func(n int) harness.Reply { return agents[n%2].Post("/v1/approvals", request) })

		winner := theOnly(t, http.StatusCreated, replies)
		id := harness.Decode[harness.Approval](t, replies[winner], http.StatusCreated).ID
		for n, reply := range replies {
			if n != winner && approvalIn(t, reply).ID != id {
				t.Errorf("%s; want %s", reply, id)
			}
		}
		created = append(created, id)
	}

	events := c.settledEvents()
	for _, id := range created {
		if got := eventTypes(events, id); !slices.Equal(got, []string{"approval.created"}) {
			t.Errorf("%s has the events %q, want only its creation", id, got)
		}
	}
}

func TestRacingPostsOfDifferentContentLeaveOneCurrent(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 2)
	agents := []*harness.Client{c.agent(0), c.agent(1)}
	var superseded []string
	for range rounds {
		thread := rand.Text()
		replies := together(racers, func(n int) harness.Reply {
			return agents[n%2].Post("/v1/approvals", harness.RefundRequest(thread, harness.Object{"amount_cents": n}))
		})

		predecessors := map[string]harness.Approval{}
		for _, reply := range replies {
			approval := agents[0].Approval(harness.Decode[harness.Approval](t, reply, http.StatusCreated).ID)
			predecessors[approval.SupersededBy] = approval
		}
		link := approvalIn(t, agents[1].Get("/v1/threads/"+thread+"/interrupts/pause"))
		if link.Status != "pending" || link.SupersededBy != "" {
			t.Fatalf("the current approval is %+v, want it pending", link)
		}
		for range racers - 1 {
			link = predecessors[link.ID]
			if link.Status != "superseded" || link.Next != "stop" {
				t.Fatalf("the chain back from the current approval is broken: %+v", predecessors)
			}
			superseded = append(superseded, link.ID)
		}
	}

	events := c.settledEvents()
	for _, id := range superseded {
		if got := eventTypes(events, id); !slices.Equal(got, []string{"approval.created", "approval.superseded"}) {
			t.Errorf("%s has the events %q, want it created and then superseded", id, got)
		}
	}
}

// theOnly returns the index of the one reply that has this status.
func theOnly(t *testing.T, status int, replies []harness.Reply) int {
	t.Helper()
	hasStatus := func(reply harness.Reply) bool { return reply.Status == status }
	first := slices.IndexFunc(replies, hasStatus)
	if first < 0 || slices.ContainsFunc(replies[first+1:], hasStatus) {
		t.Fatalf("want exactly one %d among %v", status, replies)
	}
	return first
}
