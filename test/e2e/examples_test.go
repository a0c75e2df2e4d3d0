//go:build e2e

package e2e

import (
	"bytes"
	"net/http"
	"slices"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

func TestExampleRunsTheEditedCallAndNotTheRejectedOne(t *testing.T) {
	t.Parallel()
	// Not LangGraph 1.4: its LangChain runs nothing in a batch that holds a rejection.
	for name, find := range map[string]func(*testing.T) language{"Python": python, "JavaScript": javaScript} {
		t.Run(name+" by long-poll", func(t *testing.T) {
			t.Parallel()
			c, lang := newCluster(t, 1), find(t)
			agent := startExample(t, c, []string{lang.interpreter, lang.longPoll})
			agent.awaitPrinted("asked", 1)
			c.replica(0).AwaitWaiters(1)
			editOneAndRejectOne(t, c, agent)
		})
		t.Run(name+" by webhook", func(t *testing.T) {
			t.Parallel()
			c := newCluster(t, 1)
			agent := startWebhookExample(t, c, find(t), "batch")
			editOneAndRejectOne(t, c, agent.example)
			if got := agent.relay.Deliveries(); len(got) == 0 || got[0].Type != "approval.decided" {
				t.Errorf("deliveries = %+v, want approval.decided", got)
			}
		})
	}
}

func editOneAndRejectOne(t *testing.T, c *cluster, agent example) {
	t.Helper()
	reviewer := c.replica(0).As(issueKey(t, c.admin(0), "reviewer", "rui").Key)
	batch := reviewer.Approval(agent.awaitPrinted("asked", 1))
	expectPending(t, batch, "refund_order", "page_oncall")

	halved := harness.Edit(harness.Object{"order_id": "A-1001", "amount_cents": 2100})
	reviewer.Decide(batch.ID, halved, harness.Reject("It can wait.")).Expect(t, http.StatusOK)

	agent.expectToFinishHavingRun(`refund_order {"order_id":"A-1001","amount_cents":2100}`)
	if reviewer.Approval(batch.ID).ClaimedAt == "" {
		t.Error("the agent resumed without claiming")
	}
}

func TestExampleGetsTwoReviewsThoughItsFirstWebhookIsRepeated(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		name    string
		find    func(*testing.T) language
		keepsID bool
	}{
		{"JavaScript on LangGraph 1.4", olderJavaScript, true},
		// The second pause has an id of its own, but the first id answers it too.
		{"Python", python, false},
		{"JavaScript", javaScript, false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			c := newCluster(t, 1)
			admin := c.admin(0)
			agent := startWebhookExample(t, c, tc.find(t), "two-pauses")

			first := admin.Approval(agent.awaitPrinted("asked", 1))
			expectPending(t, first, "refund_order")
			admin.Decide(first.ID, harness.Approve()).Expect(t, http.StatusOK)

			second := admin.Approval(agent.awaitPrinted("asked", 2))
			if keptID := second.InterruptID == first.InterruptID; keptID != tc.keepsID {
				t.Errorf("interrupt ids are %s and %s; want the same: %t", first.InterruptID, second.InterruptID, tc.keepsID)
			}
			repeatFirstWebhook(t, admin, agent)
			expectPending(t, admin.Approval(second.ID), "page_oncall")

			admin.Decide(second.ID, harness.Reject("It can wait.")).Expect(t, http.StatusOK)
			agent.expectToFinishHavingRun(`refund_order {"order_id":"A-1001","amount_cents":4200}`)
		})
	}
}

// repeatFirstWebhook returns once the agent has seen the copies and turned them down.
func repeatFirstWebhook(t *testing.T, admin *harness.Client, agent *webhookExample) {
	t.Helper()
	original := agent.relay.Deliveries()[0]
	deliveries := "/v1/webhooks/" + agent.relay.WebhookID + "/deliveries"
	harness.Eventually(t, "the first delivery to succeed", func() bool {
		log := harness.Decode[harness.Page[struct{}]](t, admin.Get(deliveries+"?status=succeeded"), http.StatusOK)
		return len(log.Items) == 1
	})

	admin.Post(deliveries+"/"+original.ID+"/replay", nil).Expect(t, http.StatusAccepted)
	agent.awaitPrinted("ignored", 1)
	if replayed := agent.relay.Deliveries()[1]; replayed.ID != original.ID || replayed.Approval.Resume != nil {
		t.Errorf("the replay is %s %s; want the id %s, and no resume", replayed.ID, replayed.Body, original.ID)
	}

	// A copy held up on the way is worse than a replay: it still carries the approval.
	if original.Approval.Resume == nil {
		t.Fatalf("the first webhook has no resume: %s", original.Body)
	}
	if status := agent.deliver(t.Context(), original); status != http.StatusNoContent {
		t.Fatalf("a late copy got %d, want 204", status)
	}
	agent.awaitPrinted("ignored", 2)

	altered := original
	altered.Body = bytes.ReplaceAll(original.Body, []byte("4200"), []byte("9900"))
	if status := agent.deliver(t.Context(), altered); status != http.StatusBadRequest {
		t.Errorf("an altered copy got %d, want 400", status)
	}
}

func expectPending(t *testing.T, approval harness.Approval, tools ...string) {
	t.Helper()
	var names []string
	for _, action := range approval.Actions {
		names = append(names, action.Name)
	}
	if approval.Status != "pending" || !slices.Equal(names, tools) {
		t.Fatalf("%s is %s for %q, want pending for %q", approval.ID, approval.Status, names, tools)
	}
}
