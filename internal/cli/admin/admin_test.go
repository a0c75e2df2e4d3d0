package admin

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/test/kit/pgtest"
	"github.com/approvald/approvald/test/kit/servertest"
)

// Settings come from the process's environment, so these tests cannot be parallel.

func TestMain(m *testing.M) { pgtest.Main(m, postgres.Migrate) }

// isolate hides the developer's own settings, and returns a data directory that does not exist yet.
func isolate(t *testing.T) (dataDir string) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "APPROVALD_") || name == "DATABASE_URL" {
			t.Setenv(name, "")
		}
	}
	dataDir = filepath.Join(pgtest.DataDir(t), "data")
	t.Setenv("APPROVALD_DATA_DIR", dataDir)
	t.Setenv("APPROVALD_LISTEN", "127.0.0.1:0")
	return dataDir
}

// run returns all that a command printed. The deadline ends a serve that should have refused to start.
func run(t *testing.T, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	var output strings.Builder
	root := &cobra.Command{SilenceErrors: true, SilenceUsage: true}
	root.AddCommand(Commands()...)
	root.SetOut(&output)
	root.SetErr(&output)
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	return output.String(), err
}

func succeed(t *testing.T, args ...string) string {
	t.Helper()
	output, err := run(t, args...)
	if err != nil {
		t.Fatalf("%v: %v", args, err)
	}
	return output
}

// refuse also checks that the error quotes no secret. The tests' secrets all hold "hush".
func refuse(t *testing.T, want string, args ...string) {
	t.Helper()
	if _, err := run(t, args...); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
		t.Errorf("%v: got %v, want an error that mentions %s and no secret", args, err, want)
	}
}

func TestAFlagBeatsAVariableWhichBeatsTheDefault(t *testing.T) {
	isolate(t)
	t.Setenv("APPROVALD_LISTEN", " ")
	t.Setenv("APPROVALD_LOG_LEVEL", " debug\r\n")
	t.Setenv("APPROVALD_AUTO_MIGRATE", "false")
	t.Setenv("APPROVALD_MAX_PENDING", "not even valid")
	t.Setenv("APPROVALD_WEBHOOK_ALLOW_CIDRS", "10.0.0.0/8")
	var got serveSettings
	cmd := &cobra.Command{Run: func(*cobra.Command, []string) {}}
	addSettings(cmd, got.define)
	cmd.SetArgs([]string{"--max-pending=7", "--webhook-allow-cidrs="})
	if err := cmd.Execute(); err != nil {
		t.Fatal(err)
	}
	if got.listen != "127.0.0.1:8080" || got.metricsListen != "" || got.logLevel != "debug" || got.database.migrate ||
		got.maxPending != 7 || got.allowCIDRs != "" {
		t.Errorf("got %+v", got)
	}
}

func TestABadSettingIsNamedBeforeADatabaseIsMade(t *testing.T) {
	for _, setting := range []string{
		"APPROVALD_MAX_PENDING=many", "APPROVALD_MAX_PENDING=0", "APPROVALD_BOOTSTRAP=perhaps", "APPROVALD_LOG_LEVEL=loud",
		"APPROVALD_LOG_FORMAT=xml", "APPROVALD_WEBHOOK_ALLOW_CIDRS=intranet", "APPROVALD_CORS_ORIGINS=*",
		"APPROVALD_CORS_ORIGINS=https://ops.example/inbox", "APPROVALD_LISTEN=8080", "APPROVALD_METRICS_LISTEN=9090",
		"APPROVALD_SECRETS_KEY=hush", "APPROVALD_DATABASE_URL=postgres://u:hush@:x:/", "DATABASE_URL=postgres://u:hush@:x:/",
		"APPROVALD_DATABASE_DIRECT_URL=postgres://u:hush@:x:/", "APPROVALD_RATE_LIMIT=-1", "APPROVALD_RATE_LIMIT=0.5",
		"APPROVALD_MAX_CALLS=0", "APPROVALD_MAX_WAITS=0",
	} {
		t.Run(setting, func(t *testing.T) {
			dataDir := isolate(t)
			variable, value, _ := strings.Cut(setting, "=")
			t.Setenv(variable, value)
			refuse(t, variable, "serve")
			if _, err := os.Stat(dataDir); err == nil {
				t.Error("the data directory was made for nothing")
			}
		})
	}
}

// Go reads an empty address as every interface, and a script with an unset variable passes one.
func TestAnEmptyListenAddressIsRefused(t *testing.T) {
	settings := serveSettings{maxPending: 1, logLevel: "info", logFormat: "json"}
	settings.admission.Calls, settings.admission.Waits = 1, 1
	if _, err := settings.config(t.Output()); err == nil || !strings.Contains(err.Error(), "APPROVALD_LISTEN") {
		t.Errorf("got %v", err)
	}
}

func TestHelpNamesVariablesAndShowsNoneOfTheirValues(t *testing.T) {
	isolate(t)
	for _, variable := range []string{"APPROVALD_SECRETS_KEY", "APPROVALD_DATABASE_URL", "APPROVALD_DATABASE_DIRECT_URL", "DATABASE_URL"} {
		t.Setenv(variable, "hush")
	}
	for _, command := range []string{"serve", "migrate", "keys create", "keys list", "principals update", "secrets reset"} {
		help := succeed(t, append(strings.Fields(command), "--help")...)
		if strings.Contains(help, "hush") || !strings.Contains(help, "[APPROVALD_DATABASE_URL]") {
			t.Errorf("%s --help:\n%s", command, help)
		}
	}
}

func TestTheProgramsOwnDatabaseVariableBeatsTheCommonOne(t *testing.T) {
	common, own := pgtest.URL(t), pgtest.URL(t)
	isolate(t)
	t.Setenv("DATABASE_URL", common)
	succeed(t, "keys", "create", "--role=admin", "--name=in-common")
	t.Setenv("APPROVALD_DATABASE_URL", own)
	if list := succeed(t, "keys", "list"); strings.Contains(list, "in-common") {
		t.Errorf("with both variables:\n%s", list)
	}
	if list := succeed(t, "keys", "list", "--database-url", common); !strings.Contains(list, "in-common") {
		t.Errorf("with the flag:\n%s", list)
	}
}

func TestWithoutAutoMigrateOnlyTheMigrateCommandMigrates(t *testing.T) {
	url := pgtest.EmptyURL(t)
	isolate(t)
	t.Setenv("APPROVALD_DATABASE_URL", url)
	t.Setenv("APPROVALD_AUTO_MIGRATE", "false")
	refuse(t, "approvald migrate", "serve")
	refuse(t, "approvald migrate", "keys", "list")
	succeed(t, "migrate")
	succeed(t, "keys", "list")
}

func TestTheWrongSecretsKeyIsRefusedUntilAReset(t *testing.T) {
	url := pgtest.URL(t)
	isolate(t)
	t.Setenv("APPROVALD_DATABASE_URL", url)
	// The key is checked before the socket is opened, so a port that cannot be ends an accepted start.
	const accepted = "APPROVALD_LISTEN"
	t.Setenv(accepted, "127.0.0.1:65536")
	first, second := "--secrets-key="+strings.Repeat("5a", 32), "--secrets-key="+strings.Repeat("5b", 32)

	refuse(t, accepted, "serve", first)
	refuse(t, "wrong secrets key", "serve", second)
	refuse(t, accepted, "serve", first)
	succeed(t, "secrets", "reset")
	refuse(t, accepted, "serve", second)
	refuse(t, "wrong secrets key", "serve", first)
}

// askRefund returns the new approval's path.
func askRefund(agent *servertest.Client, thread string) string {
	request := fmt.Sprintf(`{"thread_id": %q, "interrupt_id": "i1", "action_requests": [{"name": "refund", "args": {}}],
		"review_configs": [{"action_name": "refund", "allowed_decisions": ["approve", "reject"]}]}`, thread)
	return "/v1/approvals/" + agent.Post("/v1/approvals", request).Want(201).Text("id")
}
