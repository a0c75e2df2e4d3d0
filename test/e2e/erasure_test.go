//go:build e2e

package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

// expectLogToVerify checks an export against the published keys, and returns it.
func expectLogToVerify(t *testing.T, c *cluster) (export string) {
	t.Helper()
	export = c.Run("audit", "export")
	log, keys := filepath.Join(t.TempDir(), "log.jsonl"), filepath.Join(t.TempDir(), "jwks.json")
	must(t, os.WriteFile(log, []byte(export), 0o600))
	must(t, os.WriteFile(keys, c.agent(0).Get("/.well-known/jwks.json").Expect(t, http.StatusOK).Body, 0o600))
	c.Run("audit", "verify", log, "--public-key", keys)
	return export
}

func (c *cluster) expectCommand(t *testing.T, code int, says string, args ...string) {
	t.Helper()
	command := c.Spawn(args...)
	if got := command.ExitCode(); got != code || !strings.Contains(command.Stdout()+command.Stderr(), says) {
		t.Errorf("%q exited with %d and said %s%s; want %d and %q", args, got, command.Stdout(), command.Stderr(), code, says)
	}
}

func (c *cluster) expectErased(t *testing.T, want bool, ids ...string) {
	t.Helper()
	for _, id := range ids {
		if got := c.admin(0).Approval(id); (got.ErasedAt != "") != want || (len(got.Actions) == 0) != want {
			t.Errorf("got %+v, want it erased: %t", got, want)
		}
	}
}

func forCustomer(customer string) harness.Object {
	request := harness.NewRequest()
	request["labels"] = harness.Object{"customer": customer}
	return request
}

func (c *cluster) approved(t *testing.T, request harness.Object) harness.Approval {
	t.Helper()
	return approvalIn(t, c.admin(0).Decide(c.agent(0).Ask(request).ID, harness.Approve()))
}

func TestEraseByIDThreadAndLabel(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 1)
	request := forCustomer("ann")
	byID, byThread, byLabel := c.approved(t, request), c.approved(t, forCustomer("bo")), c.approved(t, forCustomer("cy"))
	pending := c.agent(0).Ask(forCustomer("cy"))

	c.expectCommand(t, 0, "1 would be erased", "erase", "--dry-run", byID.ID)
	c.expectCommand(t, 1, "exactly one way", "erase")
	c.expectCommand(t, 1, "exactly one way", "erase", "--thread-id", "")
	c.expectCommand(t, 1, "exactly one way", "erase", byID.ID, "--label", "customer=cy")
	c.expectCommand(t, 1, "1 not found", "erase", "apr_01jfx3q0z8m4v6k2t9c7d5b1ne")
	c.expectErased(t, false, byID.ID, byThread.ID, byLabel.ID)

	c.expectCommand(t, 0, "1 erased", "erase", byID.ID)
	c.expectCommand(t, 0, "already erased", "erase", byID.ID)
	c.expectErased(t, false, byThread.ID, byLabel.ID)
	c.expectCommand(t, 0, byThread.ID, "erase", "--json", "--thread-id", byThread.ThreadID)
	c.expectCommand(t, 1, "1 still pending", "erase", "--label", "customer=cy")
	c.expectErased(t, true, byID.ID, byThread.ID, byLabel.ID)
	c.expectErased(t, false, pending.ID)

	if reply := c.agent(0).Claim(byID.ID, "worker"); reply.Code() != "erased" {
		t.Errorf("%s; want erased", reply)
	}
	if again := c.agent(0).Ask(request); again.Status != "pending" {
		t.Errorf("the same post got %+v, want it asked anew", again)
	}
	if got := strings.Count(expectLogToVerify(t, c), `"approval.erased"`); got != 3 {
		t.Errorf("the log has %d erasures, want 3", got)
	}
}

func TestAHoldWinsOverErasureUntilItIsReleased(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 1)
	kept := c.approved(t, forCustomer("ann"))
	c.expectCommand(t, 1, "reason", "holds", "place", kept.ID)
	for _, selector := range []string{kept.ID, "--thread-id=" + kept.ThreadID, "--label=customer=ann", "--everything"} {
		hold := strings.TrimSpace(c.Run("holds", "place", "--reason", "case 17", selector))
		if listing := c.Run("holds", "list"); !strings.Contains(listing, hold) || strings.Count(listing, "case 17") != 1 {
			t.Errorf("want only %s among the holds:\n%s", hold, listing)
		}
		c.expectCommand(t, 1, "1 under a legal hold", "erase", kept.ID)
		c.expectErased(t, false, kept.ID)
		c.Run("holds", "release", hold)
	}
	c.expectCommand(t, 1, "no hold", "holds", "release", "hold_unknown")
	c.Run("erase", kept.ID)
	c.expectErased(t, true, kept.ID)
	expectLogToVerify(t, c)
}

func TestRetentionErasesWhatIsClosedAndNotHeld(t *testing.T) {
	t.Parallel()
	c := newClusterOn(harness.NewDeployment(t).With("APPROVALD_RETENTION=1s"), 2)
	awaitErasure := func(id string) {
		admin := c.admin(0)
		harness.Eventually(t, "retention to erase "+id, func() bool { return admin.Approval(id).ErasedAt != "" })
	}
	hold := strings.TrimSpace(c.Run("holds", "place", "--reason", "case 17", "--label", "customer=ann"))
	pending, held := c.agent(0).Ask(forCustomer("bo")), c.approved(t, forCustomer("ann"))

	// It is the youngest, so the pass that erases it has gone by the others.
	awaitErasure(c.approved(t, forCustomer("bo")).ID)
	c.expectErased(t, false, pending.ID, held.ID)

	c.Run("holds", "release", hold)
	awaitErasure(held.ID)
	if got := strings.Count(expectLogToVerify(t, c), `"by":"retention"`); got != 2 {
		t.Errorf("the log has %d erasures by retention, want 2", got)
	}
	harness.Eventually(t, "the log to give the period and both erasures", func() bool {
		log := c.replica(0).Stderr() + c.replica(1).Stderr()
		return strings.Count(log, "retention is on") == 2 && strings.Count(log, `"period":"1s","approvals":1`) == 2
	})
}

func TestRetentionNeedsAUnit(t *testing.T) {
	t.Parallel()
	serve := harness.NewEmbeddedDeployment(t).With("APPROVALD_RETENTION=90").Spawn("serve")
	if serve.ExitCode() == 0 || !strings.Contains(serve.Stderr(), "APPROVALD_RETENTION") {
		t.Error("want a refusal to start, which names the setting")
	}
}
