//go:build e2e

package chaos

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/approvald/approvald/test/chaos/history"
	"github.com/approvald/approvald/test/chaos/ledger"
)

// An auditor keeps the public keys and checkpoints outside the database, and verifies the log against them.
type auditor struct {
	*run
	cluster     *cluster
	dir         string
	verifyFlags []string
}

func newAuditor(r *run, c *cluster) *auditor {
	a := &auditor{run: r, cluster: c, dir: r.t.TempDir()}
	a.keep("--public-key", "/.well-known/jwks.json")
	return a
}

func (a *auditor) keepCheckpoint() { a.keep("--checkpoint", "/v1/audit/checkpoint") }

func (a *auditor) keep(flag, path string) {
	file := filepath.Join(a.dir, fmt.Sprint("kept-", len(a.verifyFlags)))
	a.must(os.WriteFile(file, a.cluster.get(path).Body, 0o600))
	a.verifyFlags = append(a.verifyFlags, flag, file)
}

// addEvents exports and verifies the log, and gives each record its events. It returns all the others.
func (a *auditor) addEvents(records map[string]*history.Record) (others []ledger.Event) {
	byID := map[string]*history.Record{}
	var anyID string
	for _, record := range records {
		if id := record.Final().ID; id != "" {
			byID[id], anyID = record, id
		}
	}
	// Any timeline waits until the sealer has caught up with the whole workspace.
	a.cluster.get("/v1/approvals/" + anyID + "/events")

	export, file := a.cluster.deployment.Run("audit", "export"), filepath.Join(a.dir, "export.jsonl")
	a.must(os.WriteFile(file, []byte(export), 0o600))
	verdict := a.cluster.deployment.Run(append([]string{"audit", "verify", file}, a.verifyFlags...)...)
	a.t.Logf("audit verify: %s", strings.TrimSpace(verdict))

	for line := range strings.Lines(export) {
		var event ledger.Event
		a.must(json.Unmarshal([]byte(line), &event))
		switch record := byID[event.Subject]; {
		case event.Type == "approval.decision_refused": // It is recorded, and changes nothing.
		case record != nil:
			record.Events = append(record.Events, event.Type)
		default:
			others = append(others, event)
		}
	}
	return others
}
