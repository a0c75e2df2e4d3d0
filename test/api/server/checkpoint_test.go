package server_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/audit/export"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/signing"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

const onlyCheckpoints = `"events": ["audit.checkpoint"]`

func trustOf(ws *servertest.Workspace) export.Trust {
	ws.T.Helper()
	published := ws.WithKey("").Get("/.well-known/jwks.json").Want(http.StatusOK).Body
	return export.Trust{Keys: expect.Must(export.ReadKeys(strings.NewReader(string(published))))(ws.T)}
}

func verifyExport(ws *servertest.Workspace, trust export.Trust) *export.Report {
	ws.T.Helper()
	log := ws.Admin.Get("/v1/audit/export").Want(http.StatusOK).Body
	return expect.Must(export.Verify(ws.T.Context(), strings.NewReader(string(log)+"\n"), trust))(ws.T)
}

// signedHead checks a checkpoint's signature, and returns the event that it vouches for.
func signedHead(ws *servertest.Workspace, checkpoint rawjson.Value) rawjson.Value {
	ws.T.Helper()
	var claims audit.CheckpointClaims
	if err := signing.Verify(field(checkpoint, "jws"), "approvald-checkpoint+jwt", trustOf(ws).Keys, &claims); err != nil {
		ws.T.Fatal(err)
	}
	head := ws.Events()[claims.Seq-1]
	expect.Equal(ws.T, "signed hash", claims.Hash, field(head, "hash"))
	expect.Equal(ws.T, "signed workspace", claims.Workspace, field(head, "workspace"))
	for _, name := range []string{"workspace", "seq", "hash"} {
		expect.Equal(ws.T, "repeated "+name, field(checkpoint, name), field(head, name))
	}
	return head
}

func TestACheckpointCoversEveryAcknowledgedChangeInItsWorkspace(t *testing.T) {
	first := servertest.IsolatedWorkspace(t)
	for _, ws := range []*servertest.Workspace{first, servertest.NewWorkspace(t, first.Replica()), first} {
		id := askRefund(ws)
		expect.Equal(t, "head", field(signedHead(ws, ws.Admin.Get("/v1/audit/checkpoint").Want(http.StatusOK).Body), "subject"), id)
	}
}

func TestACheckpointByWebhookAnchorsALaterExport(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, func(config *server.Config) { config.CheckpointEvery = time.Millisecond })
	inbox := newReceiver(t, http.StatusOK)
	everythingElse := register(ws, newReceiver(t, http.StatusOK).URL)
	hook := register(ws, inbox.URL, onlyCheckpoints)
	inbox.next()
	id := askRefund(ws)
	kept := inbox.next()
	for field(signedHead(ws, kept.body.Get("data")), "subject") != id {
		kept = inbox.next()
	}
	expect.Equal(t, "signed", kept.signedWith(hook.secret), true)
	expect.Equal(t, "deliveries to an endpoint that did not ask for them", column(everythingElse.log(""), "type"), "approval.created")

	ws.Approve(id)
	trust := trustOf(ws)
	trust.Earlier = expect.Must(export.ReadEarlier(strings.NewReader(string(kept.body))))(t)
	report := verifyExport(ws, trust)
	expect.Equal(t, "anchored", report.Anchored, report.Checkpoint.Seq-1)
}

func TestACheckpointIsSentOnlyWhenDueAndTheHeadHasMoved(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	queued := func(every time.Duration) int {
		return len(expect.Must(ws.Store.Webhooks.QueueCheckpoints(t.Context(), every))(t))
	}
	hook := register(ws, inbox.URL, onlyCheckpoints)
	first := inbox.next()

	askRefund(ws)
	ws.AwaitSealed()
	expect.Equal(t, "too soon", queued(time.Hour), 0)
	expect.Equal(t, "due", queued(0), 1)
	expect.Equal(t, "with the same head", queued(0), 0)
	inbox.next()
	expect.Equal(t, "log", column(hook.log(""), "type"), "audit.checkpoint audit.checkpoint")

	hook.replay(first.id())
	expect.Equal(t, "replayed", inbox.next().id(), first.id())
}
