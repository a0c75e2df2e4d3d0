//go:build e2e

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
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestAFailingChannelShowsAndBlocksNothing(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	broken, hanging, sound := addPager(ws, "broken", asDefault), addPager(ws, "hanging", asDefault), addPager(ws, "sound", asDefault)
	broken.answerWith(http.StatusInternalServerError)
	hanging.hang()
	decided := askRefund(ws)
	sound.expect("asked", decided)
	first, second := broken.expect("asked", decided), broken.expect("asked", decided)
	expect.Equal(t, "the retry's id", second.id(), first.id())

	state := ws.Admin.Get(broken.path)
	expect.Equal(t, "channel", state.Text("status")+": "+state.Text("error")+", "+field(state.Body, "waiting"), "failing: the receiver answered 500, 1")
	expect.Equal(t, "failing channels", ws.Metric(`approvald_failing_channels{workspace="default"}`), 1)
	expect.Equal(t, "attempts are counted", ws.Metric(`approvald_notice_attempts_total{result="failed",type="webhook"}`) >= 1, true)
	expect.Equal(t, "timeline", column(eventsOf(ws, decided, "approval.notice_failed"), "details"), `{"cause":"the receiver answered 500","channel":"broken"}`)
	ws.Approve(decided)
	sound.expect("closed", decided)

	// Once it is mended, it gets what is still wanted.
	waiting, mended := askRefund(ws), newReceiver(t, http.StatusOK)
	ws.Admin.Do(http.MethodPatch, broken.path, `{"to": ["`+mended.URL+`"]}`).Want(http.StatusOK)
	pager{receiver: mended}.expect("asked", waiting)
	servertest.Eventually(t, "the channel's health", func() bool { return ws.Admin.Get(broken.path).Text("status") == "ok" })
	expect.Equal(t, "further messages", len(mended.arrived), 0)
}

func TestBeingThrottledIsNoFailure(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	ops := addPager(ws, "ops", asDefault)
	ops.answerBy(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "60")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	id := askRefund(ws)
	ops.expect("asked", id)
	servertest.Eventually(t, "the pause", func() bool {
		return ws.Exec(`SELECT FROM channels WHERE not_before > now() + interval '10 seconds'`) == 1
	})
	expect.Equal(t, "status", ws.Admin.Get(ops.path).Text("status"), "ok")

	ops.answerWith(http.StatusOK)
	ws.Admin.Post(ops.path+"/test", "").Want(http.StatusOK)
	ops.expect("test", "")
	ops.expect("asked", id)
	expect.Equal(t, "failures", len(eventsOf(ws, id, "approval.notice_failed")), 0)
}

func TestARefusedFollowUpHoldsUpNoPage(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ops := addPager(ws, "ops", asDefault)
	id := askRefund(ws)
	ops.expect("asked", id)
	ops.answerWith(http.StatusBadRequest)
	ws.Approve(id)
	ops.expect("closed", id)
	wantQuiet(ws, ops)
}

func TestANewDestinationDoesNotWaitForTheOldOnesFailure(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	ops, mended := addPager(ws, "ops", asDefault), newReceiver(t, http.StatusOK)
	ws.Exec(`UPDATE channels SET failures = 5`)
	release := ops.hang()
	id := askRefund(ws)
	ops.expect("asked", id)
	ws.Admin.Do(http.MethodPatch, ops.path, `{"to": "`+mended.URL+`"}`).Want(http.StatusOK)
	release <- http.StatusInternalServerError
	pager{receiver: mended}.expect("asked", id)
}

func TestAChannelIsRetakenFromADeadReplica(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	ops := addPager(ws, "ops", asDefault)
	ws.Exec(`UPDATE channels SET leased_until = now() + interval '1 hour'`)
	id := askRefund(ws)
	ws.AwaitSealed()
	survivor := ws.On(ws.Replica())
	ws.Stop()
	servertest.Eventually(t, "the job to be abandoned", func() bool {
		return ws.Exec(`UPDATE river_job SET state = 'running', attempted_at = now() - interval '1 minute' WHERE state = 'available'`) == 1
	})
	ws.Exec(`UPDATE channels SET leased_until = now()`)
	ops.expect("asked", id)
	wantQuiet(survivor, ops)
}

func TestHangingChannelsDelayNoNoticeOfALargeApproval(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	first, second := addPager(ws, "first", asDefault), addPager(ws, "second", asDefault)
	first.hang()
	second.hang()
	id := askRefund(ws, largeContext)
	first.expect("asked", id)
	second.expect("asked", id)

	third := addPager(ws, "third", asDefault)
	third.expect("asked", askRefund(ws, largeContext))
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
	ws := servertest.IsolatedWorkspace(t, func(config *server.Config) { config.Senders = map[notify.Type]notify.Sender{"slack": slack} })
	for _, name := range []string{"a", "b", "c"} {
		ws.Admin.Post("/v1/channels", `{"name": "`+name+`", "type": "slack", "to": "C0123ABCD", "default": true}`).Want(http.StatusCreated)
	}
	askRefund(ws, largeContext)
	servertest.Eventually(t, "one channel to stand back", func() bool {
		return len(slack.arrived) >= 2 && ws.Exec(`SELECT FROM river_job WHERE (metadata->>'snoozes')::int > 1`) > 0
	})
	expect.Equal(t, "messages in hand", len(slack.arrived), 2)
	close(slack.letGo)
	got := []string{<-slack.arrived, <-slack.arrived, <-slack.arrived}
	slices.Sort(got)
	expect.Equal(t, "messages", strings.Join(got, ", "), "a 102400, b 102400, c 102400")
}
