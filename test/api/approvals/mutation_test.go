//go:build e2e

package approvals

import (
	"net/url"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

func TestNoMutatedRequestYieldsA500(t *testing.T) {
	ws, m := servertest.SharedWorkspace(t), newMutator()
	seeds := []string{
		with(refundAndPage, "/labels", `{"team":"pay"}`, "/metadata", `{"run":1}`, "/context", `"Late"`, "/requested_for", `"sam"`,
			"/expires_in", "600", "/dialect", `"langchain"`, "/callback_url", `""`, "/action_requests/0/tool_call_id", `"call_1"`),
		interrupting(dualValue()),
		interrupting(`{"question":"Ship it?"}`),
		perCall(pydanticSchema),
	}
	accepted := 0
	for range 800 {
		request := m.mutate(ownThread(m.pick(seeds...)))
		if asked := ws.TryAsk(request); survives(ws, asked, request) {
			// What was accepted must also be usable, its schema included.
			accepted++
			decisions := []string{edit(`{"amount_cents":1,"to":{"email":"a@b"}}`), approve}
			actions, _ := childrenOf(asked.At("action_requests"))
			survives(ws, ws.Decide(asked.ID(), decisions[:len(actions)]...), request)
			survives(ws, ws.Cancel(asked.ID()), request)
		}
	}
	if listed := len(listedIDs(ws, ws.Reviewer, "")); accepted < 50 || listed == 0 {
		t.Errorf("only %d were accepted and %d listed, so the mutations reach too little", accepted, listed)
	}
}

func TestNoMutatedPauseYieldsA500OrChangesItsDialect(t *testing.T) {
	ws, m := servertest.SharedWorkspace(t), newMutator()
	seeds := []string{
		lookup, breakpoint, with(shipIt, "/options", `["a",1]`, "/response_schema", `{"type":"string"}`, "/approve_value", "true", "/reject_value", "false"),
		interrupting(with(`{"type":"dynamic_form","question":"Where to?"}`, "/form_schema", deliveryForm())),
	}
	for _, name := range []string{langCrewBefore, langCrewAfter, agentInbox, pydanticAI, openAIPython, openAIJS, vercelAI} {
		seeds = append(seeds, requestFor(pauseIn(t, name)))
	}
	accepted := 0
	for range 600 {
		seed := m.pick(seeds...)
		request := m.mutate(ownThread(seed))
		asked := ws.TryAsk(request)
		if !survives(ws, asked, request) {
			continue
		}
		accepted++
		if marker := at(seed, "interrupt/value/type"); marker != absent && asked.Text("dialect") == "question" &&
			at(request, "interrupt/value/type") == marker && at(request, "interrupt/value/question") == at(seed, "interrupt/value/question") {
			t.Errorf("%s became a question", request)
		}
		reply := m.pick(`"yes"`, `"no"`, `{"approved":true,"modified_args":{"a":1}}`, `{"approved":true,"modified_result":0}`, `{"city":"Graz"}`)
		survives(ws, replyTo(ws, asked, reply), request)
		survives(ws, ws.Cancel(asked.ID()), request)
		survives(ws, ws.Claim(asked.ID(), holder), request)
	}
	if accepted < 100 {
		t.Errorf("only %d were accepted, so the mutations reach too little", accepted)
	}
}

func TestNoMutatedPromptisePostYieldsA500(t *testing.T) {
	ws, m := servertest.SharedWorkspace(t), newMutator()
	for range 150 {
		handler := newPromptiseHandler(ws)
		if body := m.mutate(handler.body); survives(ws, handler.call("POST", promptisePath, body), body) {
			survives(ws, handler.poll(), body)
		}
	}
}

func TestNoMutatedAnswerToAPauseYieldsA500(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: masked, effect: review, redact: [/order_id, /plan]`)
	for request, answers := range map[string][]string{
		lookup:     {batch(replacing(`{"rows":[1]}`)), `{"reply":{"approved":true,"modified_result":[1]}}`, `{"reply":{"approved":false,"reason":"No"}}`},
		breakpoint: {batch(going(edit(`{"plan":["a"]}`), "act")), `{"reply":{"approved":true,"modified_args":{"plan":"b"}}}`},
		with(shipIt, "/options", `[{"a":1}]`, "/response_schema", `{"type":"object"}`): {batch(answering(`{"a":1}`)), `{"reply":{"a":1}}`},
	} {
		m, asked := newMutator(), ws.Ask(ownThread(request))
		for range 80 {
			if body := m.mutate(m.pick(answers...)); survives(ws, ws.Reviewer.Post(pathOf(asked)+"/decisions", body), body) {
				survives(ws, ws.Claim(asked.ID(), holder), body)
				asked = ws.Ask(ownThread(request))
			}
		}
	}
}

func TestNoMutatedAnswerYieldsA500(t *testing.T) {
	ws, m := servertest.SharedWorkspace(t), newMutator()
	seeds := map[string]string{
		"/decisions": with(batch(`{"type":"edit","edited_action":`+editedRefund+`}`, `{"type":"reject","message":"No"}`), "/version", "1"),
		"/cancel":    `{"reason":"Late"}`,
	}
	asked := ws.Ask(refundAndPage)
	for range 300 {
		suffix := m.pick("/decisions", "/decisions", "/decisions", "/decisions", "/cancel")
		body := m.mutate(seeds[suffix])
		if survives(ws, ws.Reviewer.Post(pathOf(asked)+suffix, body), body) {
			claim := m.mutate(`{"holder":"worker"}`)
			survives(ws, ws.Agent.Post(pathOf(asked)+"/claim", claim), claim)
			asked = ws.Ask(ownThread(refundAndPage))
		}
	}
}

func TestNoOddQueryYieldsA500(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	askMany(ws, 2, refund)
	cursor := ws.Agent.Get("/v1/approvals?limit=1").Text("next_cursor")
	for _, name := range strings.Fields("status thread_id agent tool label created_after created_before order limit cursor") {
		for _, value := range []string{
			"\x00", "\xff", " ", ",", ":", "?", "$1", `'"\`, "{a,b}:", "-1", "99999999999999999999", nameOf(5000) + ":",
			"0000-01-01", "9999-12-31T23:59:59.999999999-23:59", "0000-01-01T00:00:00+23:59", cursor[1:], "OTk5" + cursor,
		} {
			query := name + "=" + url.QueryEscape(value)
			survives(ws, ws.Reviewer.Get("/v1/approvals?"+query), query)
		}
	}
}

func TestNoOddPolicyOrParameterYieldsA500(t *testing.T) {
	ws, m := servertest.SharedWorkspace(t), newMutator()
	admin, valid := ws.Admin, rulesOf(smallRefunds)
	reach(ws, "decided", refund)
	for _, value := range []string{"\x00", "\xff", "", "-1", "0", "1.5", "2147483648", "9223372036854775807", "99999999999999999999", "0000-01-01"} {
		value = url.QueryEscape(value)
		survives(ws, admin.Get(policyPath+"?version="+value), value)
		survives(ws, admin.Do("PUT", policyPath+"?if_version="+value, valid), value)
		survives(ws, admin.Post(policyPath+"/test?limit="+value, valid), value)
		survives(ws, admin.Post(policyPath+"/test?created_after="+value, valid), value)
	}
	admin.Do("PUT", policyPath+"?if_version=-1", valid).WantProblem(422, "invalid_parameter")
	admin.Do("PUT", policyPath, valid+"#"+strings.Repeat("x", 1<<20)).WantProblem(422, "invalid_body")

	const seed = `{"repeats":{"max_rejections":1,"within":"1h"},"rules":[` +
		`{"name":"no","agents":["bill*"],"when":"args.amount_cents == 1","effect":"deny","reason":"No"},` +
		`{"name":"two","tools":["refund_*"],"effect":"review","reviewers":["finance"],"quorum":2,"allowed_decisions":["approve","reject"],` +
		`"expires_in":"4h","redact":["/order_id"],"self_review":true,"on_timeout":"allow"}]}`
	try := func(document string) {
		if survives(ws, admin.Do("PUT", policyPath, document), document) {
			survives(ws, admin.Post(policyPath+"/test?limit=3", document), document)
			survives(ws, ws.TryAsk(refundOf("1")), document)
			survives(ws, ws.TryAsk(refundOf("2")), document)
			survives(ws, ws.Reviewer.Get("/v1/approvals?order=desc&limit=2"), document)
		}
	}
	for _, pointer := range pointersInto(seed) {
		for _, value := range []string{`"a\u0000"`, `"/\ud800"`, "2147483648", "1e400", `"9999999999h"`} {
			try(with(seed, pointer, value))
		}
	}
	for range 150 {
		try(m.mutate(seed))
	}
}
