//go:build e2e

package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

func TestKeysCreatePrintsOnlyTheKey(t *testing.T) {
	t.Parallel()
	deployment := harness.NewDeployment(t)
	stdout := deployment.Run("keys", "create", "--role", "reviewer", "--name", "rui", "--workspace", "payments")

	key := strings.TrimSpace(stdout)
	if stdout != key+"\n" || len(strings.Fields(key)) != 1 {
		t.Fatalf("stdout = %q, want one word on one line", stdout)
	}
	if got, want := whoIs(t, deployment.Serve(), key), (principal{"rui", "reviewer", "payments"}); got != want {
		t.Errorf("the key belongs to %+v, want %+v", got, want)
	}
}

func TestKeysCreateRefusesAnExistingNameWithAnotherRole(t *testing.T) {
	t.Parallel()
	deployment := harness.NewDeployment(t)
	deployment.NewKey("agent", "billing")

	refused := deployment.Spawn("keys", "create", "--role", "admin", "--name", "Billing")
	if refused.ExitCode() == 0 || refused.Stdout() != "" || !strings.Contains(refused.Stderr(), "agent") {
		t.Error("want a failure that prints no key and names the existing role")
	}

	secondKey := deployment.NewKey("agent", "Billing")
	if got, want := whoIs(t, deployment.Serve(), secondKey), (principal{"billing", "agent", "default"}); got != want {
		t.Errorf("a second key belongs to %+v, want %+v", got, want)
	}
}

func TestKeysListAndRevoke(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 1)
	spare := issueKey(t, c.admin(0), "agent", "billing")
	client := c.replica(0).As(spare.Key)
	client.Get("/v1/me").Expect(t, http.StatusOK)

	listing := c.Run("keys", "list")
	for _, key := range listKeys(t, c.admin(0)) {
		if !strings.Contains(listing, key.ID) || !strings.Contains(listing, key.Name) {
			t.Errorf("the listing lacks %+v", key)
		}
	}
	for _, secret := range []string{c.agentKey, c.adminKey, spare.Key} {
		if strings.Contains(listing, secret) {
			t.Error("the listing shows a whole key")
		}
	}

	c.Run("keys", "revoke", spare.ID)
	harness.Eventually(t, "the key to be refused", func() bool {
		return client.Get("/v1/me").Status == http.StatusUnauthorized
	})
	c.agent(0).Get("/v1/me").Expect(t, http.StatusOK) // the principal's other key
	if c.Run("keys", "list") == listing {
		t.Error("the listing does not show the revocation")
	}
	if c.Spawn("keys", "revoke", "key_unknown").ExitCode() == 0 {
		t.Error("revoking an unknown key succeeded")
	}
}

type principal struct{ Name, Role, Workspace string }

func whoIs(t *testing.T, replica *harness.Replica, key string) principal {
	t.Helper()
	return harness.Decode[principal](t, replica.As(key).Get("/v1/me"), http.StatusOK)
}

func listKeys(t *testing.T, admin *harness.Client) []issuedKey {
	t.Helper()
	return harness.Decode[harness.Page[issuedKey]](t, admin.Get("/v1/keys"), http.StatusOK).Items
}
