package approvals

import (
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const quietRefunds = `name: quiet, tools: [refund_order], effect: review, expires_in: 1h, on_timeout: allow`

// outwait moves all of an approval into the past, so that its deadline is now and its lifetime is as it was.
func outwait(ws *servertest.Workspace, approval *response) {
	ws.T.Helper()
	ws.Exec(`UPDATE approvals SET created_at = now() - (expires_at - created_at), expires_at = now() WHERE id = $1`, approval.ID())
}

func timelineOf(ws *servertest.Workspace, approval *response) *response {
	ws.T.Helper()
	return ws.Agent.Get(pathOf(approval) + "/events").Want(200)
}

func TestOnlyARuleLetsTheRequesterOrOwnerDecide(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: own, when: 'args.amount_cents < 100', effect: review, self_review: true`, "name: rest, effect: review")
	owned := ws.AsPrincipal(auth.Principal{Role: auth.Agent, Name: "helper", Owner: "dana"})
	for name, ask := range map[string]func(cents string) *response{
		"requester": func(cents string) *response { return ws.Ask(with(refundOf(cents), "/requested_for", `"dana"`)) },
		"owner":     func(cents string) *response { return owned.Post("/v1/approvals", refundOf(cents)).Want(201) },
	} {
		ws.Decide(ask("100").ID(), approve).WantProblem(403, "self_review")
		ws.Decide(ask(`"5"`).ID(), approve).WantProblem(403, "self_review") // The expression fails.
		decided := ws.Decide(ask("5").ID(), approve).Want(200)
		decided.WantJSON("status", `"decided"`)
		ws.Reviewer.Get(pathOf(decided)+"/events").WantJSON("items/0/details/rules/0/self_review", "true", "items/1/details/self_review", "true")

		editedOut := ws.Decide(ask("5").ID(), editTo(5000)).Want(200)
		editedOut.WantJSON("status", `"pending"`)
		voteOn(ws.As(auth.Reviewer, "second "+name), editedOut, 2, approve).Want(200).WantJSON("status", `"decided"`)
	}
	timelineOf(ws, ws.Decide(ws.Ask(refundOf("5")).ID(), approve).Want(200)).WantJSON("items/1/details/self_review", absent)
	for _, key := range []string{"/self_review", "/on_timeout"} {
		ws.TryAsk(with(refund, key, `"allow"`)).WantFaultAt(key)
	}
}

func TestWhoeverNoticesTheDeadlineFindsItAllowed(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, quietRefunds)
	for name, notice := range map[string]func(ws *servertest.Workspace, asked *response) string{
		"read": func(ws *servertest.Workspace, a *response) string { return ws.Read(a.ID()).Text("status") },
		"wait": func(ws *servertest.Workspace, a *response) string {
			return ws.Agent.Get(pathOf(a) + longWait).Text("status")
		},
		"reject": func(ws *servertest.Workspace, a *response) string {
			return ws.Decide(a.ID(), reject).Text("approval_status")
		},
		"list": func(ws *servertest.Workspace, a *response) string {
			return ws.Agent.Get("/v1/approvals?status=decided&thread_id=" + a.Text("thread_id")).Text("items/0/status")
		},
		"many": func(ws *servertest.Workspace, a *response) string {
			return together(8, func(int) *response { return ws.Agent.Get(pathOf(a)) })[0].Text("status")
		},
		"sweep": func(ws *servertest.Workspace, a *response) string {
			servertest.Eventually(ws.T, "the sweep", func() bool { return storedStatus(ws, a) != "pending" })
			return storedStatus(ws, a)
		},
	} {
		ws.Run(name, func(ws *servertest.Workspace) {
			asked := ws.Ask(validForAnHour(ownThread(refund)))
			outwait(ws, asked)
			if got := notice(ws, asked); got != "decided" {
				ws.T.Errorf("it is %q", got)
			}
			timelineOf(ws, asked).WantJSON("items/0/details/rules/0/on_timeout", `"allow"`, "items/1/type", `"approval.decided"`,
				"items/1/actor", `"rule:quiet"`, "items/1/entrance", `"policy"`, "items/1/details/on_timeout", `"allow"`)
			claimed := ws.Claim(asked.ID(), holder).Want(200)
			claimed.WantJSON("resume/i1", batch(approve), "decided_by", `["rule:quiet"]`, "reviews/0/decided_by", `["rule:quiet"]`)
			redeem(ws, claimed, 0).Want(200)
		})
	}
}

func TestAWaitEndsWithTheAllowanceAtTheDeadline(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: quiet, effect: review, expires_in: 1s, on_timeout: allow`)
	allowed := ws.Agent.Post("/v1/approvals"+longWait, refund).Want(201)
	allowed.WantJSON("status", `"decided"`, "resume/i1", batch(approve))
	if allowed.Time("closed_at").Before(allowed.Time("expires_at")) {
		t.Errorf("it closed early: %s", allowed.Body)
	}
}

func TestWhatTheDeadlineAllows(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const (
		quietTwo   = quietRefunds + ", quorum: 2"
		quietPages = `name: pages, effect: review, on_timeout: allow, expires_in: `
		expires    = ""
	)
	for name, c := range map[string]struct {
		rules   []string
		request string
		// ballot is dana's, if she votes.
		ballot []string
		want   string
	}{
		"the agent's shorter deadline": {[]string{quietRefunds}, with(refund, "/expires_in", "3599"), nil, expires},
		"the agent's longer deadline":  {[]string{quietRefunds}, with(refund, "/expires_in", "7200"), nil, "approve"},
		"no plain approval":            {[]string{quietRefunds}, allowingOnly(refund, `["edit","reject"]`), nil, expires},
		"a failed expression":          {[]string{quietRefunds + ", when: 'args.missing'"}, refund, nil, expires},
		"half a quorum":                {[]string{quietTwo}, refund, []string{approve}, "approve"},
		"edited":                       {[]string{quietTwo}, refund, []string{editTo(1)}, expires},
		"responded to":                 {[]string{quietTwo}, refund, []string{`{"type":"respond","message":"Done"}`}, expires},
		"rejected":                     {[]string{quietTwo}, refund, []string{reject}, "reject"},
		"beside a plain review":        {[]string{quietRefunds}, refundAndPage, nil, expires},
		"beside a shorter deadline":    {[]string{quietRefunds, quietPages + "1m"}, refundAndPage, nil, expires},
		"beside the same deadline":     {[]string{quietRefunds, quietPages + "1h"}, refundAndPage, nil, "approve approve"},
		"beside a denial":              {[]string{quietRefunds, "name: pages, effect: deny"}, refundAndPage, nil, "approve reject"},
		"beside a rejection":           {[]string{quietTwo}, refundAndPage, []string{approve, reject}, "approve reject"},
	} {
		ws.Run(name, func(ws *servertest.Workspace) {
			enact(ws, c.rules...)
			asked := ws.Ask(ownThread(c.request))
			if c.ballot != nil {
				voteOn(ws.Reviewer, asked, 1, c.ballot...).Want(200)
			}
			outwait(ws, asked)
			closed := ws.Read(asked.ID())
			if got := decisionTypesOf(closed); got != c.want || (closed.Text("status") == "expired") != (c.want == expires) {
				ws.T.Errorf("got %q, want %q: %s", got, c.want, closed.Body)
			}
		})
	}
}

func decisionTypesOf(approval *response) (types string) {
	for index, decision := range approval.At("decisions").Elements() {
		if index > 0 {
			types += " "
		}
		types += string(decision.Get("type").Text())
	}
	return types
}

func TestTheDeadlineAllowsNothingUnderAFreeze(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, quietRefunds)
	read, unread, later := ws.Ask(ownThread(refund)), ws.Ask(ownThread(refund)), ws.Ask(ownThread(refund))
	freeze := ws.Freeze(`{"tool":"refund_order"}`)
	outwait(ws, read)
	ws.Read(read.ID()).WantJSON("status", `"expired"`)
	outwait(ws, unread)
	ws.Thaw(freeze.ID())
	ws.Read(unread.ID()).WantJSON("status", `"expired"`)
	outwait(ws, later)
	ws.Read(later.ID()).WantJSON("status", `"decided"`)
}

func TestADeadlineThatPassedWhileNobodyCouldRejectExpires(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, quietRefunds)
	asked := ws.Ask(refund)
	ws.Exec(`UPDATE approvals SET created_at = created_at - interval '2h', expires_at = expires_at - interval '2h' WHERE id = $1`, asked.ID())
	ws.Read(asked.ID()).WantJSON("status", `"expired"`)
}
