//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

func TestOneOfFiftyRacingRedemptionsWins(t *testing.T) {
	t.Parallel()
	const redeemers = 50
	c := newCluster(t, 2)
	key := issueKey(t, c.admin(0), "agent", "tools").Key
	tools := []*harness.Client{c.replica(0).As(key), c.replica(1).As(key)}
	var redeemed []string
	for range 3 {
		id := c.decided(t, tenCents, harness.Approve())
		redeemed = append(redeemed, id)
		receipts := []string{c.receipt(t, id), c.receipt(t, id), approvalIn(t, c.agent(1).Claim(id, "worker")).Receipts[0]}

		replies := together(redeemers, func(n int) harness.Reply { return tools[n%2].Redeem(receipts[n%3], json.RawMessage(tenCents)) })

		winner := theOnly(t, http.StatusOK, replies)
		for n, reply := range replies {
			if n != winner && reply.Expect(t, http.StatusConflict).Code() != "already_redeemed" {
				t.Errorf("%s; want already_redeemed", reply)
			}
		}
	}

	want := fmt.Sprint("[{approval.created 0} {approval.decided 0} {approval.claimed 0} {approval.redeemed 0} ",
		"{approval.redemption_refused ", redeemers-1, "}]")
	for _, id := range redeemed {
		timeline := harness.Decode[struct {
			Items []struct {
				Type  string
				Count int
			}
		}](t, c.admin(0).Get("/v1/approvals/"+id+"/events"), http.StatusOK)
		if got := fmt.Sprint(timeline.Items); got != want {
			t.Errorf("%s has the events %s, want one redemption and the rest refused", id, got)
		}
	}
}

func TestARevocationOrARacingClaimWinsAndNeverBoth(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 2)
	agents, admins := []*harness.Client{c.agent(0), c.agent(1)}, []*harness.Client{c.admin(0), c.admin(1)}
	wantEvents, revocations := map[string][]string{}, 0
	for round := range 4 * rounds {
		id := c.decided(t, tenCents, harness.Approve())
		claimer := round / 2 % 2 // The goroutines' order favours one side, so they take turns.
		replies := together(2, func(n int) harness.Reply {
			if n == claimer {
				return agents[round%2].Claim(id, "worker")
			}
			return admins[(round+1)%2].Revoke(id, "Wrong order.")
		})

		// The claim succeeds either way: after a revocation, what it spends is a rejection.
		claimed, revocation := approvalIn(t, replies[claimer]), replies[1-claimer]
		granted := claimed.Receipts[0] != ""
		if revocation.Status == http.StatusOK {
			revocations++
			wantEvents[id] = []string{"approval.created", "approval.decided", "approval.revoked", "approval.claimed"}
			if granted || claimed.Status != "revoked" || !strings.Contains(string(claimed.Resume), `"reject"`) {
				t.Errorf("the revocation won, and yet %s", replies[claimer])
			}
			continue
		}
		wantEvents[id] = []string{"approval.created", "approval.decided", "approval.claimed"}
		if !granted || claimed.Status != "decided" || revocation.Code() != "already_claimed" {
			t.Errorf("want the claim to have won:\n%s\n%s", replies[claimer], revocation)
		}
	}
	t.Logf("the revocation won %d of %d races", revocations, len(wantEvents))

	events := c.settledEvents()
	for id, want := range wantEvents {
		if got := eventTypes(events, id); !slices.Equal(got, want) {
			t.Errorf("%s has the events %q, want %q", id, got, want)
		}
	}
}
