package server_test

import (
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/test/kit/servertest"
)

const approveAll = `{"decisions": [{"type": "approve"}]}`

func (o *office) timeline(id, query string) *servertest.Response {
	return o.admin.Get("/v1/approvals/" + id + "/events?" + query)
}

// refusalsInChain has the counts reported now, and returns how many events there are and how many refusals they record.
func (o *office) refusalsInChain(subject string) (events, refusals int) {
	o.t.Helper()
	o.exec(`UPDATE refusals SET report_at = now() WHERE report_at IS NOT NULL`)
	servertest.Eventually(o.t, "the counts", func() bool { return o.exec(`SELECT FROM refusals WHERE report_at IS NOT NULL`) == 0 })
	o.settle()
	for _, event := range items(o.admin.Get("/v1/events?limit=200")) {
		if field(event, "type") != "approval.decision_refused" || field(event, "subject") != subject {
			continue
		}
		events++
		if repeats := field(event, "details/repeats"); repeats != "" {
			refusals += must(strconv.Atoi(repeats))(o.t)
		} else {
			refusals++
		}
	}
	return events, refusals
}

func TestRepeatedRefusalsAreCountedExactlyAcrossReplicasAndRestarts(t *testing.T) {
	o := newOffice(t)
	other, id := o.on(o.Replica()), o.ask()
	var floods sync.WaitGroup
	for n := range 12 {
		floods.Go(func() {
			for range 25 {
				[]*office{o, other}[n%2].agent.Post("/v1/approvals/"+id+"/decisions", approveAll).Want(http.StatusForbidden)
			}
		})
	}
	floods.Wait()
	o.Stop()
	other.Stop()
	o = o.on(o.Replica())
	o.agent.Post("/v1/approvals/"+id+"/decisions", approveAll).Want(http.StatusForbidden)
	o.As(auth.Viewer, "vic").Post("/v1/approvals/"+id+"/decisions", approveAll).Want(http.StatusForbidden)
	o.approve(id)

	for _, when := range []string{"before", "after"} {
		timeline := items(o.timeline(id, ""))
		same(t, "actors "+when+" the report", column(timeline, "actor"), "billing billing vic dana")
		same(t, "counts "+when+" the report", column(timeline, "count"), " 301 1 ")
		events, refusals := o.refusalsInChain(id)
		same(t, "refusals in the chain", refusals, 302)
		// A slow machine may have reported some of them earlier.
		same(t, fmt.Sprint(events, " events are few"), events < 10, true)
	}
}

func TestRepeatsWaitTwiceAsLongAfterEachReportUpToADay(t *testing.T) {
	o := newOffice(t)
	path := "/v1/approvals/" + o.ask() + "/decisions"
	o.agent.Post(path, approveAll).Want(http.StatusForbidden)
	for reports, seconds := range map[int]int{4: 80, 5: 160, 15: 86400, 5000: 86400} {
		o.exec(`UPDATE refusals SET reports = $1, reported = repeats, report_at = NULL`, reports)
		o.agent.Post(path, approveAll).Want(http.StatusForbidden)
		same(t, fmt.Sprint("due after ", reports, " reports"),
			o.exec(`SELECT FROM refusals WHERE round(extract(epoch FROM report_at - last_at)) = $1`, seconds), 1)
	}
}

func TestMadeUpApprovalsAreOneRefusal(t *testing.T) {
	o := newOffice(t)
	foreign := officeOn(t, o.Server, "elsewhere").ask()
	o.reviewer.Post("/v1/approvals/"+foreign+"/decisions", approveAll).Want(http.StatusNotFound)
	for range 30 {
		o.reviewer.Post("/v1/approvals/"+ids.Approval.New()+"/decisions", approveAll).Want(http.StatusNotFound)
	}
	_, refusals := o.refusalsInChain("")
	same(t, "refusals", refusals, 31)
	same(t, "distinct refusals", o.exec(`SELECT FROM refusals`), 1)
}

func TestATimelineFoldsAnEventForEachAttemptAsEarlierReleasesWrote(t *testing.T) {
	o := newOffice(t)
	id := o.ask()
	o.exec(`
		INSERT INTO event_outbox (workspace_id, type, occurred_at, actor, entrance, subject, details)
		SELECT workspace_id, 'approval.decision_refused', now(), 'billing', 'api', id, '{"code":"forbidden"}'
		FROM approvals, generate_series(1, 1500)`)
	o.approve(id)
	for range 2 {
		o.agent.Post("/v1/approvals/"+id+"/decisions", approveAll).Want(http.StatusForbidden)
	}
	first := o.timeline(id, "limit=2")
	same(t, "counts", column(items(first), "count"), " 1502")
	same(t, "the next page", column(items(o.timeline(id, "after="+field(first.Body, "next_after"))), "type"), "approval.decided")
}

func TestRepeatingACallThatChangesNothingWritesNoEvent(t *testing.T) {
	o := newOffice(t)
	decided, cancelled, revoked := "/v1/approvals/"+o.ask(), o.ask(), "/v1/approvals/"+o.ask()
	hook := o.register(newReceiver(t, http.StatusOK).URL, onlyCallbacks)
	o.addPager("ops")
	spare := o.As(auth.Viewer, "vic")
	const policy = `rules: [{name: pair, effect: review, quorum: 2}]`
	o.admin.Do(http.MethodPut, "/v1/policy", policy).Want(http.StatusOK)
	halfVoted := "/v1/approvals/" + o.ask()

	for _, call := range []struct {
		as                 *servertest.Client
		method, path, body string
	}{
		{o.agent, http.MethodPost, "/v1/approvals", request("again", `{}`)},
		{o.reviewer, http.MethodPost, decided + "/decisions", approveAll},
		{o.agent, http.MethodPost, decided + "/claim", `{"holder": "worker"}`},
		{o.agent, http.MethodPost, decided + "/outcomes", `{"holder": "worker", "outcomes": [{"action": 0, "status": "failed"}]}`},
		{o.agent, http.MethodPost, "/v1/approvals/" + cancelled + "/cancel", ""},
		{o.reviewer, http.MethodPost, revoked + "/decisions", approveAll},
		{o.reviewer, http.MethodPost, revoked + "/revoke", ""},
		{o.reviewer, http.MethodPost, halfVoted + "/decisions", `{"decisions": [{"type": "approve"}], "version": 1}`},
		{o.reviewer, http.MethodPost, "/v1/rejections", `{"thread_id": "again"}`},
		{o.admin, http.MethodPost, "/v1/erasures", `{"approval_ids": ["` + cancelled + `"]}`},
		{o.admin, http.MethodPut, "/v1/policy", policy},
		{o.admin, http.MethodPost, "/v1/freezes", `{"everything": true}`},
		{o.admin, http.MethodPost, hook.path + "/enable", ""},
		{o.admin, http.MethodPatch, "/v1/channels/ops", `{"default": true}`},
		{o.admin, http.MethodPost, "/v1/channels/ops/test", ""},
		{o.admin, http.MethodPatch, "/v1/principals/vic", `{"groups": ["audit"]}`},
		{o.admin, http.MethodDelete, "/v1/keys/" + spare.KeyID, ""},
	} {
		var events [2]int64
		for i := range events {
			same(t, call.path+" succeeds", call.as.Do(call.method, call.path, call.body).Status/100, 2)
			events[i] = o.exec(`SELECT FROM events UNION ALL SELECT FROM event_outbox`)
		}
		same(t, "events after repeating "+call.path, events[1], events[0])
	}
}
