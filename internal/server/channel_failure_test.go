package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/servertest"
)

func TestAFailingChannelShowsAndBlocksNothing(t *testing.T) {
	o := newOffice(t)
	broken, hanging, sound := o.addPager("broken", asDefault), o.addPager("hanging", asDefault), o.addPager("sound", asDefault)
	broken.answerWith(http.StatusInternalServerError)
	hanging.hang()
	decided := o.ask()
	sound.expect("asked", decided)
	first, second := broken.expect("asked", decided), broken.expect("asked", decided)
	same(t, "the retry's id", second.id(), first.id())

	state := o.admin.Get(broken.path)
	same(t, "channel", state.Text("status")+": "+state.Text("error")+", "+field(state.Body, "waiting"), "failing: the receiver answered 500, 1")
	same(t, "failing channels", o.metric(`approvald_failing_channels{workspace="default"}`), 1)
	same(t, "attempts are counted", o.metric(`approvald_notice_attempts_total{result="failed",type="webhook"}`) >= 1, true)
	same(t, "timeline", column(o.eventsOf(decided, "approval.notice_failed"), "details"), `{"cause":"the receiver answered 500","channel":"broken"}`)
	o.approve(decided)
	sound.expect("closed", decided)

	// Once it is mended, it gets what is still wanted.
	waiting, mended := o.ask(), newReceiver(t, http.StatusOK)
	o.admin.Do(http.MethodPatch, broken.path, `{"to": ["`+mended.URL+`"]}`).Want(http.StatusOK)
	pager{receiver: mended}.expect("asked", waiting)
	servertest.Eventually(t, "the channel's health", func() bool { return o.admin.Get(broken.path).Text("status") == "ok" })
	same(t, "further messages", len(mended.arrived), 0)
}

func TestBeingThrottledIsNoFailure(t *testing.T) {
	o := newOffice(t)
	ops := o.addPager("ops", asDefault)
	ops.answerBy(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "60")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	id := o.ask()
	ops.expect("asked", id)
	servertest.Eventually(t, "the pause", func() bool {
		return o.exec(`SELECT FROM channels WHERE not_before > now() + interval '10 seconds'`) == 1
	})
	same(t, "status", o.admin.Get(ops.path).Text("status"), "ok")

	ops.answerWith(http.StatusOK)
	o.admin.Post(ops.path+"/test", "").Want(http.StatusOK)
	ops.expect("test", "")
	ops.expect("asked", id)
	same(t, "failures", len(o.eventsOf(id, "approval.notice_failed")), 0)
}

func TestARefusedFollowUpHoldsUpNoPage(t *testing.T) {
	o := newOffice(t)
	ops := o.addPager("ops", asDefault)
	id := o.ask()
	ops.expect("asked", id)
	ops.answerWith(http.StatusBadRequest)
	o.approve(id)
	ops.expect("closed", id)
	o.wantQuiet(ops)
}

func TestANewDestinationDoesNotWaitForTheOldOnesFailure(t *testing.T) {
	o := newOffice(t)
	ops, mended := o.addPager("ops", asDefault), newReceiver(t, http.StatusOK)
	o.exec(`UPDATE channels SET failures = 5`)
	release := ops.hang()
	id := o.ask()
	ops.expect("asked", id)
	o.admin.Do(http.MethodPatch, ops.path, `{"to": "`+mended.URL+`"}`).Want(http.StatusOK)
	release <- http.StatusInternalServerError
	pager{receiver: mended}.expect("asked", id)
}

func TestAChannelIsRetakenFromADeadReplica(t *testing.T) {
	o := newOffice(t)
	ops := o.addPager("ops", asDefault)
	o.exec(`UPDATE channels SET leased_until = now() + interval '1 hour'`)
	id := o.ask()
	o.settle()
	survivor := o.on(o.Replica())
	o.Stop()
	servertest.Eventually(t, "the job to be abandoned", func() bool {
		return o.exec(`UPDATE river_job SET state = 'running', attempted_at = now() - interval '1 minute' WHERE state = 'available'`) == 1
	})
	o.exec(`UPDATE channels SET leased_until = now()`)
	ops.expect("asked", id)
	survivor.wantQuiet(ops)
}

func TestLargeNoticesTakeTurnsAndHoldUpNoSmallOne(t *testing.T) {
	o := newOffice(t)
	first, second := o.addPager("first", asDefault), o.addPager("second", asDefault)
	release := first.hang()
	second.hang()
	large := `"context": "` + strings.Repeat("x", 100<<10) + `"`
	id := o.ask(large)
	first.expect("asked", id)
	second.expect("asked", id)

	third := o.addPager("third", asDefault)
	third.expect("asked", o.ask())
	id = o.ask(large)
	servertest.Eventually(t, "the third channel to stand back", func() bool {
		return o.exec(`SELECT FROM river_job j JOIN channels c ON c.id = j.args->>'channel_id' AND c.round = (j.args->>'round')::bigint
			WHERE c.name = 'third' AND c.round = 2 AND (j.metadata->>'snoozes')::int > 1`) == 1
	})
	same(t, "messages to the third channel", len(third.arrived), 0)
	first.answerWith(http.StatusOK)
	release <- http.StatusOK
	third.expect("asked", id)
}
