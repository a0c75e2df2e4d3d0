package server_test

import (
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

const approveAll = `{"decisions": [{"type": "approve"}]}`

func timelineOf(ws *servertest.Workspace, id, query string) *servertest.Response {
	return ws.Admin.Get("/v1/approvals/" + id + "/events?" + query)
}

// refusalsInChain has the counts reported now, and returns how many events there are and how many refusals they record.
func refusalsInChain(ws *servertest.Workspace, subject string) (events, refusals int) {
	ws.T.Helper()
	ws.Exec(`UPDATE refusals SET report_at = now() WHERE report_at IS NOT NULL`)
	servertest.Eventually(ws.T, "the counts", func() bool { return ws.Exec(`SELECT FROM refusals WHERE report_at IS NOT NULL`) == 0 })
	ws.AwaitSealed()
	for _, event := range ws.Admin.Get("/v1/events?limit=200").Items() {
		if field(event, "type") != "approval.decision_refused" || field(event, "subject") != subject {
			continue
		}
		events++
		if repeats := field(event, "details/repeats"); repeats != "" {
			refusals += expect.Must(strconv.Atoi(repeats))(ws.T)
		} else {
			refusals++
		}
	}
	return events, refusals
}

func TestRepeatedRefusalsAreCountedExactlyAcrossReplicasAndRestarts(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	other, id := ws.On(ws.Replica()), askRefund(ws)
	var floods sync.WaitGroup
	for n := range 12 {
		floods.Go(func() {
			for range 25 {
				[]*servertest.Workspace{ws, other}[n%2].Agent.Post("/v1/approvals/"+id+"/decisions", approveAll).Want(http.StatusForbidden)
			}
		})
	}
	floods.Wait()
	ws.Stop()
	other.Stop()
	ws = ws.On(ws.Replica())
	ws.Agent.Post("/v1/approvals/"+id+"/decisions", approveAll).Want(http.StatusForbidden)
	ws.As(auth.Viewer, "vic").Post("/v1/approvals/"+id+"/decisions", approveAll).Want(http.StatusForbidden)
	ws.Approve(id)

	for _, when := range []string{"before", "after"} {
		timeline := timelineOf(ws, id, "").Items()
		expect.Equal(t, "actors "+when+" the report", column(timeline, "actor"), "billing billing vic dana")
		expect.Equal(t, "counts "+when+" the report", column(timeline, "count"), " 301 1 ")
		events, refusals := refusalsInChain(ws, id)
		expect.Equal(t, "refusals in the chain", refusals, 302)
		// A slow machine may have reported some of them earlier.
		expect.Equal(t, fmt.Sprint(events, " events are few"), events < 10, true)
	}
}

func TestRepeatsWaitTwiceAsLongAfterEachReportUpToADay(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	path := "/v1/approvals/" + askRefund(ws) + "/decisions"
	ws.Agent.Post(path, approveAll).Want(http.StatusForbidden)
	for reports, seconds := range map[int]int{4: 80, 5: 160, 15: 86400, 5000: 86400} {
		ws.Exec(`UPDATE refusals SET reports = $1, reported = repeats, report_at = NULL`, reports)
		ws.Agent.Post(path, approveAll).Want(http.StatusForbidden)
		expect.Equal(t, fmt.Sprint("due after ", reports, " reports"),
			ws.Exec(`SELECT FROM refusals WHERE round(extract(epoch FROM report_at - last_at)) = $1`, seconds), 1)
	}
}

func TestMadeUpApprovalsAreOneRefusal(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	foreign := askRefund(servertest.NewWorkspace(t, ws.Server))
	ws.Reviewer.Post("/v1/approvals/"+foreign+"/decisions", approveAll).Want(http.StatusNotFound)
	for range 30 {
		ws.Reviewer.Post("/v1/approvals/"+ids.Approval.New()+"/decisions", approveAll).Want(http.StatusNotFound)
	}
	_, refusals := refusalsInChain(ws, "")
	expect.Equal(t, "refusals", refusals, 31)
	expect.Equal(t, "distinct refusals", ws.Exec(`SELECT FROM refusals`), 1)
}

func TestATimelineFoldsAnEventForEachAttemptAsEarlierReleasesWrote(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	id := askRefund(ws)
	ws.Exec(`
		INSERT INTO event_outbox (workspace_id, type, occurred_at, actor, entrance, subject, details)
		SELECT workspace_id, 'approval.decision_refused', now(), 'billing', 'api', id, '{"code":"forbidden"}'
		FROM approvals, generate_series(1, 1500)`)
	ws.Approve(id)
	for range 2 {
		ws.Agent.Post("/v1/approvals/"+id+"/decisions", approveAll).Want(http.StatusForbidden)
	}
	first := timelineOf(ws, id, "limit=2")
	expect.Equal(t, "counts", column(first.Items(), "count"), " 1502")
	expect.Equal(t, "the next page", column(timelineOf(ws, id, "after="+field(first.Body, "next_after")).Items(), "type"), "approval.decided")
}

func TestRepeatingACallThatChangesNothingWritesNoEvent(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	decided, cancelled, revoked := "/v1/approvals/"+askRefund(ws), askRefund(ws), "/v1/approvals/"+askRefund(ws)
	hook := register(ws, newReceiver(t, http.StatusOK).URL, onlyCallbacks)
	addPager(ws, "ops")
	spare := ws.As(auth.Viewer, "vic")
	const policy = `rules: [{name: pair, effect: review, quorum: 2}]`
	ws.ApplyPolicy(policy)
	halfVoted := "/v1/approvals/" + askRefund(ws)

	for _, call := range []struct {
		as                 *servertest.Client
		method, path, body string
	}{
		{ws.Agent, http.MethodPost, "/v1/approvals", request("again", `{}`)},
		{ws.Reviewer, http.MethodPost, decided + "/decisions", approveAll},
		{ws.Agent, http.MethodPost, decided + "/claim", `{"holder": "worker"}`},
		{ws.Agent, http.MethodPost, decided + "/outcomes", `{"holder": "worker", "outcomes": [{"action": 0, "status": "failed"}]}`},
		{ws.Agent, http.MethodPost, "/v1/approvals/" + cancelled + "/cancel", ""},
		{ws.Reviewer, http.MethodPost, revoked + "/decisions", approveAll},
		{ws.Reviewer, http.MethodPost, revoked + "/revoke", ""},
		{ws.Reviewer, http.MethodPost, halfVoted + "/decisions", `{"decisions": [{"type": "approve"}], "version": 1}`},
		{ws.Reviewer, http.MethodPost, "/v1/rejections", `{"thread_id": "again"}`},
		{ws.Admin, http.MethodPost, "/v1/erasures", `{"approval_ids": ["` + cancelled + `"]}`},
		{ws.Admin, http.MethodPut, "/v1/policy", policy},
		{ws.Admin, http.MethodPost, "/v1/freezes", `{"everything": true}`},
		{ws.Admin, http.MethodPost, hook.path + "/enable", ""},
		{ws.Admin, http.MethodPatch, "/v1/channels/ops", `{"default": true}`},
		{ws.Admin, http.MethodPost, "/v1/channels/ops/test", ""},
		{ws.Admin, http.MethodPatch, "/v1/principals/vic", `{"groups": ["audit"]}`},
		{ws.Admin, http.MethodDelete, "/v1/keys/" + spare.KeyID, ""},
	} {
		var events [2]int64
		for i := range events {
			expect.Equal(t, call.path+" succeeds", call.as.Do(call.method, call.path, call.body).Status/100, 2)
			events[i] = ws.Exec(`SELECT FROM events UNION ALL SELECT FROM event_outbox`)
		}
		expect.Equal(t, "events after repeating "+call.path, events[1], events[0])
	}
}
