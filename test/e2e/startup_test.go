//go:build e2e

package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/test/kit/harness"
	"github.com/approvald/approvald/test/kit/pgtest"
)

func TestReplicasStartTogetherOnAnEmptyDatabase(t *testing.T) {
	t.Parallel()
	// With no key given, they also race to make the one in their shared data directory.
	deployment := harness.NewDeploymentOn(t, pgtest.EmptyURL(t)).With("APPROVALD_SECRETS_KEY=")
	replicas := deployment.ServeTogether(4)

	agentKey := deployment.NewKey("agent", "billing")
	asked := replicas[0].As(agentKey).Ask(harness.NewRequest())
	for _, replica := range replicas {
		replica.As("").Get("/readyz").Expect(t, http.StatusOK)
		replica.As(agentKey).Approval(asked.ID)
	}
}

func TestReplicaWithTheWrongSecretsKeyRefusesToStart(t *testing.T) {
	t.Parallel()
	deployment := harness.NewDeployment(t)
	deployment.Serve()

	for name, key := range map[string]string{"another key": harness.NewSecretsKey(), "no key": ""} {
		stranger := deployment.With("APPROVALD_SECRETS_KEY=" + key).Spawn("serve")
		if stranger.ExitCode() == 0 || !strings.Contains(stranger.Stderr(), "APPROVALD_SECRETS_KEY") {
			t.Errorf("with %s, want a failure that names the setting", name)
		}
		if key != "" && strings.Contains(stranger.Stderr(), key) {
			t.Error("the refusal shows the key")
		}
	}
	deployment.Serve() // the refused replicas changed nothing
}

func TestMigrateBuildsTheSchemaAndMayBeRepeated(t *testing.T) {
	t.Parallel()
	deployment := harness.NewDeploymentOn(t, pgtest.EmptyURL(t))
	deployment.Run("migrate")

	// Looked at directly, because serve would migrate by itself.
	database, err := pgx.Connect(t.Context(), deployment.DatabaseURL)
	must(t, err)
	defer func() { _ = database.Close(t.Context()) }()
	_, err = database.Exec(t.Context(), "SELECT FROM approvals")
	must(t, err)

	key := deployment.NewKey("viewer", "dashboard")
	deployment.Run("migrate")
	deployment.Serve().As(key).Get("/v1/approvals").Expect(t, http.StatusOK)
}

func TestBootstrapPrintsAnAdminKeyOnlyOnTheFirstStart(t *testing.T) {
	t.Parallel()
	keyPattern := regexp.MustCompile(`apk_\w+`)
	deployment := harness.NewDeployment(t)

	first := deployment.Serve("--bootstrap")
	first.Await("the admin key", func() bool { return keyPattern.MatchString(first.Stdout()) })
	key := keyPattern.FindString(first.Stdout())
	first.Stop()
	if strings.Contains(first.Stderr(), key) {
		t.Error("the key is in the log")
	}

	second := deployment.Serve("--bootstrap")
	if me := whoIs(t, second, key); me.Role != "admin" {
		t.Errorf("the printed key belongs to %+v, want an admin", me)
	}
	if keys := listKeys(t, second.As(key)); len(keys) != 1 {
		t.Errorf("keys = %+v, want only the first", keys)
	}
	second.Stop()
	if keyPattern.MatchString(second.Stdout() + second.Stderr()) {
		t.Error("the second start printed a key")
	}
}
