package server_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

// freezeAsRestored returns the path of the default workspace's freeze.
func (o *office) freezeAsRestored() string {
	o.t.Helper()
	return "/v1/freezes/" + must(o.Store.Freezes.FreezeRestored(o.t.Context()))(o.t)[0].FreezeID
}

func TestARestoredCopySendsNothingUntilItIsThawedAndThenAll(t *testing.T) {
	o := newOffice(t)
	inbox, ops := newReceiver(t, http.StatusOK), o.addPager("ops", asDefault)
	hook := o.register(inbox.URL, onlyCreated)
	freeze := o.freezeAsRestored()
	waiting, cancelled := o.ask(), o.ask(callbackTo(inbox.URL+"/callback"))
	o.cancel(cancelled)

	servertest.Eventually(t, "three deliveries and a channel to be put off", func() bool {
		return o.exec(`SELECT FROM river_job WHERE metadata ? 'snoozes'`) >= 4
	})
	same(t, "messages under the freeze", len(inbox.arrived)+len(ops.arrived), 0)
	same(t, "attempts", column(hook.log(""), "attempt_count"), "0 0 0")

	o.admin.Do(http.MethodDelete, freeze, "").Want(http.StatusNoContent)
	ops.expect("asked", waiting)
	arrived := map[string]string{}
	for range 3 {
		m := inbox.next()
		arrived[m.target+" "+m.at("data/id")] = m.at("data/next")
	}
	same(t, "the waiting one's event", arrived["/ "+waiting], "wait")
	same(t, "the cancelled one's event", arrived["/ "+cancelled], "resume")
	same(t, "its callback", arrived["/callback "+cancelled], "resume")
}

func TestRetentionWaitsForTheThawOfARestore(t *testing.T) {
	o := newOffice(t)
	o.cancel(o.ask())
	freeze := o.freezeAsRestored()
	workspace := must(o.Store.Workspaces.Ensure(t.Context(), auth.DefaultWorkspace))(t)
	eraseOlder := func() int { return len(must(o.Store.Erasures.EraseOlder(t.Context(), workspace.ID, -time.Minute))(t)) }
	same(t, "erased under the freeze", eraseOlder(), 0)
	o.admin.Do(http.MethodDelete, freeze, "").Want(http.StatusNoContent)
	same(t, "erased after the thaw", eraseOlder(), 1)
}

func TestAnAdminCannotThawARestoreWhileApprovalsAreInDoubt(t *testing.T) {
	o := newOffice(t)
	pending, unclaimed := o.ask(), o.ask()
	o.approve(unclaimed)
	freeze := o.freezeAsRestored()
	o.ask()

	refusal := o.admin.Do(http.MethodDelete, freeze, "").Want(http.StatusConflict)
	same(t, "code", refusal.Text("code"), "in_doubt")
	mentions(t, refusal.Text("detail"), "2 pending or unclaimed")
	mentions(t, refusal.Text("detail"), "approvald recovery close --workspace default")
	o.reviewer.Do(http.MethodDelete, freeze, "").Want(http.StatusForbidden)
	o.cancel(pending)
	mentions(t, o.admin.Do(http.MethodDelete, freeze, "").Want(http.StatusConflict).Text("detail"), "1 pending or unclaimed")
	o.revoke(unclaimed)
	o.admin.Do(http.MethodDelete, freeze, "").Want(http.StatusNoContent)
}

func TestAnAdminCanThawAJoinedFreezeOnceTheOperatorTrustsItsApprovals(t *testing.T) {
	o := newOffice(t)
	id := o.ask()
	joined := o.admin.Post("/v1/freezes", `{"everything": true, "reason": "An incident."}`).Want(http.StatusCreated).Text("id")
	freeze := o.freezeAsRestored()
	o.admin.Do(http.MethodDelete, freeze, "").Want(http.StatusConflict)

	operator := auth.Operator(*must(o.Store.Workspaces.Ensure(t.Context(), auth.DefaultWorkspace))(t))
	same(t, "thawed", must(o.Store.Freezes.ThawRestored(t.Context(), operator, joined))(t), false)
	same(t, "reason", o.admin.Get("/v1/freezes").Text("items/0/reason"), "An incident.")
	o.admin.Do(http.MethodDelete, freeze, "").Want(http.StatusNoContent)
	o.approve(id)
	same(t, "events", column(o.eventsAbout(joined), "type"), "freeze.placed freeze.placed freeze.restore_ended freeze.thawed")
}
