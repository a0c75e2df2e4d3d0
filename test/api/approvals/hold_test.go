package approvals

import (
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/test/kit/servertest"
)

func placeHold(ws *servertest.Workspace, selector string) *response {
	ws.T.Helper()
	return ws.Admin.Post("/v1/holds", with(selector, "/reason", `"Dispute"`)).Want(201)
}

func releaseHold(ws *servertest.Workspace, hold *response) *response {
	ws.T.Helper()
	return ws.Admin.Do("DELETE", "/v1/holds/"+hold.ID(), "")
}

func TestAHoldWinsOverErasureUntilItIsReleased(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for name, selectorOf := range map[string]func(*response) string{
		"id":     func(a *response) string { return byID(a) },
		"thread": func(a *response) string { return `{"thread_id":` + string(a.At("thread_id")) + `}` },
		"label":  func(*response) string { return `{"label":"case:7"}` },
	} {
		ws.Run(name, func(ws *servertest.Workspace) {
			held := reach(ws, "decided", with(ownThread(refund), "/labels", `{"case":"7","user":"42"}`))
			free := reach(ws, "decided", with(ownThread(refund), "/labels", `{"user":"42"}`))
			hold := placeHold(ws, selectorOf(held))
			wantErasure(ws, `{"label":"user:42"}`, map[string][]*response{"held": {held}, "erased": {free}})
			wantErasure(ws, byID(held), map[string][]*response{"held": {held}})
			releaseHold(ws, hold).Want(204)
			wantErasure(ws, byID(held), map[string][]*response{"erased": {held}})
			wantEventsAbout(ws, hold.ID(), "hold.placed", "hold.released")
		})
	}
}

func TestHoldsCoverLaterApprovalsAndEachMustBeReleased(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	holds := []*response{placeHold(ws, `{"everything":true}`), placeHold(ws, `{"thread_id":"t1"}`)}
	holds[0].WantJSON("everything", "true", "reason", `"Dispute"`, "created_by", `"root"`)
	ws.Admin.Get("/v1/holds").WantJSON("items", "["+string(holds[0].Body)+","+string(holds[1].Body)+"]")

	later := reach(ws, "decided", refund)
	for _, hold := range []*response{holds[1], holds[0]} {
		wantErasure(ws, byID(later), map[string][]*response{"held": {later}})
		releaseHold(ws, hold).Want(204)
		releaseHold(ws, hold).WantProblem(404, "not_found")
	}
	ws.Admin.Get("/v1/holds").WantJSON("items", `[]`)
	wantErasure(ws, byID(later), map[string][]*response{"erased": {later}})
}

func TestAHoldSaysHowManyApprovalsItCoversNow(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	labelled := with(refund, "/labels", `{"app:customer":"c42"}`)
	servertest.NewWorkspace(t, ws.Server).Ask(labelled)
	erased := reach(ws, "decided", labelled)
	ws.Erase(byID(erased))
	first := ws.Ask(labelled)
	ws.Ask(ownThread(refund))

	placeHold(ws, byID(first, erased)).WantJSON("approvals", "1")
	placeHold(ws, `{"thread_id":"t1"}`).WantJSON("approvals", "1")
	placeHold(ws, `{"label":"app:customer:c42"}`).WantJSON("approvals", "1")
	placeHold(ws, `{"label":"app:customer:c43"}`).WantJSON("approvals", "0")
	placeHold(ws, `{"everything":true}`).WantJSON("approvals", "2")

	ws.Ask(ownThread(labelled))
	ws.Admin.Get("/v1/holds").WantJSON(
		"items/0/approvals", "1", "items/1/approvals", "1", "items/2/approvals", "2", "items/3/approvals", "0", "items/4/approvals", "3")
}

func TestAHoldOnAnIDThatIsNotInTheWorkspaceIsRefused(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	own, foreign := ws.Ask(refund), servertest.NewWorkspace(t, ws.Server).Ask(refund)
	wantRefusals(ws, "/v1/holds", ws.Admin, with(byID(own, own), "/reason", `"Dispute"`), []refusal{
		{pointer: "/approval_ids/1", value: `"apr_01jfx3q0z8m4v6k2t9c7d5b1ne"`, hint: "no approval"},
		{pointer: "/approval_ids/0", value: quote(foreign.ID()), hint: "no approval"},
	})
	ws.Admin.Get("/v1/holds").WantJSON("items", `[]`)
}

func TestTheChainKeepsAHoldsIDsAndNoneOfItsText(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(refund)
	for _, selector := range []string{byID(asked), `{"thread_id":"t1"}`, `{"label":"case:7"}`} {
		placeHold(ws, selector)
	}
	export := verifiedExport(ws, ws.Admin)
	for _, details := range []string{`{"approval_ids":["` + asked.ID() + `"],"by":"approval_ids"}`, `{"by":"thread_id"}`, `{"by":"label"}`} {
		if !strings.Contains(export, `"details":`+details) {
			t.Errorf("found no %s in:\n%s", details, export)
		}
	}
}

func TestAHoldBelongsToItsWorkspace(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	elsewhere := servertest.NewWorkspace(t, ws.Server)
	hold, decided := placeHold(elsewhere, `{"everything":true}`), reach(ws, "decided", refund)
	ws.Admin.Get("/v1/holds").WantJSON("items", `[]`)
	releaseHold(ws, hold).WantProblem(404, "not_found")
	wantErasure(ws, byID(decided), map[string][]*response{"erased": {decided}})
}

func TestNothingIsErasedAfterItsHoldIsAcknowledged(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	admin := ws.Admin
	for range 10 {
		decided := reach(ws, "decided", ownThread(refund))
		erasure := inBackground(func() *response { return admin.Post(erasuresPath, byID(decided)) })
		admin.Post("/v1/holds", with(byID(decided), "/reason", `"Dispute"`)).Want(201)
		onceHeld := ws.Read(decided.ID())
		erasure().Want(200)
		ws.Read(decided.ID()).WantSameAs(onceHeld)
	}
}

func TestBadHoldsAreRefused(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	wantRefusals(ws, "/v1/holds", ws.Admin, `{"thread_id":"t1","reason":"Dispute"}`, []refusal{
		{pointer: "/reason", value: absent},
		{pointer: "/reason", value: `""`},
		{pointer: "/label", value: `""`},
		{pointer: "", value: `{"everything":false,"reason":"Dispute"}`, hint: "exactly one"},
		{pointer: "", value: `{"everything":true,"thread_id":"t1","reason":"Dispute"}`, hint: "exactly one"},
	})
}

func TestRetentionErasesWhatIsClosedAndNotHeldInEveryWorkspace(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	elsewhere := servertest.NewWorkspace(t, ws.Server)
	hold := placeHold(ws, `{"thread_id":"t1"}`)
	held, pending := reach(ws, "decided", refund), ws.Ask(ownThread(refund))
	justClaimed := reach(ws, "claimed", ownThread(refund))
	ws.Exec(`UPDATE approvals SET claimed_at = now() + interval '1 hour' WHERE id = $1`, justClaimed.ID())
	closed, foreign := reach(ws, "cancelled", ownThread(refund)), reach(elsewhere, "claimed", refund)

	wantNoChange(ws, func() {
		if _, err := service.New(service.Config{Store: ws.Store}).Erasures.ApplyRetention(t.Context(), time.Hour); err != nil {
			t.Fatal(err)
		}
	})

	ws.Replica(func(config *server.Config) { config.Retention = 50 * time.Millisecond })
	awaitErased := func(ws *servertest.Workspace, approval *response) {
		servertest.Eventually(t, "retention", func() bool { return ws.Read(approval.ID()).At("erased_at") != nil })
	}
	awaitErased(ws, closed)
	awaitErased(elsewhere, foreign)
	wantErased(ws, false, held, pending, justClaimed)
	ws.Agent.Get(pathOf(closed)+"/events").WantJSON("items/2/entrance", `"system"`, "items/2/details/by", `"retention"`)

	releaseHold(ws, hold).Want(204)
	awaitErased(ws, held)
	verifiedExport(ws, ws.Admin)
}
