//go:build e2e

package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

const refundPolicy = `rules:
  - name: small-refunds
    tools: [refund_order]
    when: args.amount_cents > 0 && args.amount_cents < 1000
    effect: allow
  - name: large-refunds
    tools: ["refund_*"]
    effect: review
    reviewers: [finance]
    quorum: 2
    allowed_decisions: [approve, reject]
    expires_in: 4h
    redact: [/card_number]
`

// A shell runs client commands with one key, against one replica.
type shell struct {
	*harness.Deployment
	t *testing.T
}

func (c *cluster) shell(t *testing.T, replica int, key string) shell {
	return shell{c.With("APPROVALD_URL="+c.replica(replica).URL, "APPROVALD_KEY="+strings.TrimSpace(key)), t}
}

// expect runs a command, whose words have no spaces, and returns what it printed.
func (s shell) expect(command string, code int, phrases ...string) string {
	s.t.Helper()
	return expectExit(s.t, s.Spawn(strings.Fields(command)...), code, phrases...)
}

func (s shell) startAsking(args ...string) (ask *harness.Process, id string) {
	s.t.Helper()
	ask = s.Spawn(append([]string{"ask"}, args...)...)
	ask.Await("ask to name its approval", func() bool {
		id = regexp.MustCompile(`apr_\w+`).FindString(ask.Stderr())
		return id != ""
	})
	return ask, id
}

func expectExit(t *testing.T, command *harness.Process, code int, phrases ...string) string {
	t.Helper()
	got, printed := command.ExitCode(), command.Stdout()+command.Stderr()
	if got != code {
		t.Fatalf("exited with %d, want %d:\n%s", got, code, printed)
	}
	for _, phrase := range phrases {
		if !strings.Contains(printed, phrase) {
			t.Errorf("%q is missing from:\n%s", phrase, printed)
		}
	}
	return printed
}

func TestAPolicyFromDraftToReport(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 2)
	inFinance := func(name string) string {
		return c.Run("keys", "create", "--role", "reviewer", "--name", name, "--group", "finance")
	}
	agent, admin := c.shell(t, 0, c.agentKey), c.shell(t, 1, c.adminKey)
	fay, fayElsewhere, flo := c.shell(t, 0, inFinance("fay")), c.shell(t, 1, inFinance("fay")), c.shell(t, 1, inFinance("flo"))
	file := filepath.Join(t.TempDir(), "policy.yaml")
	must(t, os.WriteFile(file, []byte(refundPolicy), 0o600))
	const small, large = `{"amount_cents":500}`, `{"amount_cents":90000,"card_number":"4242424242424242"}`

	ask, id := agent.startAsking("refund_order", "--args", small)
	admin.expect("reject "+id, 0)
	expectExit(t, ask, 3)
	expectExit(t, c.Spawn("policy", "check", file, "--strict", "--tool", "refund_order", "--args", large), 0, "large-refunds (line 6)")
	expectExit(t, admin.Spawn("policy", "test", file), 0, "Reviews saved  1", id)
	expectExit(t, admin.Spawn("policy", "apply", file), 0, "Added rule large-refunds", "Applied version 1")
	admin.expect("policy show", 0, refundPolicy)
	agent.expect("ask refund_order --args "+small, 0, "Approved by the rule small-refunds")

	ask, id = agent.startAsking("refund_order", "--args", large, "--", "echo", "refunded")
	admin.expect("approve "+id, 1, "not_eligible")
	fay.expect("approve "+id, 0, "1 more vote from finance")
	fayElsewhere.expect("approve "+id, 0, "1 more vote from finance")
	if shown := flo.expect("show "+id, 0, "approve by fay", "[redacted]"); strings.Contains(shown, "4242424242") {
		t.Errorf("a reviewer sees the card:\n%s", shown)
	}

	admin.expect("freeze --agent billing", 0, "1 pending approval")
	flo.expect("approve "+id, 1, "(frozen)")
	fay.expect("list", 0, "1/2 votes, frozen")
	admin.expect("thaw --agent billing", 0)
	flo.expect("approve "+id, 0, "is decided: approve")
	expectExit(t, ask, 0, "Approved by fay and flo", "refunded\n")

	admin.expect("report", 0, "nothing is pending", "refund_order  3        1      0     50%", "\nfay ", "\nflo ")
}

func TestExamplesOutlastAFreeze(t *testing.T) {
	t.Parallel()
	for name, find := range map[string]func(*testing.T) language{"Python": python, "JavaScript": javaScript} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCluster(t, 1)
			admin, api := c.shell(t, 0, c.adminKey), c.admin(0)
			agent := startWebhookExample(t, c, find(t), "two-pauses")

			first := agent.awaitPrinted("asked", 1)
			admin.expect("freeze --everything", 0)
			admin.expect("reject "+first, 0)
			agent.awaitPrinted("withheld", 1)
			admin.expect("thaw --everything", 0)

			// The freeze falls between the webhook's making and the agent's claim.
			second := agent.awaitPrinted("asked", 2)
			agent.gate.Lock()
			api.Decide(second, harness.Approve()).Expect(t, http.StatusOK)
			harness.Eventually(t, "a webhook with the answer", func() bool {
				deliveries := agent.relay.Deliveries()
				return deliveries[len(deliveries)-1].Approval.ID == second
			})
			admin.expect("freeze --everything", 0)
			agent.gate.Unlock()
			agent.awaitPrinted("frozen", 1)
			admin.expect("thaw --everything", 0)
			agent.awaitPrinted("ran page_oncall", 1)
			expectExit(t, agent.Process, 0, "finished")
		})
	}
}
