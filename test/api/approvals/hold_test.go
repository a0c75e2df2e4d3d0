package approvals

import (
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/test/kit/servertest"
)

func (o *office) hold(selector string) *response {
	o.t.Helper()
	return o.admin().Post("/v1/holds", with(selector, "/reason", `"Dispute"`)).Want(201)
}

func (o *office) release(hold *response) *response {
	o.t.Helper()
	return o.admin().Do("DELETE", "/v1/holds/"+hold.Text("id"), "")
}

func TestAHoldWinsOverErasureUntilItIsReleased(t *testing.T) {
	o := newOffice(t)
	for name, selectorOf := range map[string]func(*response) string{
		"id":     func(a *response) string { return byID(a) },
		"thread": func(a *response) string { return `{"thread_id":` + string(a.At("thread_id")) + `}` },
		"label":  func(*response) string { return `{"label":"case:7"}` },
	} {
		o.run(name, func(o *office) {
			held := o.reach("decided", with(ownThread(refund), "/labels", `{"case":"7","user":"42"}`))
			free := o.reach("decided", with(ownThread(refund), "/labels", `{"user":"42"}`))
			hold := o.hold(selectorOf(held))
			o.wantErasure(`{"label":"user:42"}`, map[string][]*response{"held": {held}, "erased": {free}})
			o.wantErasure(byID(held), map[string][]*response{"held": {held}})
			o.release(hold).Want(204)
			o.wantErasure(byID(held), map[string][]*response{"erased": {held}})
			o.wantEventsAbout(hold.Text("id"), "hold.placed", "hold.released")
		})
	}
}

func TestHoldsCoverLaterApprovalsAndEachMustBeReleased(t *testing.T) {
	o := newOffice(t)
	holds := []*response{o.hold(`{"everything":true}`), o.hold(`{"thread_id":"t1"}`)}
	o.want(holds[0], "everything", "true", "reason", `"Dispute"`, "created_by", `"ada"`)
	o.want(o.admin().Get("/v1/holds"), "items", "["+string(holds[0].Body)+","+string(holds[1].Body)+"]")

	later := o.reach("decided", refund)
	for _, hold := range []*response{holds[1], holds[0]} {
		o.wantErasure(byID(later), map[string][]*response{"held": {later}})
		o.release(hold).Want(204)
		o.wantProblem(o.release(hold), 404, "not_found")
	}
	o.want(o.admin().Get("/v1/holds"), "items", `[]`)
	o.wantErasure(byID(later), map[string][]*response{"erased": {later}})
}

func TestAHoldSaysHowManyApprovalsItCoversNow(t *testing.T) {
	o := newOffice(t)
	labelled := with(refund, "/labels", `{"app:customer":"c42"}`)
	officeOn(t, o.server).ask(labelled)
	erased := o.reach("decided", labelled)
	o.erase(byID(erased))
	first := o.ask(labelled)
	o.ask(ownThread(refund))

	o.want(o.hold(byID(first, erased)), "approvals", "1")
	o.want(o.hold(`{"thread_id":"t1"}`), "approvals", "1")
	o.want(o.hold(`{"label":"app:customer:c42"}`), "approvals", "1")
	o.want(o.hold(`{"label":"app:customer:c43"}`), "approvals", "0")
	o.want(o.hold(`{"everything":true}`), "approvals", "2")

	o.ask(ownThread(labelled))
	o.want(o.admin().Get("/v1/holds"),
		"items/0/approvals", "1", "items/1/approvals", "1", "items/2/approvals", "2", "items/3/approvals", "0", "items/4/approvals", "3")
}

func TestAHoldOnAnIDThatIsNotInTheWorkspaceIsRefused(t *testing.T) {
	o := newOffice(t)
	own, foreign := o.ask(refund), officeOn(t, o.server).ask(refund)
	o.wantRefusals("/v1/holds", o.admin(), with(byID(own, own), "/reason", `"Dispute"`), []refusal{
		{pointer: "/approval_ids/1", value: `"apr_01jfx3q0z8m4v6k2t9c7d5b1ne"`, hint: "no approval"},
		{pointer: "/approval_ids/0", value: quote(foreign.Text("id")), hint: "no approval"},
	})
	o.want(o.admin().Get("/v1/holds"), "items", `[]`)
}

func TestTheChainKeepsAHoldsIDsAndNoneOfItsText(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(refund)
	for _, selector := range []string{byID(asked), `{"thread_id":"t1"}`, `{"label":"case:7"}`} {
		o.hold(selector)
	}
	export := o.verifiedExport(o.admin())
	for _, details := range []string{`{"approval_ids":["` + asked.Text("id") + `"],"by":"approval_ids"}`, `{"by":"thread_id"}`, `{"by":"label"}`} {
		if !strings.Contains(export, `"details":`+details) {
			t.Errorf("found no %s in:\n%s", details, export)
		}
	}
}

func TestAHoldBelongsToItsWorkspace(t *testing.T) {
	o := newOffice(t)
	elsewhere := officeOn(t, o.server)
	hold, decided := elsewhere.hold(`{"everything":true}`), o.reach("decided", refund)
	o.want(o.admin().Get("/v1/holds"), "items", `[]`)
	o.wantProblem(o.release(hold), 404, "not_found")
	o.wantErasure(byID(decided), map[string][]*response{"erased": {decided}})
}

func TestNothingIsErasedAfterItsHoldIsAcknowledged(t *testing.T) {
	o := newOffice(t)
	admin := o.admin()
	for range 10 {
		decided := o.reach("decided", ownThread(refund))
		erasure := inBackground(func() *response { return admin.Post(erasuresPath, byID(decided)) })
		admin.Post("/v1/holds", with(byID(decided), "/reason", `"Dispute"`)).Want(201)
		onceHeld := o.read(decided)
		erasure().Want(200)
		o.wantSame(o.read(decided), onceHeld)
	}
}

func TestBadHoldsAreRefused(t *testing.T) {
	o := newOffice(t)
	o.wantRefusals("/v1/holds", o.admin(), `{"thread_id":"t1","reason":"Dispute"}`, []refusal{
		{pointer: "/reason", value: absent},
		{pointer: "/reason", value: `""`},
		{pointer: "/label", value: `""`},
		{pointer: "", value: `{"everything":false,"reason":"Dispute"}`, hint: "exactly one"},
		{pointer: "", value: `{"everything":true,"thread_id":"t1","reason":"Dispute"}`, hint: "exactly one"},
	})
}

func TestRetentionErasesWhatIsClosedAndNotHeldInEveryWorkspace(t *testing.T) {
	t.Parallel()
	o := officeOn(t, servertest.Start(t))
	elsewhere := officeOn(t, o.server)
	hold := o.hold(`{"thread_id":"t1"}`)
	held, pending := o.reach("decided", refund), o.ask(ownThread(refund))
	justClaimed := o.reach("claimed", ownThread(refund))
	o.exec(`UPDATE approvals SET claimed_at = now() + interval '1 hour' WHERE id = $1`, justClaimed.Text("id"))
	closed, foreign := o.reach("cancelled", ownThread(refund)), elsewhere.reach("claimed", refund)

	o.wantNoChange(func() {
		if _, err := service.New(service.Config{Store: o.server.Store}).Erasures.ApplyRetention(t.Context(), time.Hour); err != nil {
			t.Fatal(err)
		}
	})

	o.server.Replica(func(config *server.Config) { config.Retention = 50 * time.Millisecond })
	awaitErased := func(o *office, approval *response) {
		servertest.Eventually(t, "retention", func() bool { return o.read(approval).At("erased_at") != nil })
	}
	awaitErased(o, closed)
	awaitErased(elsewhere, foreign)
	o.wantErased(false, held, pending, justClaimed)
	o.want(o.agent.Get(pathOf(closed)+"/events"), "items/2/entrance", `"system"`, "items/2/details/by", `"retention"`)

	o.release(hold).Want(204)
	awaitErased(o, held)
	o.verifiedExport(o.admin())
}
