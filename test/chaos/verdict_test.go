//go:build e2e

package chaos

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/approvald/approvald/test/chaos/history"
	"github.com/approvald/approvald/test/chaos/ledger"
)

const examplesShown = 3

// A verdict is what the checker found, and counts of what it had to look at.
type verdict struct {
	approvals  int
	violations ledger.Findings
	counts     map[string]int
	wakeDelay  time.Duration
}

func judge(r *run, records map[string]*history.Record) *verdict {
	v := &verdict{approvals: len(records), violations: ledger.Findings{}, counts: map[string]int{}}
	for _, record := range records {
		r.must(nil)
		for _, violation := range record.Check() {
			v.violations[violation] = append(v.violations[violation], record.String())
		}
		v.wakeDelay = max(v.wakeDelay, record.WakeDelay())
		v.counts["ended "+record.Final().Status]++
		for _, call := range record.Calls {
			v.counts[fmt.Sprint(call.Kind, " ", resultOf(call))]++
			if call.Unknown {
				v.counts["unknown in all"]++
			}
		}
	}
	return v
}

// addLedger judges the budgets and the grants.
func (v *verdict) addLedger(l *ledgerLoad) {
	maps.Copy(v.violations, l.findings)
	v.approvals += len(l.calls)
	v.counts["budget or grant unknown"] = l.unknown
	for _, budget := range l.budgets {
		l.must(nil)
		budget.Check(v.violations)
		allowed := len(budget.Allowed())
		v.counts["budget allowed"] += allowed
		v.counts["budget refused"] += len(budget.Calls) - allowed
		if budget.Slid() {
			v.counts["budget slid"]++
		}
	}
	for _, giving := range l.givings {
		giving.Check(v.violations)
		uses := giving.Uses()
		v.counts["grant approved"] += len(uses)
		v.counts["grant left to a person"] += len(giving.Calls) - len(uses)
		for _, use := range uses {
			if use.Answered.Before(giving.Sent) {
				v.counts["grant approved what was waiting"]++
			}
		}
		for _, grant := range giving.Stored {
			v.counts["grant "+grant.Status]++
		}
	}
}

func resultOf(call history.Call) string {
	switch {
	case call.Unknown:
		return "unknown"
	case call.Refusal != "":
		return call.Refusal
	case call.Created:
		return "created"
	}
	return "ok"
}

func (v *verdict) log(t *testing.T, faults map[string]int) {
	for _, counts := range []map[string]int{faults, v.counts} {
		for _, name := range slices.Sorted(maps.Keys(counts)) {
			t.Logf("%8d %s", counts[name], name)
		}
	}
	t.Logf("the slowest waiter took %s to hear of a close", v.wakeDelay.Round(time.Millisecond))
	for _, violation := range append(history.Violations(), ledger.Violations()...) {
		t.Logf("%8d of %d approvals: %s", len(v.violations[violation]), v.approvals, violation)
	}
}

func (v *verdict) expectClean(t *testing.T) {
	for violation, examples := range v.violations {
		for _, example := range examples[:min(len(examples), examplesShown)] {
			t.Errorf("%s: %s", violation, example)
		}
	}
}

// expectCoverage keeps a load that has stopped racing, or that no fault reaches, from passing.
func (v *verdict) expectCoverage(t *testing.T) {
	for _, name := range []string{
		"ended decided", "ended expired", "ask ok", "wait ok", "webhook ok",
		"decide already_closed", "claim already_claimed", "unknown in all",
		"budget refused", "budget slid", "budget or grant unknown", "grant approved", "grant approved what was waiting",
		"grant revoked", "grant used_up", "grant giver_changed", "grant expired", "grant decision_revoked",
	} {
		if v.counts[name] == 0 {
			t.Errorf("the run proves too little: it has no %q", name)
		}
	}
}

func (v *verdict) expectFound(t *testing.T, violation history.Violation) {
	if len(v.violations[violation]) == 0 {
		t.Fatalf("the checker missed the planted bug: it found no approval with %q", violation)
	}
	t.Logf("the checker caught the planted bug. %s: %s", violation, v.violations[violation][0])
}
