//go:build e2e

package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/version"
	"github.com/approvald/approvald/test/kit/harness"
)

func TestOnlyAnUnchangedTagHasTheBareVersion(t *testing.T) {
	t.Parallel()
	for recorded, suffix := range map[string]string{
		"v" + version.Number():                     "",
		"v" + version.Number() + "+dirty":          "+dirty",
		"v0.0.0-20300102030405-0123456789ab":       "+0123456789ab",
		"v0.0.2-0.20300102030405-0123456789ab":     "+0123456789ab",
		"v0.0.0-20300102030405-0123456789ab+dirty": "+0123456789ab.dirty",
		"v0.0.1":  "+dev",
		"(devel)": "+dev",
	} {
		if got, want := version.OfModule(recorded), version.Number()+suffix; got != want {
			t.Errorf("%s is reported as %s, want %s", recorded, got, want)
		}
	}
	d := harness.NewEmbeddedDeployment(t)
	if got := d.Run("version"); !strings.HasPrefix(got, "approvald "+version.Number()) || got != d.Run("--version") {
		t.Errorf("version printed %q, and --version %q", got, d.Run("--version"))
	}
}

func TestTheShellCompletesChoicesAndPendingApprovals(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 1)
	closed, pending := c.agent(0).Ask(harness.NewRequest()), c.agent(0).Ask(harness.NewRequest())
	c.admin(0).Decide(closed.ID, harness.Approve()).Expect(t, http.StatusOK)
	shell := c.With("APPROVALD_URL="+c.replica(0).URL, "APPROVALD_KEY="+c.adminKey)

	for typed, want := range map[string][]string{
		"approve ":            {pending.ID},
		"revoke ":             {closed.ID},
		"keys create --role ": {"agent", "reviewer", "viewer", "admin"},
	} {
		var lines []string
		// Completion offers nothing if the service takes over two seconds.
		harness.Eventually(t, "an offer after "+typed, func() bool {
			lines = harness.Lines(shell.Run(append([]string{"__completeNoDesc"}, strings.Split(typed, " ")...)...))
			return len(lines) > 1
		})
		if got := lines[:len(lines)-1]; !slices.Equal(got, want) { // The last line is for the script.
			t.Errorf("after %q the shell offers %q, want %q", typed, got, want)
		}
	}
	if script := shell.Run("completion", "bash"); !strings.Contains(script, "__start_approvald approvald") {
		t.Errorf("the script does not register itself:\n%s", script)
	}
	if unknown := shell.Spawn("completion", "tcsh"); unknown.ExitCode() != 1 || unknown.Stdout() != "" {
		t.Errorf("an unknown shell gave exit code %d and %q", unknown.ExitCode(), unknown.Stdout())
	}
}
