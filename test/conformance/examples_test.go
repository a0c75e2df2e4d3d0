//go:build e2e

package conformance

import (
	"strings"
	"time"

	"github.com/approvald/approvald/test/kit/harness"
)

// runsExample runs a program as its reader would, and approves the one refund that it asks for.
func runsExample(path string) func(*trial) {
	return func(t *trial) {
		oneCall(harness.Approve())(t)
		t.answers[""] = []object{harness.Approve()} // A breakpoint or a question may name no order.
		example := t.spawn(t.T, path)
		for deadline := time.Now().Add(patience); !example.HasExited() && time.Now().Before(deadline); {
			printed := example.Stdout()
			if len(t.review()) > 0 && strings.Contains(printed, "refunded") {
				t.Errorf("%s refunded before it was approved", path)
			}
			time.Sleep(pollInterval)
		}
		asked := t.asked()
		if example.ExitCode() != 0 || len(asked) != 1 || !strings.Contains(example.Stdout(), "refunded A-1001: 4200") {
			t.Fatalf("%s asked %d times, want it to ask once, refund and exit with 0", path, len(asked))
		}
		// Its tool only prints, so the backend has not counted the run. A graph's node has no outcome.
		if outcomes := asked[0].Outcomes; t.model.hasSeen("refund") || (len(outcomes) > 0 && outcomes[0].Status == "succeeded") {
			t.runs = []run{{args: "the example's refund", grant: grant{asked[0].ID, 0}, outcome: "succeeded"}}
		}
	}
}
