package approvals

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

// These tests are of how grants are written in requests and replies. grant_test.go has what they do.

const sameRefundOrder = `calls of "refund_order" with the same arguments`

func yesWithGrant(terms string) string { return `{"reply":"yes","grant":` + terms + `}` }

func TestAnApprovalTellsOnlyItsReviewerWhatCanBeGranted(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	path := pathOf(ws.Ask(refund))
	ws.Reviewer.Get(path).WantJSON("reviews", "", "grants_not_offered", "",
		"grant_offers/0/action", "0", "grant_offers/0/same", quote(sameRefundOrder), "grant_offers/0/max_seconds", "86400")
	ws.Reviewer.Get("/v1/approvals").WantJSON("items/0/grant_offers/0/action", "0")
	for _, other := range []*client{ws.Agent, ws.As(auth.Viewer, "vic")} {
		other.Get(path).WantJSON("grant_offers", "", "grants_not_offered", "")
	}

	ws.ApplyPolicy(`rules:
  - {name: refunds, tools: [refund_order], effect: review}
  - {name: pages, tools: [page_oncall], effect: review, grants: 2h}`)
	mixed := ws.Reviewer.Get(pathOf(ws.Ask(ownThread(refundAndPage))))
	mixed.WantJSON("grant_offers/0/action", "1", "grant_offers/0/max_seconds", "7200", "grant_offers/0/similar", "", "grant_offers/1", "",
		"grants_not_offered/0/action", "0", "grants_not_offered/1", "")
	mixed.WantMention("grant_offers/0/why_not_similar", "argument")
	mixed.WantMention("grants_not_offered/0/reason", "grants: 8h")
}

func TestAGrantOnTheWire(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const sentence = `Allow "billing" to make ` + sameRefundOrder + `, in this thread, for 10m, up to 5 times.`
	asked := ws.Ask(refund)
	decided := ws.Reviewer.Post(pathOf(asked)+"/decisions", yesWithGrant(`{"seconds":600,"uses":5,"scope":null}`)).Want(200)
	id := decided.Text("grants/0/id")
	decided.WantEquivalent("grants", fmt.Sprintf(`[{"id":%q,"action":0,"by":"dana","sentence":%q}]`, id, sentence))
	decided.WantJSON("grant_offers", "", "grant_uses", "")
	ws.As(auth.Viewer, "vic").Get(pathOf(asked)).WantJSON("grants/0/id", quote(id))
	ws.Read(asked.ID()).WantJSON("grants", "")
	ws.Agent.Get("/v1/approvals").WantJSON("items/0/id", quote(asked.ID()), "items/0/grants", "")
	ws.Claim(asked.ID(), "worker").Want(200).WantJSON("grants", "")

	later := ws.Ask(refund)
	later.WantJSON("decided_by", `["rule:grant:`+id+`"]`)
	later.WantEquivalent("grant_uses", fmt.Sprintf(`[{"action":0,"grant_id":%q,"given_by":"dana"}]`, id))

	path := "/v1/grants/" + id
	read := ws.Reviewer.Get(path).Want(200)
	ws.Reviewer.Get("/v1/grants").WantEquivalent("items/0", fmt.Sprintf(`{"id":%q,"agent":"billing","given_by":"dana","approval_id":%q,`+
		`"tool":"refund_order","covers":"same","scope":"thread","thread_id":"t1","sentence":%q,"uses":5,"used":1,"status":"active",`+
		`"created_at":%s,"expires_at":%s}`, id, asked.ID(), sentence, read.At("created_at"), read.At("expires_at")))
	expect.Equal(t, "seconds", read.Time("expires_at").Sub(read.Time("created_at")).Round(time.Second), 10*time.Minute)

	ws.As(auth.Reviewer, "eve").Do("DELETE", path, "").Want(204)
	ended := ws.Reviewer.Get(path)
	ended.WantJSON("status", `"revoked"`, "ended_by", `"eve"`)
	ws.Admin.Do("DELETE", path, "").Want(204)
	ws.Reviewer.Get(path).WantSameAs(ended)

	ws.EraseOne(asked.ID())
	ws.Reviewer.Get(path).Want(200).WantJSON("sentence", "", "thread_id", "", "ended_at", string(ended.At("ended_at")))
}

func TestBadTermsOfAGrantDecideNothing(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	path := pathOf(ws.Ask(refund)) + "/decisions"
	faults := map[string]string{
		`true`: "", `"same"`: "", `[]`: "", `{"cover":"same"}`: "/cover",
		`{"covers":""}`: "/covers", `{"covers":"all"}`: "/covers", `{"scope":"workspace"}`: "/scope", `{"scope":1}`: "/scope",
		`{"seconds":0}`: "/seconds", `{"seconds":-1}`: "/seconds", `{"seconds":86401}`: "/seconds", `{"seconds":1.5}`: "/seconds",
		`{"seconds":"1h"}`: "/seconds", `{"seconds":1e30}`: "/seconds",
		`{"uses":0}`: "/uses", `{"uses":-1}`: "/uses", `{"uses":1000001}`: "/uses", `{"waiting":"yes"}`: "/waiting",
	}
	for terms, pointer := range faults {
		ws.Reviewer.Post(path, yesWithGrant(terms)).WantFaultAt("/grant" + pointer)
	}
	ws.Reviewer.Post(path, `{"reply":"no","grant":{}}`).WantFaultAt("/grant")
	ws.Reviewer.Post(path, yesWithGrant("null")).Want(200).WantJSON("decisions/0/type", `"approve"`, "grants", "")
	ws.Reviewer.Get("/v1/grants?status=all").WantJSON("items", "[]")
}

func TestListingGrants(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	give := func(agent *client) string {
		asked := agent.Post("/v1/approvals", ownThread(refund)).Want(201)
		return ws.Reviewer.Post(pathOf(asked)+"/decisions", yesWithGrant("{}")).Want(200).Text("grants/0/id")
	}
	first := give(ws.Agent)
	ended := give(ws.Agent)
	last := give(ws.As(auth.Agent, "support"))
	ws.Reviewer.Do("DELETE", "/v1/grants/"+ended, "").Want(204)

	for query, want := range map[string][]string{
		"": {last, first}, "status=active": {last, first}, "status=all": {last, ended, first},
		"agent=BILLING&status=all": {ended, first}, "agent=nobody": nil,
	} {
		var listed []string
		for cursor, more := "", true; more; more = cursor != "" {
			page := ws.Reviewer.Get("/v1/grants?limit=1&cursor=" + cursor + "&" + query).Want(200)
			for _, item := range page.Items() {
				listed = append(listed, string(item.Get("id").Text()))
			}
			cursor = page.Text("next_cursor")
		}
		if !slices.Equal(listed, want) {
			t.Errorf("%q lists %v, want %v", query, listed, want)
		}
	}
	ofApprovals := ws.Reviewer.Get("/v1/approvals?limit=1").Text("next_cursor")
	for _, query := range []string{"status=ended", "limit=0", "cursor=x", "cursor=" + ofApprovals, "agents=billing", "agent=%00"} {
		ws.Reviewer.Get("/v1/grants?"+query).WantProblem(422, "invalid_parameter")
	}

	elsewhere := servertest.NewWorkspace(t, ws.Server).Admin
	elsewhere.Get("/v1/grants?status=all").WantJSON("items", "[]")
	for _, method := range []string{"GET", "DELETE"} {
		elsewhere.Do(method, "/v1/grants/"+first, "").WantProblem(404, "not_found")
		for _, id := range []string{"grt_01jfx3q0z8m4v6k2t9c7d5b1ne", "x", "%00", "%ff"} {
			ws.Admin.Do(method, "/v1/grants/"+id, "").WantProblem(404, "not_found")
		}
	}
	ws.Reviewer.Get("/v1/grants/"+first).WantJSON("status", `"active"`)
}
