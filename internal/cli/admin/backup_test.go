//go:build e2e

package admin

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/postgres/backup"
	"github.com/approvald/approvald/test/kit/pgtest"
	"github.com/approvald/approvald/test/kit/servertest"
)

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func fileWith(t *testing.T, path string, content []byte) string {
	t.Helper()
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// backUp returns the file, which is the last thing that the command prints.
func backUp(t *testing.T, flags ...string) string {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(succeed(t, append([]string{"backup", t.TempDir()}, flags...)...)), "\n")
	return lines[len(lines)-1]
}

// contentOf returns a backup's key, and the sorted rows of each table.
func contentOf(t *testing.T, file string) (key string, tables map[string][]string) {
	t.Helper()
	from, err := backup.NewReader(bytes.NewReader(readFile(t, file)))
	if err != nil {
		t.Fatal(err)
	}
	tables = map[string][]string{}
	if err := from.ReadTables(func(table backup.Table, rows io.Reader) error {
		content, err := io.ReadAll(rows)
		tables[table.Name] = slices.Sorted(strings.Lines(string(content)))
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return from.SecretsKey, tables
}

func TestEveryRowAndTheKeySurviveAMoveToTheEmbeddedDatabaseAndBack(t *testing.T) {
	original, server := "--database-url="+pgtest.URL(t), "--database-url="+pgtest.EmptyURL(t)
	embedded := "--data-dir=" + filepath.Join(isolate(t), "..", "embedded")
	succeed(t, "demo", original)
	first := backUp(t, original)

	mentions(t, succeed(t, "restore", first, embedded), "secrets.key", "demo ", "frz_")
	refuse(t, "there is already a database", "restore", first, embedded)
	succeed(t, "restore", backUp(t, embedded), server)
	refuse(t, "is not empty", "restore", first, server)

	wantKey, want := contentOf(t, first)
	gotKey, got := contentOf(t, backUp(t, server))
	if gotKey != wantKey || len(wantKey) < 64 || len(want["approval_requests"]) < 13 {
		t.Errorf("got the key %q, want %q, with %d requests", gotKey, wantKey, len(want["approval_requests"]))
	}
	for table, rows := range map[string]int{"freezes": 1, "event_outbox": len(want["event_outbox"]) + 2, "sign_in_links": 0} {
		if len(got[table]) != rows || len(want[table]) == rows {
			t.Errorf("%s went from %d rows to %d, want %d", table, len(want[table]), len(got[table]), rows)
		}
		delete(want, table)
	}
	for table, rows := range want {
		if !slices.Equal(got[table], rows) {
			t.Errorf("%s went from\n%s\nto\n%s", table, rows, got[table])
		}
	}
	log := succeed(t, "audit", "export", "--workspace=demo", server)
	mentions(t, log, `"type":"freeze.placed"`, `"backup_taken_at":"20`, `"restored_at_seq":`)
	succeed(t, "audit", "verify", fileWith(t, filepath.Join(t.TempDir(), "log"), []byte(log)))
}

func TestARestoreEndsGrantsAndKeepsWhatBudgetsSpent(t *testing.T) {
	replica := startReplica(t)
	agent := replica.As(auth.Agent, "billing")
	admin := replica.As(auth.Admin, "dana")
	admin.Do(http.MethodPut, "/v1/policy",
		`rules: [{name: small, when: args.cents < 100, effect: allow, budget: {within: 1h, sum: args.cents, max: 100, per: args.customer}}]`,
		"Content-Type", "application/yaml").Want(http.StatusOK)
	refund := func(cents int) *servertest.Response {
		call := servertest.Call{Tool: "refund", Args: fmt.Sprintf(`{"customer":"zoe","cents":%d}`, cents)}
		return agent.Post("/v1/approvals", servertest.Request{Calls: []servertest.Call{call}}.JSON()).Want(http.StatusCreated)
	}
	refund(60).WantJSON("decided_by", `["rule:small"]`)
	const ballot = `{"decisions": [{"type": "approve"}], "grant": {"scope": "agent"}}`
	grantID := admin.Post("/v1/approvals/"+refund(500).ID()+"/decisions", ballot).Want(http.StatusOK).Text("grants/0/id")
	refund(500).WantJSON("decided_by", `["rule:grant:`+grantID+`"]`)
	file := backUp(t)
	replica.Stop()

	replica.DatabaseURL = pgtest.EmptyURL(t)
	t.Setenv("APPROVALD_DATABASE_URL", replica.DatabaseURL)
	succeed(t, "restore", file)
	succeed(t, "recovery", "thaw", "--trust-approvals")
	restored := replica.Replica()
	agent = restored.WithKey(agent.Key)
	admin = restored.WithKey(admin.Key)

	admin.Get("/v1/grants").WantJSON("items", `[]`)
	admin.Get("/v1/grants?status=all").WantJSON("items/0/id", servertest.Quote(grantID), "items/0/status", `"restored"`, "items/0/used", "1")
	refund(500).WantJSON("status", `"pending"`)
	admin.Get("/v1/approvals/"+refund(41).ID()).WantMention("reviews/0/rules/0/note", "60 of its 100")
	last := refund(40)
	last.WantJSON("decided_by", `["rule:small"]`)

	admin.Get("/v1/approvals/" + last.ID() + "/events").Want(http.StatusOK) // It waits for the log to be sealed.
	log := succeed(t, "audit", "export")
	mentions(t, log, `"type":"grant.given"`, `"given_by":"dana"`, `"type":"grant.ended"`, `{"reason":"restored","used":1}`)
	verified(t, log)
}

func TestAKeyGivenBySettingIsCheckedAndLeftOut(t *testing.T) {
	original, server, another := "--database-url="+pgtest.URL(t), "--database-url="+pgtest.EmptyURL(t), "--database-url="+pgtest.EmptyURL(t)
	dataDir := isolate(t)
	right, wrong := "--secrets-key="+servertest.SecretsKey, "--secrets-key="+strings.Repeat("5b", 32)
	succeed(t, "signing-keys", "rotate", original, right)

	refuse(t, "found no secrets key", "backup", t.TempDir(), original)
	refuse(t, "APPROVALD_SECRETS_KEY is not the key", "backup", t.TempDir(), original, wrong)
	file := backUp(t, original, right)
	for _, file := range []string{file, backUp(t, original, "--without-secrets-key")} {
		if key, _ := contentOf(t, file); key != "" {
			t.Errorf("the backup holds the key %q", key)
		}
	}

	refuse(t, "does not hold its secrets key", "restore", file, server)
	refuse(t, "APPROVALD_SECRETS_KEY is not the key", "restore", file, server, wrong)
	withAnotherKey := filepath.Dir(fileWith(t, filepath.Join(t.TempDir(), "secrets.key"), []byte(strings.Repeat("5b", 32))))
	refuse(t, "secrets.key is not the key", "restore", file, server, "--data-dir", withAnotherKey)
	succeed(t, "restore", file, server, right)
	succeed(t, "restore", file, another, "--without-secrets-key")
	if _, err := os.Stat(dataDir); err == nil {
		t.Error("a data directory was made for a key that is not kept in one")
	}
}

func TestABadFileOrNameChangesNothing(t *testing.T) {
	original := "--database-url=" + pgtest.URL(t)
	dataDir := isolate(t)
	file := backUp(t, original)
	whole := readFile(t, file)
	mentions(t, succeed(t, "restore", "--check", file), "is a whole backup")

	refuse(t, "replaces nothing", "backup", file, original)
	refuse(t, "there is no directory", "backup", filepath.Join(dataDir, "backup.tar.gz"), original)
	refuse(t, "no database at "+dataDir, "backup", file+".2")
	if entries, _ := os.ReadDir(filepath.Dir(file)); len(entries) != 1 || !bytes.Equal(readFile(t, file), whole) {
		t.Errorf("the backup's directory changed, and has %v", entries)
	}

	damaged := bytes.Clone(whole)
	damaged[len(damaged)-6]++
	for want, content := range map[string][]byte{"cut short": whole[:len(whole)-1], "is damaged": damaged, "is not a file that": []byte("PGDMP")} {
		refuse(t, want, "restore", fileWith(t, filepath.Join(t.TempDir(), "bad"), content))
	}
	if _, err := os.Stat(dataDir); err == nil {
		t.Error("a data directory was made")
	}
}
