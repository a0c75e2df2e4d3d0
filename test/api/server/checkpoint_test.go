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
)

const onlyCheckpoints = `"events": ["audit.checkpoint"]`

func (o *office) trust() export.Trust {
	o.t.Helper()
	published := o.WithKey("").Get("/.well-known/jwks.json").Want(http.StatusOK).Body
	return export.Trust{Keys: must(export.ReadKeys(strings.NewReader(string(published))))(o.t)}
}

func (o *office) verifyExport(trust export.Trust) *export.Report {
	o.t.Helper()
	log := o.admin.Get("/v1/audit/export").Want(http.StatusOK).Body
	return must(export.Verify(o.t.Context(), strings.NewReader(string(log)+"\n"), trust))(o.t)
}

// signedHead checks a checkpoint's signature, and returns the event that it vouches for.
func (o *office) signedHead(checkpoint rawjson.Value) rawjson.Value {
	o.t.Helper()
	var claims audit.CheckpointClaims
	if err := signing.Verify(field(checkpoint, "jws"), "approvald-checkpoint+jwt", o.trust().Keys, &claims); err != nil {
		o.t.Fatal(err)
	}
	head := o.events()[claims.Seq-1]
	same(o.t, "signed hash", claims.Hash, field(head, "hash"))
	same(o.t, "signed workspace", claims.Workspace, field(head, "workspace"))
	for _, name := range []string{"workspace", "seq", "hash"} {
		same(o.t, "repeated "+name, field(checkpoint, name), field(head, name))
	}
	return head
}

func TestACheckpointCoversEveryAcknowledgedChangeInItsWorkspace(t *testing.T) {
	first := newOffice(t)
	for _, o := range []*office{first, officeOn(t, first.Replica(), "other"), first} {
		id := o.ask()
		same(t, "head", field(o.signedHead(o.admin.Get("/v1/audit/checkpoint").Want(http.StatusOK).Body), "subject"), id)
	}
}

func TestACheckpointByWebhookAnchorsALaterExport(t *testing.T) {
	o := newOffice(t, func(config *server.Config) { config.CheckpointEvery = time.Millisecond })
	inbox := newReceiver(t, http.StatusOK)
	everythingElse := o.register(newReceiver(t, http.StatusOK).URL)
	hook := o.register(inbox.URL, onlyCheckpoints)
	inbox.next()
	id := o.ask()
	kept := inbox.next()
	for field(o.signedHead(kept.body.Get("data")), "subject") != id {
		kept = inbox.next()
	}
	same(t, "signed", kept.signedWith(hook.secret), true)
	same(t, "deliveries to an endpoint that did not ask for them", column(everythingElse.log(""), "type"), "approval.created")

	o.approve(id)
	trust := o.trust()
	trust.Earlier = must(export.ReadEarlier(strings.NewReader(string(kept.body))))(t)
	report := o.verifyExport(trust)
	same(t, "anchored", report.Anchored, report.Checkpoint.Seq-1)
}

func TestACheckpointIsSentOnlyWhenDueAndTheHeadHasMoved(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	queued := func(every time.Duration) int {
		return len(must(o.Store.Webhooks.QueueCheckpoints(t.Context(), every))(t))
	}
	hook := o.register(inbox.URL, onlyCheckpoints)
	first := inbox.next()

	o.ask()
	o.settle()
	same(t, "too soon", queued(time.Hour), 0)
	same(t, "due", queued(0), 1)
	same(t, "with the same head", queued(0), 0)
	inbox.next()
	same(t, "log", column(hook.log(""), "type"), "audit.checkpoint audit.checkpoint")

	hook.replay(first.id())
	same(t, "replayed", inbox.next().id(), first.id())
}
