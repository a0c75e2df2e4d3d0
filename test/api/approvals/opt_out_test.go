package approvals

import (
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const quietRefunds = `name: quiet, tools: [refund_order], effect: review, expires_in: 1h, on_timeout: allow`

// outwait moves all of an approval into the past, so that its deadline is now and its lifetime is as it was.
func (o *office) outwait(approval *response) {
	o.t.Helper()
	o.exec(`UPDATE approvals SET created_at = now() - (expires_at - created_at), expires_at = now() WHERE id = $1`, approval.Text("id"))
}

func (o *office) timelineOf(approval *response) *response {
	o.t.Helper()
	return o.agent.Get(pathOf(approval) + "/events").Want(200)
}

func TestOnlyARuleLetsTheRequesterOrOwnerDecide(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: own, when: 'args.amount_cents < 100', effect: review, self_review: true`, "name: rest, effect: review")
	owned := o.asPrincipal(auth.Principal{Role: auth.Agent, Name: "helper", Owner: "dana"})
	for name, ask := range map[string]func(cents string) *response{
		"requester": func(cents string) *response { return o.ask(with(refundOf(cents), "/requested_for", `"dana"`)) },
		"owner":     func(cents string) *response { return owned.Post("/v1/approvals", refundOf(cents)).Want(201) },
	} {
		o.wantProblem(o.decide(ask("100"), approve), 403, "self_review")
		o.wantProblem(o.decide(ask(`"5"`), approve), 403, "self_review") // The expression fails.
		decided := o.decide(ask("5"), approve).Want(200)
		o.want(decided, "status", `"decided"`)
		o.want(o.reviewer.Get(pathOf(decided)+"/events"), "items/0/details/rules/0/self_review", "true", "items/1/details/self_review", "true")

		editedOut := o.decide(ask("5"), editTo(5000)).Want(200)
		o.want(editedOut, "status", `"pending"`)
		o.want(voteOn(o.member("second "+name), editedOut, 2, approve).Want(200), "status", `"decided"`)
	}
	o.want(o.timelineOf(o.decide(o.ask(refundOf("5")), approve).Want(200)), "items/1/details/self_review", absent)
	for _, key := range []string{"/self_review", "/on_timeout"} {
		o.wantFaultAt(o.post(with(refund, key, `"allow"`)), key)
	}
}

func TestWhoeverNoticesTheDeadlineFindsItAllowed(t *testing.T) {
	o := newOffice(t)
	o.enact(quietRefunds)
	for name, notice := range map[string]func(o *office, asked *response) string{
		"read":   func(o *office, a *response) string { return o.read(a).Text("status") },
		"wait":   func(o *office, a *response) string { return o.agent.Get(pathOf(a) + longWait).Text("status") },
		"reject": func(o *office, a *response) string { return o.decide(a, reject).Text("approval_status") },
		"list": func(o *office, a *response) string {
			return o.agent.Get("/v1/approvals?status=decided&thread_id=" + a.Text("thread_id")).Text("items/0/status")
		},
		"many": func(o *office, a *response) string {
			return together(8, func(int) *response { return o.agent.Get(pathOf(a)) })[0].Text("status")
		},
		"sweep": func(o *office, a *response) string {
			servertest.Eventually(o.t, "the sweep", func() bool { return o.storedStatus(a) != "pending" })
			return o.storedStatus(a)
		},
	} {
		o.run(name, func(o *office) {
			asked := o.ask(validForAnHour(ownThread(refund)))
			o.outwait(asked)
			if got := notice(o, asked); got != "decided" {
				o.t.Errorf("it is %q", got)
			}
			o.want(o.timelineOf(asked), "items/0/details/rules/0/on_timeout", `"allow"`, "items/1/type", `"approval.decided"`,
				"items/1/actor", `"rule:quiet"`, "items/1/entrance", `"policy"`, "items/1/details/on_timeout", `"allow"`)
			claimed := o.claim(asked, holder).Want(200)
			o.want(claimed, "resume/i1", batch(approve), "decided_by", `["rule:quiet"]`, "reviews/0/decided_by", `["rule:quiet"]`)
			o.redeem(claimed, 0).Want(200)
		})
	}
}

func TestAWaitEndsWithTheAllowanceAtTheDeadline(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: quiet, effect: review, expires_in: 1s, on_timeout: allow`)
	allowed := o.agent.Post("/v1/approvals"+longWait, refund).Want(201)
	o.want(allowed, "status", `"decided"`, "resume/i1", batch(approve))
	if o.timeAt(allowed, "closed_at").Before(o.timeAt(allowed, "expires_at")) {
		t.Errorf("it closed early: %s", allowed.Body)
	}
}

func TestWhatTheDeadlineAllows(t *testing.T) {
	o := newOffice(t)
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
		o.run(name, func(o *office) {
			o.enact(c.rules...)
			asked := o.ask(ownThread(c.request))
			if c.ballot != nil {
				voteOn(o.reviewer, asked, 1, c.ballot...).Want(200)
			}
			o.outwait(asked)
			closed := o.read(asked)
			if got := decisionTypesOf(closed); got != c.want || (closed.Text("status") == "expired") != (c.want == expires) {
				o.t.Errorf("got %q, want %q: %s", got, c.want, closed.Body)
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
	o := newOffice(t)
	o.enact(quietRefunds)
	read, unread, later := o.ask(ownThread(refund)), o.ask(ownThread(refund)), o.ask(ownThread(refund))
	freeze := o.freeze(`{"tool":"refund_order"}`)
	o.outwait(read)
	o.want(o.read(read), "status", `"expired"`)
	o.outwait(unread)
	o.thaw(freeze)
	o.want(o.read(unread), "status", `"expired"`)
	o.outwait(later)
	o.want(o.read(later), "status", `"decided"`)
}

func TestADeadlineThatPassedWhileNobodyCouldRejectExpires(t *testing.T) {
	o := newOffice(t)
	o.enact(quietRefunds)
	asked := o.ask(refund)
	o.exec(`UPDATE approvals SET created_at = created_at - interval '2h', expires_at = expires_at - interval '2h' WHERE id = $1`, asked.Text("id"))
	o.want(o.read(asked), "status", `"expired"`)
}
