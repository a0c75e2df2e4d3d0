//go:build e2e

package e2e

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

// markers holds a random text for each place where one was planted.
type markers map[string]string

func (m markers) in(place string) string {
	if m[place] == "" {
		m[place] = strings.ToLower(rand.Text())
	}
	return m[place]
}

// request has a marker in every field that an agent fills, but for the tool's name, which erasure keeps.
func (m markers) request(interrupt string, callbackTo *harness.Receiver) harness.Object {
	action := harness.Object{
		"name": "refund_order", "args": harness.Object{m.in("argument name"): m.in("argument")},
		"description": m.in("description"), "tool_call_id": m.in("call id"),
	}
	other := harness.Object{"name": "refund_order", "args": harness.Object{}}
	config := harness.Object{
		"action_name": "refund_order", "allowed_decisions": []string{"approve", "edit", "reject", "respond"},
		"args_schema": harness.Object{"description": m.in("schema")},
	}
	return harness.Object{
		"thread_id": m.in("thread id"), "interrupt_id": m.in("interrupt id " + interrupt),
		"action_requests": []harness.Object{action, other, other}, "review_configs": []harness.Object{config},
		"context": m.in("context"), "metadata": harness.Object{"note": m.in("metadata")},
		"labels": harness.Object{m.in("label key"): m.in("label")}, "requested_for": m.in("requested for"),
		"callback_url": callbackTo.URL + "/" + m.in("callback path") + "?token=" + m.in("callback query"),
	}
}

// plant takes approvals down every path that stores text, and returns them.
func (m markers) plant(t *testing.T, c *cluster, accepting, failing *harness.Receiver) []harness.Approval {
	t.Helper()
	agent, admin := c.agent(0), c.admin(0)
	edited := harness.Object{"to": m.in("edit")}
	decisions := []harness.Object{harness.Edit(edited), harness.Reject(m.in("rejection")), {"type": "respond", "message": m.in("response")}}

	ran := agent.Ask(m.request("ran", accepting))
	admin.Decide(ran.ID, harness.Object{"type": m.in("unstored bad decision")}).Expect(t, http.StatusUnprocessableEntity)
	admin.Decide(ran.ID, decisions...).Expect(t, http.StatusOK)
	admin.Decide(ran.ID, harness.Reject(m.in("unstored late decision"))).Expect(t, http.StatusConflict)
	receipt := approvalIn(t, agent.Claim(ran.ID, m.in("unstored holder"))).Receipts[0]
	agent.Redeem(receipt, harness.Object{"to": m.in("unstored refused call")}).Expect(t, http.StatusConflict)
	agent.Redeem(receipt, edited).Expect(t, http.StatusOK)
	outcomes := []harness.Object{{"action": 0, "status": "failed", "detail": m.in("outcome detail")}}
	agent.Post("/v1/approvals/"+ran.ID+"/outcomes", harness.Object{"holder": m.in("unstored holder"), "outcomes": outcomes}).Expect(t, http.StatusOK)
	argsDigest := sha256.Sum256([]byte(`{"to":"` + m.in("edit") + `"}`))
	m["unstored digest of the edit"] = string(argsDigest[:])

	revoked := agent.Ask(m.request("revoked", failing))
	admin.Decide(revoked.ID, decisions...).Expect(t, http.StatusOK)
	admin.Revoke(revoked.ID, m.in("revocation reason")).Expect(t, http.StatusOK)

	superseded := agent.Ask(m.request("asked twice", failing))
	cancelled := agent.Ask(harness.Object{
		"thread_id": m.in("thread id"), "interrupt": harness.Object{"id": m.in("interrupt id asked twice"), "value": m.in("question")},
	})
	admin.Post("/v1/approvals/"+cancelled.ID+"/cancel", harness.Object{"reason": m.in("cancellation reason")}).Expect(t, http.StatusOK)

	// A digest would let a guess at the content be checked. As bytes, it is found in hex too.
	for name, approval := range map[string]harness.Approval{"batch": ran, "question": cancelled} {
		digest, err := hex.DecodeString(strings.TrimPrefix(approval.Digest, "sha256:"))
		must(t, err)
		m["digest of the "+name] = string(digest)
	}
	return []harness.Approval{ran, revoked, superseded, cancelled}
}

func (m markers) call(interrupt, tool string, args harness.Object) harness.Object {
	return harness.Object{
		"thread_id": m.in("thread id"), "interrupt_id": m.in("interrupt id " + interrupt),
		"action_requests": []harness.Object{{"name": tool, "args": args}},
		"review_configs":  []harness.Object{{"action_name": tool, "allowed_decisions": []string{"approve", "reject"}}},
	}
}

// plantGrants gives a grant of each kind for the thread, and uses it. Both are still active.
func (m markers) plantGrants(t *testing.T, c *cluster) (approvals []harness.Approval) {
	t.Helper()
	for _, covers := range []string{"same", "similar"} {
		args := harness.Object{"path": "/srv/" + m.in("folder for "+covers) + "/a.txt"}
		source := c.agent(0).Ask(m.call("giving "+covers, "read_file", args))
		ballot := harness.Object{"decisions": []harness.Object{harness.Approve()}, "grant": harness.Object{"covers": covers, "scope": "thread"}}
		c.admin(0).Post("/v1/approvals/"+source.ID+"/decisions", ballot).Expect(t, http.StatusOK)
		use := c.agent(0).Ask(m.call("using "+covers, "read_file", args))
		if use.Status != "decided" {
			t.Fatalf("the grant for %s calls left %+v", covers, use)
		}
		approvals = append(approvals, source, use)
	}
	// A grant knows its thread and equal arguments by hashes, against which a guess could be checked.
	for place, text := range map[string]string{"thread id": m.in("thread id"), "granted arguments": `{"path":"/srv/` + m.in("folder for same") + `/a.txt"}`} {
		hash := sha256.Sum256([]byte(text))
		m["hash of the "+place] = hex.EncodeToString(hash[:])
	}
	return approvals
}

// spendBudget asks for a credit. The budget has room for one for each customer.
func (m markers) spendBudget(c *cluster, interrupt string) harness.Approval {
	return c.agent(0).Ask(m.call(interrupt, "issue_credit", harness.Object{"customer": m.in("value of per")}))
}

// plantBudget has one call allowed, and one left to a person with a note of what was spent.
func (m markers) plantBudget(t *testing.T, c *cluster) []harness.Approval {
	t.Helper()
	rule := harness.Object{
		"name": "credits", "tools": []string{"issue_credit"}, "effect": "allow",
		"budget": harness.Object{"within": "1h", "calls": 1, "per": "args.customer"},
	}
	c.admin(0).Call(http.MethodPut, "/v1/policy", harness.Object{"rules": []harness.Object{rule}}).Expect(t, http.StatusOK)
	within := m.spendBudget(c, "within the budget")
	past := m.spendBudget(c, "past the budget")
	if within.Status != "decided" || past.Status != "pending" {
		t.Fatalf("a budget of one call left %+v and %+v", within, past)
	}
	c.admin(0).Decide(past.ID, harness.Approve()).Expect(t, http.StatusOK)
	hash := sha256.Sum256([]byte(m.in("value of per")))
	m["unstored hash of the value of per"] = string(hash[:])
	return []harness.Approval{within, past}
}

type loggedDelivery struct {
	ID           string
	Callback     bool
	AttemptCount int `json:"attempt_count"`
}

// awaitAttempts returns an endpoint's log once it holds a callback, and all of it has been tried.
func awaitAttempts(t *testing.T, admin *harness.Client, receiver *harness.Receiver) (log []loggedDelivery) {
	t.Helper()
	harness.Eventually(t, "every delivery to be tried", func() bool {
		log = harness.Decode[harness.Page[loggedDelivery]](t, admin.Get("/v1/webhooks/"+receiver.WebhookID+"/deliveries"), http.StatusOK).Items
		return slices.ContainsFunc(log, func(d loggedDelivery) bool { return d.Callback }) &&
			!slices.ContainsFunc(log, func(d loggedDelivery) bool { return d.AttemptCount == 0 })
	})
	return log
}

func TestNoMarkerIsLeftInADumpAfterErasure(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 1)
	admin, planted := c.admin(0), markers{}
	events := []string{"approval.created", "approval.decided", "approval.cancelled", "approval.superseded",
		"approval.claimed", "approval.revoked", "approval.redeemed", "approval.reported"}
	accepting := harness.NewReceiver(t, admin, func(context.Context, harness.Delivery) int { return http.StatusOK }, events...)
	// A failure with no response is logged with its error, and Go's errors quote the URL.
	failing := harness.NewReceiver(t, admin, func(_ context.Context, delivery harness.Delivery) int {
		if delivery.Type == "approval.created" {
			return http.StatusInternalServerError
		}
		panic(http.ErrAbortHandler)
	}, events...)
	approvals := slices.Concat(planted.plant(t, c, accepting, failing), planted.plantGrants(t, c), planted.plantBudget(t, c))
	bystander := rand.Text()
	c.decided(t, `{"note":"`+bystander+`"}`, harness.Approve())
	c.settledEvents()
	delivered := awaitAttempts(t, admin, accepting)
	awaitAttempts(t, admin, failing)

	before := c.Dump()
	for place, marker := range planted {
		if found := before.Spellings(marker); (len(found) == 0) != strings.HasPrefix(place, "unstored") {
			t.Errorf("before the erasure, the dump holds the %s as %q", place, found)
		}
	}

	c.Run("erase", "--thread-id", planted["thread id"])

	sentBefore := len(accepting.Deliveries())
	oldest := delivered[len(delivered)-1]
	replay := admin.Post("/v1/webhooks/"+accepting.WebhookID+"/deliveries/"+oldest.ID+"/replay", nil)
	replay.Expect(t, http.StatusAccepted)
	harness.Eventually(t, "the replay", func() bool { return len(accepting.Deliveries()) > sentBefore })

	views := expectLogToVerify(t, c) + string(accepting.Deliveries()[sentBefore].Body) + c.replica(0).Stderr()
	for _, approval := range approvals {
		views += string(admin.Get("/v1/approvals/"+approval.ID).Expect(t, http.StatusOK).Body)
	}
	grants := admin.Get("/v1/grants?status=all").Expect(t, http.StatusOK).Body
	if strings.Count(string(grants), `"status":"erased"`) != 2 {
		t.Errorf("the erasure should have ended both grants: %s", grants)
	}
	views += string(grants)
	after := c.Dump()
	for place, marker := range planted {
		if found := after.Spellings(marker); len(found) > 0 {
			t.Errorf("after the erasure, the dump holds the %s as %q", place, found)
		}
		if found := harness.Dump(views).Spellings(marker); len(found) > 0 {
			t.Errorf("after the erasure, an export, webhook, log line or reply holds the %s as %q", place, found)
		}
	}
	if len(after.Spellings(bystander)) == 0 {
		t.Error("another thread's content is gone too")
	}
	if again := planted.spendBudget(c, "after the erasure"); again.Status != "pending" {
		t.Errorf("the erasure refilled the budget: %+v", again)
	}
}

// Without this, a search that can find nothing would pass for a clean dump.
func TestADumpSearchFindsBase64AtEveryAlignment(t *testing.T) {
	t.Parallel()
	marker := rand.Text()
	for _, prefix := range []string{"", "~", "~~"} {
		encoded := base64.StdEncoding.EncodeToString([]byte(prefix + marker + "~~"))
		for _, dump := range []string{encoded, hex.EncodeToString([]byte(encoded))} {
			if len(harness.Dump(dump).Spellings(marker)) != 1 {
				t.Errorf("%s was not found once in %s", marker, dump)
			}
		}
	}
}
