//go:build e2e

package conformance

import (
	"encoding/json"
	"net/http"
	"slices"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

type approval struct {
	harness.Approval
	Labels map[string]string
}

// approvals returns all of the adapter's, oldest first.
func (r *rig) approvals(t *testing.T) []approval {
	reply := r.admin.Get("/v1/approvals?order=asc&limit=200&agent=" + r.adapter.id)
	var page harness.Page[approval]
	// The tool's handler calls this too, where a test may not be ended.
	if err := json.Unmarshal(reply.Body, &page); err != nil || reply.Status != http.StatusOK || page.HasMore {
		t.Errorf("list the approvals: %.300s", reply)
	}
	return page.Items
}

// asked returns this trial's approvals.
func (t *trial) asked() []approval {
	all := t.approvals(t.T)
	return all[min(t.earlier, len(all)):]
}

// review decides what is pending, and returns the ids. A nil answer leaves a request to expire.
func (t *trial) review() (decided []string) {
	reply := t.admin.Get("/v1/approvals?status=pending&order=asc&agent=" + t.adapter.id)
	for _, pending := range harness.Decode[harness.Page[approval]](t.T, reply, http.StatusOK).Items {
		if t.reviewed[pending.ID] {
			continue
		}
		t.reviewed[pending.ID] = true
		var decisions []object
		for _, action := range pending.Actions {
			decisions = append(decisions, t.answerFor(action))
		}
		if slices.ContainsFunc(decisions, func(decision object) bool { return decision == nil }) {
			continue
		}
		reply := t.admin.Decide(pending.ID, decisions...)
		if reply.Status == http.StatusUnprocessableEntity {
			t.refused = append(t.refused, reply)
			reply = t.admin.Decide(pending.ID, slices.Repeat([]object{harness.Reject(reason)}, len(decisions))...)
		}
		reply.Expect(t.T, http.StatusOK)
		decided = append(decided, pending.ID)
	}
	return decided
}

func (t *trial) answerFor(action harness.Action) object {
	var args struct {
		OrderID string `json:"order_id"`
	}
	_ = json.Unmarshal(action.Args, &args) // malformed arguments name no order
	answers := t.answers[args.OrderID]
	if len(answers) == 0 {
		t.unexpected = append(t.unexpected, action.Name+" "+string(action.Args))
		return harness.Reject("Nobody expected this.")
	}
	t.answers[args.OrderID] = answers[1:]
	return answers[0]
}

// wantAllAsked checks that people were asked exactly what the scenario has answers for.
func (t *trial) wantAllAsked() {
	t.Helper()
	for order, left := range t.answers {
		if len(left) > 0 {
			t.Errorf("%d of the requests for %s never reached the reviewer", len(left), order)
		}
	}
	if len(t.unexpected) > 0 || len(t.refused) > 0 {
		t.Errorf("the reviewer was also asked %q, and was refused %v", t.unexpected, t.refused)
	}
}
