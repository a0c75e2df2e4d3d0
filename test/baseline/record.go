//go:build e2e

package baseline

import (
	_ "embed"
	"encoding/json"
	"net/http"
	"os"
	"testing"

	"github.com/approvald/approvald/api"
	"github.com/approvald/approvald/test/kit/harness"
)

var (
	//go:embed postpone.sql
	postponeSQL string
	//go:embed wake.sql
	wakeSQL string
)

// Record drives today's program until every table has rows, and writes the baseline.
func (b Baseline) Record(t testing.TB) {
	s := tellStory(t)
	s.AsOwner(s.outside.withAddresses(postponeSQL))
	if empty := emptyTables(t, s.Deployment); len(empty) > 0 {
		t.Fatalf("the tables %v are empty; have the story in test/baseline fill them, and read them back", empty)
	}
	must(t, os.MkdirAll(string(b), 0o755))
	b.write(t, databaseFile, dump(t, s.Deployment))
	b.write(t, wakeFile, wakeSQL)
	must(t, os.RemoveAll(b.path(backupFile))) // A backup replaces nothing.
	s.Run("backup", b.path(backupFile))

	replica := serveIsolated(t, s.Deployment)
	b.write(t, readsFile, recordReads(t, replica, s.held.Keys, s.reads()))
	b.write(t, keySetFile, string(replica.As("").Get("/.well-known/jwks.json").Expect(t, http.StatusOK).Body))
	b.write(t, exportFile, exportEverything(s.Deployment))
	held, err := json.MarshalIndent(s.held, "", "  ")
	must(t, err)
	b.write(t, heldFile, string(held)+"\n")

	b.write(t, openAPIFile, api.Spec)
	for _, list := range promisedLists() {
		lines := list.today(t)
		if list.onlyDocumented {
			lines = documented(t, harness.Path(t, "."), lines)
		}
		b.write(t, list.file, joinLines(lines))
	}
}

// serveIsolated starts a replica that may dial no private address, and waits for the log to settle.
func serveIsolated(t testing.TB, d *harness.Deployment) *harness.Replica {
	t.Helper()
	replica := d.With("APPROVALD_WEBHOOK_ALLOW_CIDRS=").Serve()
	awaitSealed(t, d)
	return replica
}

func exportEverything(d *harness.Deployment) string { return d.Run("audit", "export", "--unmasked") }
