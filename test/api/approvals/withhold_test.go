package approvals

import (
	"bytes"
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

const planted = "planted"

// plantedLookup has a thread of its own.
func plantedLookup() string {
	return ownThread(with(lookup, "/action_requests/0/result", quote(planted), "/action_requests/0/description", quote("It gave "+planted)))
}

// readsOf is every way in which an agent reads one of its approvals.
func (o *office) readsOf(asked *response) map[string]*response {
	o.t.Helper()
	thread := asked.Text("thread_id")
	reads := map[string]*response{}
	for name, path := range map[string]string{
		"get": pathOf(asked), "wait": pathOf(asked) + "?wait=1ms", "timeline": pathOf(asked) + "/events",
		"list": "/v1/approvals?thread_id=" + thread, "thread": "/v1/threads/" + thread, "current": "/v1/threads/" + thread + "/interrupts/i1",
	} {
		reads[name] = o.agent.Get(path).Want(200)
	}
	return reads
}

func (o *office) wantWithheld(replies map[string]*response) {
	o.t.Helper()
	for name, reply := range replies {
		if bytes.Contains(reply.Body, []byte(planted)) {
			o.t.Errorf("%s shows the agent the result: %s", name, reply.Body)
		}
	}
}

func TestNoReplyToAnAgentHoldsAResultThatAwaitsReview(t *testing.T) {
	o := newOffice(t)
	request := plantedLookup()
	asked := o.ask(request)
	o.wantWithheld(o.readsOf(asked))
	o.wantWithheld(map[string]*response{
		"the ask": asked, "a repeat": o.post(request).Want(200), "a repeat that waits": o.agent.Post("/v1/approvals?wait=1ms", request).Want(200),
		"a claim": o.claim(asked, holder).Want(409), "a report": o.report(asked, outcome(0, "succeeded")).Want(409),
		"the event log": o.agent.Get("/v1/events").Want(403), "the audit log": o.agent.Get("/v1/audit/export").Want(403),
		"a search": o.agent.Get("/v1/approvals?q=plant").Want(422),
	})
	for _, person := range []*client{o.reviewer, o.admin(), o.as(auth.Viewer, "vic")} {
		o.want(person.Get(pathOf(asked)), "action_requests/0/result", quote(planted), "action_requests/0/description", quote("It gave "+planted))
	}
	o.wantWithheld(map[string]*response{"cancelling": o.cancel(asked).Want(200)})
}

func TestAResultStaysWithheldHoweverItsReviewEnds(t *testing.T) {
	for _, state := range []string{"expired", "cancelled", "superseded", "revoked", "stale"} {
		t.Run(state, func(t *testing.T) {
			o := newOffice(t)
			asked := o.reach(state, plantedLookup())
			o.want(o.read(asked), "status", quote(state))
			o.wantWithheld(o.readsOf(asked))
			o.wantWithheld(map[string]*response{"a claim": o.claim(asked, holder)})
		})
	}
}

func TestAReplacementIsWithheldUntilItIsReleased(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: two, effect: review, quorum: 2`)
	fay, finn, replacement := o.member("fay"), o.member("finn"), replacing(quote("half "+planted))
	for name, end := range map[string]func(asked *response){
		"one vote": func(*response) {},
		"rejected": func(asked *response) { voteOn(finn, asked, 2, reject).Want(200) },
		"revoked":  func(asked *response) { o.revoke(voteOn(finn, asked, 2, approve).Want(200)).Want(200) },
		"stale":    func(asked *response) { o.passValidity(voteOn(finn, asked, 2, approve).Want(200)) },
	} {
		t.Log(name)
		asked := o.ask(validForAnHour(plantedLookup())) // It repeats the call, so it has earlier asks too.
		voteOn(fay, asked, 1, replacement).Want(200)
		end(asked)
		o.wantWithheld(o.readsOf(asked))
	}

	asked := o.ask(plantedLookup())
	voteOn(fay, asked, 1, replacement).Want(200)
	voteOn(finn, asked, 2, replacing(`"clean"`)).Want(200)
	voteOn(fay, asked, 3, approve).Want(200)
	o.wantWithheld(o.readsOf(asked))
	o.want(o.claim(asked, holder), "decisions/0/edited_result", `"clean"`, "reviews/0/decision/edited_result", `"clean"`)
}

func TestAResultWaitsForTheRestOfItsBatch(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: finance, when: 'kind == "task"', effect: review, reviewers: [finance]`)
	fay := o.member("fay", "finance")
	for decision, released := range map[string]string{approve: "action_requests/0/result", replacing(quote(planted)): "decisions/0/edited_result"} {
		asked := o.ask(with(plantedLookup(), "/action_requests/-", `{"name":"find_order","kind":"task","description":"Next"}`))
		o.decide(asked, decision, "null").Want(200)
		o.wantWithheld(o.readsOf(asked))
		o.want(o.read(asked), "action_requests/1/description", `"Next"`)
		voteOn(fay, asked, 1, "null", reject).Want(200)
		o.want(o.read(asked), released, quote(planted))
	}
}

func TestAFreezeWithholdsAnAcceptedResult(t *testing.T) {
	o := newOffice(t)
	for decision, released := range map[string]string{approve: "action_requests/0/result", replacing(quote(planted)): "decisions/0/edited_result"} {
		request := plantedLookup()
		kept, dropped := o.ask(plantedLookup()), o.ask(request)
		o.decide(kept, decision).Want(200)
		o.decide(dropped, decision).Want(200)
		freeze := o.freeze(`{"everything":true}`)
		o.wantWithheld(o.readsOf(kept))
		o.wantWithheld(map[string]*response{"a repeat": o.post(request).Want(200)})
		o.ask(changed(request)) // Now nobody can revoke it.
		o.wantWithheld(o.readsOf(dropped))
		o.thaw(freeze)
		o.wantWithheld(o.readsOf(dropped))
		o.want(o.read(kept), released, quote(planted))
	}
}

func TestARuleReleasesOrWithholdsAResultAtOnce(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: open, when: 'stage == "after"', effect: allow`)
	allowed := o.ask(plantedLookup())
	o.want(allowed, "action_requests/0/result", quote(planted))
	for _, rule := range []string{`name: shut, effect: deny`, `name: broken, when: 'args.missing == 1', effect: review`} {
		o.enact(rule)
		asked := o.ask(plantedLookup())
		o.wantWithheld(o.readsOf(asked))
		o.wantWithheld(map[string]*response{"the ask": asked})
	}
}
