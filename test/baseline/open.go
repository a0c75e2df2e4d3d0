//go:build e2e

package baseline

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
	"github.com/approvald/approvald/test/kit/pgtest"
)

// CheckDataIsWhole restores the dump untouched, migrates it, and compares it with what the release showed.
func (b Baseline) CheckDataIsWhole(t *testing.T) {
	d := b.restore(t)
	d.Run("migrate")
	b.checkReads(t, serveIsolated(t, d.With("APPROVALD_AUTO_MIGRATE=false")))
	d.Run("audit", "verify", b.path(exportFile), "--public-key", b.path(keySetFile))
	b.verifyLog(t, d)
}

// CheckBackupRestores restores the release's own backup, which must be frozen and have every approval's content.
func (b Baseline) CheckBackupRestores(t *testing.T) {
	held := b.held(t)
	d := harness.NewDeploymentOn(t, pgtest.EmptyURL(t)).With("APPROVALD_SECRETS_KEY=" + held.SecretsKey)
	d.Run("restore", b.path(backupFile))
	agent := serveIsolated(t, d).As(held.Keys["billing"])
	if got := agent.Approval(held.Approvals["pending"]); string(got.Actions[0].Args) != awkwardArgs {
		t.Errorf("the pending approval has %s, want %s", got.Actions[0].Args, awkwardArgs)
	}
	if reply := agent.Claim(held.Approvals["unclaimed"], "after-the-restore"); reply.Code() != "frozen" {
		t.Errorf("%s; want frozen", reply)
	}
	b.verifyLog(t, d)
}

// verifyLog proves that today's log, with its content, goes on from the one that the release signed.
func (b Baseline) verifyLog(t testing.TB, d *harness.Deployment) {
	t.Helper()
	export := filepath.Join(t.TempDir(), exportFile)
	must(t, os.WriteFile(export, []byte(exportEverything(d)), 0o600))
	d.Run("audit", "verify", export, "--public-key", b.path(keySetFile), "--checkpoint", b.path(exportFile))
}

// CheckWorkGoesOn has today's program finish what the release left open.
func (b Baseline) CheckWorkGoesOn(t *testing.T) {
	outside, held, d := newOutside(t, nil), b.held(t), b.restore(t)
	d.AsOwner(outside.withAddresses(b.read(t, wakeFile)))
	replica := d.With(outside.settings()...).Serve()

	for path, secrets := range held.SigningSecrets {
		for _, secret := range secrets {
			outside.awaitSigned(t, path, secret)
		}
	}
	finishApprovals(t, replica, held)
	checkRefusals(t, replica, held)

	(&browser{t: t, origin: replica.URL, cookies: held.SignInCookie}).isSignedInAs("first")
	(&browser{t: t, origin: replica.URL}).signIn("/sign-in/link", "token", held.SignInToken).isSignedInAs("second")
	// With a new email, only the stored account can lead to the same person.
	(&browser{t: t, origin: replica.URL}).signInAt(outside.provider, "renamed@example.com").isSignedInAs(providerEmail)

	awaitSealed(t, d)
	b.verifyLog(t, d)
}

func finishApprovals(t *testing.T, replica *harness.Replica, held held) {
	agent, reviewer := replica.As(held.Keys["billing"]), replica.As(held.Keys["second"])
	claim := func(name string) harness.Approval {
		t.Helper()
		return harness.Decode[harness.Approval](t, agent.Claim(held.Approvals[name], "after-the-upgrade"), http.StatusOK)
	}
	again := agent.Post("/v1/approvals", awkwardRequest())
	if id := harness.Decode[harness.Approval](t, again, http.StatusOK).ID; id != held.Approvals["pending"] {
		t.Errorf("asking again found %s, and not the pending approval", id)
	}
	for _, name := range []string{"pending", "half-voted", "escalated"} {
		vote(reviewer, held.Approvals[name], harness.Approve()).Expect(t, http.StatusOK)
	}
	if got := claim("pending"); string(got.Actions[0].Args) != awkwardArgs || !strings.Contains(string(got.Resume), `"approve"`) {
		t.Errorf("the claim has %s and %s, want an approval of %s", got.Actions[0].Args, got.Resume, awkwardArgs)
	}
	claim("escalated")
	claim("unclaimed")
	agent.Redeem(claim("half-voted").Receipts[0], refundArgs(9000)).Expect(t, http.StatusOK)
	agent.Redeem(held.Receipt, refundArgs(500)).Expect(t, http.StatusOK)
	agent.Post("/v1/approvals/"+held.Approvals["unredeemed"]+"/outcomes",
		object{"holder": holder, "outcomes": []object{{"action": 0, "status": "succeeded"}}}).Expect(t, http.StatusOK)
}

// checkRefusals shows that what was spent, frozen, held or denied still is.
func checkRefusals(t *testing.T, replica *harness.Replica, held held) {
	agent, rogue, admin := replica.As(held.Keys["billing"]), replica.As(held.Keys["rogue"]), replica.As(held.Keys["admin"])
	for code, reply := range map[string]harness.Reply{
		"already_claimed":  agent.Claim(held.Approvals["edited"], "another"),
		"already_redeemed": agent.Redeem(held.Receipt, refundArgs(500)),
		"erased":           agent.Claim(held.Approvals["erased"], "another"),
		"frozen":           rogue.Claim(held.Approvals["frozen"], holder),
	} {
		if reply.Code() != code {
			t.Errorf("%s; want %s", reply, code)
		}
	}
	admin.Call(http.MethodDelete, "/v1/freezes/"+held.Freeze, nil).Expect(t, http.StatusNoContent)
	rogue.Claim(held.Approvals["frozen"], holder).Expect(t, http.StatusOK)

	admin.Post("/v1/erasures", object{"label": "customer:c_7"}).Expect(t, http.StatusOK)
	if admin.Approval(held.Approvals["held"]).ErasedAt != "" {
		t.Error("the hold no longer keeps its approval from erasure")
	}
	if got := agent.Ask(request("new", nil, call("drop_table", object{}))); !strings.Contains(string(got.Resume), "Tables stay.") {
		t.Errorf("the policy no longer denies: %+v", got)
	}
}
