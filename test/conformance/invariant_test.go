//go:build e2e

package conformance

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"
)

// A run is one real call of the tool, and the approved action that it used up.
type run struct {
	args    string
	grant   grant
	outcome string
}

type grant struct {
	approvalID string
	action     int
}

// refund is the tool's backend. At the moment of each call there must be a claimed approval of
// exactly these arguments, which no earlier call has used.
func (t *trial) refund(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body) // a cut body matches no approval
	var args object
	_ = json.Unmarshal(body, &args)

	t.mu.Lock()
	defer t.mu.Unlock()
	this := run{args: jsonText(args), grant: t.unusedGrant(args), outcome: "succeeded"}
	if this.grant == (grant{}) {
		t.Errorf("the tool ran with %s, for which no claimed approval is left", body)
	}
	if t.failures > 0 {
		t.failures--
		this.outcome = "failed"
		http.Error(w, "The bank is down.", http.StatusInternalServerError)
	} else {
		_, _ = fmt.Fprintf(w, "refunded %v: %v", args["order_id"], args["amount_cents"])
	}
	t.runs = append(t.runs, this)
}

func (t *trial) unusedGrant(args object) grant {
	for _, approval := range t.asked() {
		for index := range approval.Actions {
			candidate := grant{approval.ID, index}
			isUsed := slices.ContainsFunc(t.runs, func(earlier run) bool { return earlier.grant == candidate })
			if approved := approval.approvedArgs(index); !isUsed && approved != nil && reflect.DeepEqual(approved, args) {
				return candidate
			}
		}
	}
	return grant{}
}

// approvedArgs is nil unless the action was approved or edited, and claimed.
func (a approval) approvedArgs(index int) (args object) {
	var decisions []struct {
		Type   string
		Edited struct{ Args object } `json:"edited_action"`
	}
	if a.Status != "decided" || a.ClaimedAt == "" || json.Unmarshal(a.Decisions, &decisions) != nil {
		return nil
	}
	if decisions[index].Type == "approve" {
		_ = json.Unmarshal(a.Actions[index].Args, &args)
		return args
	}
	return decisions[index].Edited.Args
}

// checkOutcomes holds what was reported against what the tool really did.
func (t *trial) checkOutcomes() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, approval := range t.asked() {
		for index, reported := range approval.Outcomes {
			at := slices.IndexFunc(t.runs, func(r run) bool { return r.grant == grant{approval.ID, index} })
			switch {
			case at < 0 && (reported.Status == "succeeded" || reported.Status == "failed"):
				t.Errorf("%s never ran, and is reported as %s", approval.Actions[index].Args, reported.Status)
			case at >= 0 && reported.Status != t.wantedOutcome(t.runs[at].outcome):
				t.Errorf("%s %s, and is reported as %s", t.runs[at].args, t.runs[at].outcome, reported.Status)
			}
		}
	}
}

func (t *trial) wantedOutcome(outcome string) string {
	if t.adapter.noOutcomes != "" {
		return "unknown"
	}
	return outcome
}

// ran returns the arguments of the tool's runs, sorted, since a batch may run in any order.
func (t *trial) ran() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var all []string
	for _, run := range t.runs {
		all = append(all, run.args)
	}
	slices.Sort(all)
	return all
}

func (t *trial) wantRan(want ...object) {
	t.Helper()
	var texts []string
	for _, args := range want {
		texts = append(texts, jsonText(args))
	}
	slices.Sort(texts)
	if ran := t.ran(); !slices.Equal(ran, texts) {
		t.Errorf("the tool ran with %v, want %v", ran, texts)
	}
}
