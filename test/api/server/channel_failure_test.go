package server_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/servertest"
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

func TestHangingChannelsDelayNoNoticeOfALargeApproval(t *testing.T) {
	o := newOffice(t)
	first, second := o.addPager("first", asDefault), o.addPager("second", asDefault)
	first.hang()
	second.hang()
	id := o.ask(largeContext)
	first.expect("asked", id)
	second.expect("asked", id)

	third := o.addPager("third", asDefault)
	third.expect("asked", o.ask(largeContext))
}

var largeContext = `"context": "` + strings.Repeat("x", 100<<10) + `"`

// heldSlack reports each notice's channel and content, and answers only when it is let go.
type heldSlack struct {
	arrived chan string
	letGo   chan struct{}
}

func (s heldSlack) Send(ctx context.Context, notice notify.Notice) notify.Result {
	s.arrived <- fmt.Sprint(notice.Channel.Name, " ", len(notice.Approval.Context))
	select {
	case <-s.letGo:
	case <-ctx.Done():
	}
	return notify.Result{}
}

func TestLargeNoticesToSlackTakeTurns(t *testing.T) {
	slack := heldSlack{make(chan string, 10), make(chan struct{})}
	o := newOffice(t, func(config *server.Config) { config.Senders = map[notify.Type]notify.Sender{"slack": slack} })
	for _, name := range []string{"a", "b", "c"} {
		o.admin.Post("/v1/channels", `{"name": "`+name+`", "type": "slack", "to": "C0123ABCD", "default": true}`).Want(http.StatusCreated)
	}
	o.ask(largeContext)
	servertest.Eventually(t, "one channel to stand back", func() bool {
		return len(slack.arrived) >= 2 && o.exec(`SELECT FROM river_job WHERE (metadata->>'snoozes')::int > 1`) > 0
	})
	same(t, "messages in hand", len(slack.arrived), 2)
	close(slack.letGo)
	got := []string{<-slack.arrived, <-slack.arrived, <-slack.arrived}
	slices.Sort(got)
	same(t, "messages", strings.Join(got, ", "), "a 102400, b 102400, c 102400")
}
