//go:build e2e

package e2e

import (
	"context"
	"encoding/csv"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/harness"
)

// An audited cluster has two decided approvals, and an auditor with files kept outside it.
type audited struct {
	*cluster
	t                *testing.T
	approved, edited harness.Approval
	events           []harness.Event
	jwks, checkpoint string
}

func newAudited(t *testing.T, env ...string) *audited {
	t.Helper()
	a := &audited{t: t, cluster: newClusterOn(harness.NewDeployment(t).With(env...), 1)}
	a.approved = a.agent(0).Ask(harness.RefundRequest("first", harness.Object{"amount_cents": 4200, "note": "é;=1+1\n"}))
	a.edited = a.agent(0).Ask(harness.RefundRequest("second", harness.Object{"customer": "planted-marker"}))
	a.admin(0).Decide(a.approved.ID, harness.Approve()).Expect(t, http.StatusOK)
	a.admin(0).Decide(a.edited.ID, harness.Edit(harness.Object{"customer": "planted-marker-2"})).Expect(t, http.StatusOK)
	a.agent(0).Claim(a.approved.ID, "worker").Expect(t, http.StatusOK)
	a.events = a.settledEvents()
	a.jwks = a.keep(string(a.replica(0).As("").Get("/.well-known/jwks.json").Expect(t, http.StatusOK).Body))
	a.checkpoint = a.keep(string(a.admin(0).Get("/v1/audit/checkpoint").Expect(t, http.StatusOK).Body))
	return a
}

func (a *audited) keep(text string) (path string) {
	path = filepath.Join(a.t.TempDir(), "kept")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		a.t.Fatal(err)
	}
	return path
}

func (a *audited) exportByAPI(flags ...string) string {
	return a.With("APPROVALD_URL="+a.replica(0).URL, "APPROVALD_KEY="+a.adminKey).Run(append([]string{"audit", "export"}, flags...)...)
}

// expectVerdict verifies with none of the deployment's settings.
func (a *audited) expectVerdict(code int, says, export string, flags ...string) {
	a.t.Helper()
	args := append([]string{"audit", "verify", a.keep(export), "--public-key", a.jwks}, flags...)
	verify := harness.Spawn(a.t, nil, harness.Program(a.t), args...)
	if got := verify.ExitCode(); got != code || !strings.Contains(verify.Stdout()+verify.Stderr(), says) {
		a.t.Errorf("verify exited with %d and said %s%s; want %d and %q", got, verify.Stdout(), verify.Stderr(), code, says)
	}
}

func (a *audited) seqOf(eventType string) int {
	return a.events[slices.IndexFunc(a.events, func(e harness.Event) bool { return e.Type == eventType && e.ApprovalID == a.approved.ID })].Seq
}

func TestAuditExportsAlikeFromTheAPIAndTheDatabase(t *testing.T) {
	t.Parallel()
	a := newAudited(t)
	byAPI, byDatabase := a.exportByAPI(), a.Run("audit", "export")
	lines := harness.Lines(byAPI)
	if len(lines) != len(a.events)+1 || !slices.Equal(lines[:len(a.events)], harness.Lines(byDatabase)[:len(a.events)]) {
		t.Fatalf("for %d events, the API gave\n%s\nand the database\n%s", len(a.events), byAPI, byDatabase)
	}
	verified := fmt.Sprintf("Verified %d events", len(a.events))
	a.expectVerdict(0, verified, byAPI, "--checkpoint", a.checkpoint)
	a.expectVerdict(0, verified, byDatabase, "--checkpoint", a.keep(byAPI))
	if said := a.Run("audit", "verify", a.keep(byAPI)); !strings.Contains(said, "Not proved: who made this file") {
		t.Errorf("with no trusted key, verify said %s", said)
	}

	page := harness.Decode[harness.Page[harness.Object]](t, a.admin(0).Get("/v1/events"), http.StatusOK)
	for i, listed := range page.Items {
		var exported harness.Object
		err := json.Unmarshal([]byte(lines[i]), &exported)
		delete(exported, "salt")
		delete(exported, "content")
		if err != nil || fmt.Sprint(exported) != fmt.Sprint(listed) {
			t.Errorf("exported as %s, but listed as %v", lines[i], listed)
		}
	}

	for _, table := range []string{a.exportByAPI("--format=csv"), a.Run("audit", "export", "--format=csv")} {
		rows, err := csv.NewReader(strings.NewReader(table)).ReadAll()
		if err != nil || len(rows) != len(a.events)+2 || !strings.Contains(table, `é;'=1+1\n`) {
			t.Errorf("got %v from\n%s", err, table)
		}
	}

	byAgent := a.Spawn("audit", "export", "--url", a.replica(0).URL, "--key", a.agentKey)
	if byAgent.ExitCode() == 0 || byAgent.Stdout() != "" {
		t.Errorf("an agent's key exported %s", byAgent.Stdout())
	}
}

func TestAuditVerifiesAfterAnErasure(t *testing.T) {
	t.Parallel()
	a := newAudited(t)
	before := a.exportByAPI()
	a.admin(0).Post("/v1/erasures", harness.Object{"approval_ids": []string{a.edited.ID}}).Expect(t, http.StatusOK)

	// It does not wait for the sealer: an export must never miss the erasure of what it lacks.
	for _, after := range []string{a.exportByAPI(), a.Run("audit", "export")} {
		a.expectVerdict(0, "and 2 erased", after, "--checkpoint", a.keep(before))
		if !strings.Contains(before, "planted-marker") || strings.Contains(after, "planted-marker") {
			t.Errorf("before the erasure:\n%s\nand after it:\n%s", before, after)
		}
	}
}

func TestAuditTakesAWebhookAsAnEarlierCheckpoint(t *testing.T) {
	t.Parallel()
	a := newAudited(t, "APPROVALD_CHECKPOINT_EVERY=1s")
	accept := func(context.Context, harness.Delivery) int { return http.StatusOK }
	receiver := harness.NewReceiver(t, a.admin(0), accept, "audit.checkpoint")
	harness.Eventually(t, "a checkpoint", func() bool { return len(receiver.Deliveries()) > 0 })
	a.expectVerdict(0, "lie on this chain", a.exportByAPI(), "--checkpoint", a.keep(string(receiver.Deliveries()[0].Body)))
}

func TestAuditCatchesTamperingInTheDatabase(t *testing.T) {
	t.Parallel()
	const changeAmount = `UPDATE approval_requests SET body = convert_to(replace(convert_from(body, 'UTF8'), '4200', '1'), 'UTF8')`
	for _, test := range []struct{ name, sql, firstBad, says string }{
		{"changed body", changeAmount, "approval.created", "its content differs"},
		{"broken body", `UPDATE approval_answers SET body = '\x7b0aff'`, "approval.decided", "its content field"},
		{"deleted body", `DELETE FROM approval_answers`, "approval.decided", "its content was removed"},
		{"changed event", `UPDATE events SET actor = 'erin' WHERE type = 'approval.decided'`, "approval.decided", "its fields do not match"},
		{"deleted event", `DELETE FROM events WHERE type = 'approval.claimed'`, "approval.claimed", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			a := newAudited(t)
			a.AsOwner(test.sql)
			a.expectVerdict(1, fmt.Sprintf("seq %d: %s", a.seqOf(test.firstBad), test.says), a.exportByAPI())
		})
	}
}

func TestOnlyAnEarlierCheckpointCatchesAConsistentRewrite(t *testing.T) {
	t.Parallel()
	a := newAudited(t)
	a.AsOwner(`UPDATE events SET actor = 'erin' WHERE type = 'approval.claimed'`)
	a.AsOwner(resealing(t, harness.Lines(a.exportByAPI())[:len(a.events)]))

	rewritten := a.exportByAPI()
	a.expectVerdict(0, "Not proved: that the database was not rewritten", rewritten)
	a.expectVerdict(1, "the chain was rewritten", rewritten, "--checkpoint", a.checkpoint)
}

// resealing returns the statements that make the exported events a consistent chain again.
func resealing(t *testing.T, lines []string) string {
	var sql strings.Builder
	head := audit.Head{Workspace: "default"}
	for _, line := range lines {
		var e struct {
			Type, Actor, Entrance, Subject string
			Timestamp                      time.Time
			Details                        rawjson.Value
			ContentHash                    string `json:"content_hash"`
		}
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatal(err)
		}
		event := audit.Event{Type: e.Type, OccurredAt: e.Timestamp, Subject: e.Subject, Details: e.Details}
		event.Actor = audit.Actor{Name: e.Actor, Entrance: audit.Entrance(e.Entrance)}
		event.ContentHash, _ = hex.DecodeString(e.ContentHash)
		head.Seal(&event)
		fmt.Fprintf(&sql, `UPDATE events SET prev_hash = '\x%x', hash = '\x%x' WHERE seq = %d;`, event.PrevHash, event.Hash, event.Seq)
	}
	return sql.String() + fmt.Sprintf(`UPDATE event_heads SET hash = '\x%x'`, head.Hash)
}
