package approvals

import (
	"bytes"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const planted = "planted"

// plantedLookup has a thread of its own.
func plantedLookup() string {
	return ownThread(with(lookup, "/action_requests/0/result", quote(planted), "/action_requests/0/description", quote("It gave "+planted)))
}

// readsOf is every way in which an agent reads one of its approvals.
func readsOf(ws *servertest.Workspace, asked *response) map[string]*response {
	ws.T.Helper()
	thread := asked.Text("thread_id")
	reads := map[string]*response{}
	for name, path := range map[string]string{
		"get": pathOf(asked), "wait": pathOf(asked) + "?wait=1ms", "timeline": pathOf(asked) + "/events",
		"list": "/v1/approvals?thread_id=" + thread, "thread": "/v1/threads/" + thread, "current": "/v1/threads/" + thread + "/interrupts/i1",
	} {
		reads[name] = ws.Agent.Get(path).Want(200)
	}
	return reads
}

func wantWithheld(ws *servertest.Workspace, replies map[string]*response) {
	ws.T.Helper()
	for name, reply := range replies {
		if bytes.Contains(reply.Body, []byte(planted)) {
			ws.T.Errorf("%s shows the agent the result: %s", name, reply.Body)
		}
	}
}

func TestNoReplyToAnAgentHoldsAResultThatAwaitsReview(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	request := plantedLookup()
	asked := ws.Ask(request)
	wantWithheld(ws, readsOf(ws, asked))
	wantWithheld(ws, map[string]*response{
		"the ask": asked, "a repeat": ws.TryAsk(request).Want(200), "a repeat that waits": ws.Agent.Post("/v1/approvals?wait=1ms", request).Want(200),
		"a claim": ws.Claim(asked.ID(), holder).Want(409), "a report": reportOutcomes(ws, asked, outcome(0, "succeeded")).Want(409),
		"the event log": ws.Agent.Get("/v1/events").Want(403), "the audit log": ws.Agent.Get("/v1/audit/export").Want(403),
		"a search": ws.Agent.Get("/v1/approvals?q=plant").Want(422),
	})
	for _, person := range []*client{ws.Reviewer, ws.Admin, ws.As(auth.Viewer, "vic")} {
		person.Get(pathOf(asked)).WantJSON("action_requests/0/result", quote(planted), "action_requests/0/description", quote("It gave "+planted))
	}
	wantWithheld(ws, map[string]*response{"cancelling": ws.Cancel(asked.ID()).Want(200)})
}

func TestAResultStaysWithheldHoweverItsReviewEnds(t *testing.T) {
	for _, state := range []string{"expired", "cancelled", "superseded", "revoked", "stale"} {
		t.Run(state, func(t *testing.T) {
			ws := servertest.SharedWorkspace(t)
			asked := reach(ws, state, plantedLookup())
			ws.Read(asked.ID()).WantJSON("status", quote(state))
			wantWithheld(ws, readsOf(ws, asked))
			wantWithheld(ws, map[string]*response{"a claim": ws.Claim(asked.ID(), holder)})
		})
	}
}

func TestAReplacementIsWithheldUntilItIsReleased(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: two, effect: review, quorum: 2`)
	fay, finn, replacement := ws.As(auth.Reviewer, "fay"), ws.As(auth.Reviewer, "finn"), replacing(quote("half "+planted))
	for name, end := range map[string]func(asked *response){
		"one vote": func(*response) {},
		"rejected": func(asked *response) { voteOn(finn, asked, 2, reject).Want(200) },
		"revoked":  func(asked *response) { ws.Revoke(voteOn(finn, asked, 2, approve).Want(200).ID()).Want(200) },
		"stale":    func(asked *response) { ws.PassValidity(voteOn(finn, asked, 2, approve).Want(200).ID()) },
	} {
		t.Log(name)
		asked := ws.Ask(validForAnHour(plantedLookup())) // It repeats the call, so it has earlier asks too.
		voteOn(fay, asked, 1, replacement).Want(200)
		end(asked)
		wantWithheld(ws, readsOf(ws, asked))
	}

	asked := ws.Ask(plantedLookup())
	voteOn(fay, asked, 1, replacement).Want(200)
	voteOn(finn, asked, 2, replacing(`"clean"`)).Want(200)
	voteOn(fay, asked, 3, approve).Want(200)
	wantWithheld(ws, readsOf(ws, asked))
	ws.Claim(asked.ID(), holder).WantJSON("decisions/0/edited_result", `"clean"`, "reviews/0/decision/edited_result", `"clean"`)
}

func TestAResultWaitsForTheRestOfItsBatch(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: finance, when: 'kind == "task"', effect: review, reviewers: [finance]`)
	fay := ws.As(auth.Reviewer, "fay", "finance")
	for decision, released := range map[string]string{approve: "action_requests/0/result", replacing(quote(planted)): "decisions/0/edited_result"} {
		asked := ws.Ask(with(plantedLookup(), "/action_requests/-", `{"name":"find_order","kind":"task","description":"Next"}`))
		ws.Decide(asked.ID(), decision, "null").Want(200)
		wantWithheld(ws, readsOf(ws, asked))
		ws.Read(asked.ID()).WantJSON("action_requests/1/description", `"Next"`)
		voteOn(fay, asked, 1, "null", reject).Want(200)
		ws.Read(asked.ID()).WantJSON(released, quote(planted))
	}
}

func TestAFreezeWithholdsAnAcceptedResult(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for decision, released := range map[string]string{approve: "action_requests/0/result", replacing(quote(planted)): "decisions/0/edited_result"} {
		request := plantedLookup()
		kept, dropped := ws.Ask(plantedLookup()), ws.Ask(request)
		ws.Decide(kept.ID(), decision).Want(200)
		ws.Decide(dropped.ID(), decision).Want(200)
		freeze := ws.Freeze(`{"everything":true}`)
		wantWithheld(ws, readsOf(ws, kept))
		wantWithheld(ws, map[string]*response{"a repeat": ws.TryAsk(request).Want(200)})
		ws.Ask(changed(request)) // Now nobody can revoke it.
		wantWithheld(ws, readsOf(ws, dropped))
		ws.Thaw(freeze.ID())
		wantWithheld(ws, readsOf(ws, dropped))
		ws.Read(kept.ID()).WantJSON(released, quote(planted))
	}
}

func TestARuleReleasesOrWithholdsAResultAtOnce(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: open, when: 'stage == "after"', effect: allow`)
	allowed := ws.Ask(plantedLookup())
	allowed.WantJSON("action_requests/0/result", quote(planted))
	for _, rule := range []string{`name: shut, effect: deny`, `name: broken, when: 'args.missing == 1', effect: review`} {
		enact(ws, rule)
		asked := ws.Ask(plantedLookup())
		wantWithheld(ws, readsOf(ws, asked))
		wantWithheld(ws, map[string]*response{"the ask": asked})
	}
}
