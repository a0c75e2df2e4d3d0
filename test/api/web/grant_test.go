package web_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const goTest = `{"command":"go test ./api"}`

func askInThread(ws *servertest.Workspace, thread, interrupt string, calls ...servertest.Call) string {
	ws.T.Helper()
	return ws.Ask(servertest.Request{ThreadID: thread, InterruptID: interrupt, Calls: calls}.JSON()).ID()
}

func shell(args string) servertest.Call { return servertest.Call{Tool: "shell", Args: args} }

// askToGrant approves one action with the box ticked. The terms are named as the form's fields are.
func (r reader) askToGrant(id string, terms ...string) screen {
	r.T.Helper()
	return r.post("/approvals/"+id, slices.Concat(terms, []string{"version", "1", "a0-type", "approve", "grant", "yes"})...)
}

// grant also confirms.
func (r reader) grant(id string, terms ...string) screen {
	r.T.Helper()
	return r.askToGrant(id, append(terms, "step", "confirm")...).want(200, "What you granted")
}

func TestAGrantIsShownWholeBeforeItIsGivenAndAfter(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	dana := signInReviewer(ws, "dana")
	id := askInThread(ws, "build", "1", shell(goTest))
	dana.get("/approvals/"+id).want(200, "Stop asking me for this", `Calls of "shell" with the same arguments`, `that run "go test"`, "24 hours")

	check := dana.askToGrant(id, "grant-covers", "similar", "grant-scope", "agent", "grant-seconds", "14400", "grant-uses", " 5 ").
		want(200, "Check the grant", "go test ./api", `Allow "billing" to make calls of "shell" that run "go test"`, "in any thread, for 4h, up to 5 times.", "still need a person")
	sentence := check.find(`class="grant-sentence"><bdi>([^<]+)`)
	ws.Read(id).WantJSON("status", `"pending"`)
	dana.get("/grants").want(200, "No grant is active")

	back := adminPress(dana, check, "Go back", "step", "back").want(200)
	for _, kept := range []string{`name="grant" value="yes" checked`, `"similar" checked`, `"agent" selected`, `"14400" selected`, `name="grant-uses" value="5"`} {
		back.find("(" + kept + ")")
	}
	done := adminPress(dana, check, "Confirm and grant", "step", "confirm").want(200, "Approved by dana.", "What you granted with shell", sentence, "Active", "0 of 5 times")
	adminPress(dana, check, "Confirm and grant", "step", "confirm").want(409, "You had already decided this", "What was granted with this", sentence)
	ws.Read(ws.AskFor("shell", `{"command":"go test ./web"}`)).WantJSON("status", `"decided"`)

	adminPress(dana, done, "End").want(200, "The grant has ended", "No grant is active")
	ws.Read(ws.AskFor("shell", goTest)).WantJSON("status", `"pending"`)
	dana.get("/approvals/"+id).want(200, sentence, "dana ended it.", "1 of 5 times").wantNo("/end")
}

func TestOnlyATickedBoxWithAnApprovalGivesAGrant(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	dana := signInReviewer(ws, "dana")
	send := func(fields ...string) screen {
		return dana.post("/approvals/"+ws.AskFor("shell", goTest), append(fields, "version", "1", "grant-covers", "similar", "grant-uses", "lots")...)
	}
	send("a0-type", "approve").want(200, "Approved by dana.")
	send("a0-type", "reject", "grant", "yes").want(200, "Rejected by dana.")
	edit := send("a0-type", "edit", "a0-edit-0", "go vet", "grant", "yes").want(200, "Check your changes", "No grant is given")
	adminPress(dana, edit, "Confirm and send", "step", "confirm").want(200, "Edited by dana.")
	dana.get("/grants?show=all").want(200, "There are no grants")
}

func TestTheFormOffersOnlyWhatTheRuleAndTheCallAllow(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.ApplyPolicy(`rules: [{name: brief, tools: [shell], effect: review, grants: 30m}, {name: strict, effect: review}]`)
	dana := signInReviewer(ws, "dana")
	strict := ws.AskFor("wire", `{}`)
	dana.get("/approvals/" + strict).want(200).wantNo("Stop asking")
	dana.askToGrant(strict, "step", "confirm").want(409, "Nothing was sent", "without one")
	ws.Read(strict).WantJSON("status", `"pending"`)

	id := ws.AskFor("shell", `{"command":"rm -rf build"}`)
	page := dana.get("/approvals/"+id).want(200, `Not offered for "shell", since`, "15 minutes30 minutes").wantNo("1 hour")
	page.find(`("similar" disabled)`)
	page.find(`("1800" selected)`)
	signIn(ws, auth.Principal{Role: auth.Viewer, Name: "val"}).get("/approvals/" + id).want(200).wantNo("Stop asking")

	for _, bad := range []struct{ field, value, fault string }{
		{"grant-uses", "0", "whole number from 1"},
		{"grant-uses", "<b>ten", "whole number from 1"},
		{"grant-uses", "1000001", "whole number from 1"},
		{"grant-seconds", "0", "Choose how long"},
		{"grant-seconds", "3600", "lasts 30m at most"},
		{"grant-covers", "similar", `cannot be "similar", since`},
		{"grant-scope", "world", `must be "thread" or "agent"`},
	} {
		for _, step := range []string{"", "confirm"} {
			refused := dana.askToGrant(id, bad.field, bad.value, "grant-waiting", "yes", "a0-reason", "Typed first", "step", step).
				want(422, "Nothing was sent", "Typed first", bad.fault).wantNo("<b>")
			refused.find(`(name="grant-waiting" value="yes" checked)`)
		}
	}
	ws.Read(id).WantJSON("status", `"pending"`)
}

func TestABatchGetsAGrantForEachApprovedActionOrNone(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.ApplyPolicy(`rules: [{name: strict, tools: [wire], effect: review}, {name: brief, tools: [shell], effect: review, grants: 2h}]`)
	dana := signInReviewer(ws, "dana")
	id := askInThread(ws, "t", "1", shell(goTest), servertest.Call{Tool: "read", Args: `{"page":1}`}, servertest.Call{Tool: "wire", Args: `{}`})
	dana.get("/approvals/"+id).want(200, `None can be given for "wire": the rule "strict" allows none`, "2 hours").wantNo("24 hours")

	dana.askToGrant(id, "a1-type", "approve", "a2-type", "approve").want(422, `A grant cannot be given for "wire": the rule "strict" allows none`)
	sentences := []string{`calls of "shell" with the same arguments, in this thread, for 1h.`, `calls of "read" with the same arguments, in this thread, for 1h.`}
	check := dana.askToGrant(id, "a1-type", "approve", "a2-type", "reject").want(200, sentences...).wantNo("of &#34;wire")
	adminPress(dana, check, "Confirm and grant", "step", "confirm").want(200, sentences...)
}

func TestWhatAGrantApprovedIsNeverSaidToBeAPersons(t *testing.T) {
	for name, policy := range map[string]string{"no policy": "", "a review rule": `rules: [{name: commands, effect: review, grants: 8h}]`} {
		t.Run(name, func(t *testing.T) {
			root, _ := signInAdmin(t)
			ws := root.Workspace
			if policy != "" {
				ws.ApplyPolicy(policy)
			}
			dana := signInReviewer(ws, "dana")
			first := ws.AskFor("shell", goTest)
			waiting := ws.AskFor("shell", goTest)
			dana.askToGrant(first, "grant-waiting", "yes").want(200, "already waiting are approved too")
			dana.grant(first, "grant-scope", "agent", "grant-waiting", "yes").want(200, "Used 1 time", "Nothing is waiting")

			untrue := []string{"rule grant", "grant:grt_", "the rule ", "Why a person is asked"}
			for _, id := range []string{waiting, ws.AskFor("shell", goTest)} {
				root.withTimeline(func() screen { return root.get("/approvals/" + id) }).want(200,
					"Approved under dana’s grant. Nobody reviewed this call.", "What approved this", `Allow "billing"`, "Timeline", "Approved under dana’s grant").wantNo(untrue...)
			}
			root.get("/approvals/"+waiting+"/news").want(200, "Approved under dana’s grant.")
			root.post("/approvals/"+waiting, "version", "1", "a0-type", "reject").want(409, "Approved under dana’s grant.").wantNo(untrue...)
			root.post("/approvals/"+waiting+"/cancel").want(409, "Nothing was changed. Approved under dana’s grant.").wantNo(untrue...)
			root.get("/history").want(200, "dana’s grant", "dana’s grant", "dana").wantNo(untrue...)
			root.figures("/dashboard").want(200, "Actions closed3", "Reviews saved by rules0", "Reviews saved by grants2", "Needed no review67%",
				"Approved 1", "Under a grant 2", "Decided by a rule 0", "By reviewer", "dana 1100%").wantNo("grant:grt_")

			adminPress(root, root.get("/grants"), "End").want(200)
			root.get("/approvals/"+ws.AskFor("shell", goTest)).want(200, "exactly this before", "approved under a grant").wantNo("grant:grt_")
			ws.EraseOne(waiting)
			root.get("/approvals/"+waiting).want(200, "Approved under a grant.", "Given by dana").wantNo(untrue...)
		})
	}
}

func TestABatchSaysWhichPartAGrantApproved(t *testing.T) {
	root, _ := signInAdmin(t)
	ws := root.Workspace
	ws.ApplyPolicy(`rules: [{name: reads, tools: [read], effect: allow}, {name: no, tools: [wipe], effect: deny}]`)
	root.grant(askInThread(ws, "t", "1", shell(goTest)))
	id := askInThread(ws, "t", "2", servertest.Call{Tool: "read", Args: `{}`}, shell(goTest))
	ws.AskFor("wipe", `{}`)

	root.get("/approvals/"+id+"/news").want(200, "Approved by the rule reads, and under root’s grant.")
	root.withTimeline(func() screen { return root.get("/approvals/" + id) }).
		want(200, "Approved by the rule reads.", "Approved under root’s grant.", "Timeline", "Approved shell under root’s grant")
	root.figures("/dashboard").want(200, "Reviews saved by rules21 allowed and 1 denied", "Reviews saved by grants1")
}

func TestAReviewerIsToldWhyARuleDidNotAllowACall(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.ApplyPolicy(`
rules:
  - {name: small, tools: [refund], effect: allow, budget: {within: 1h, sum: args.cents, max: 1000}}
  - {name: status, tools: [shell], effect: allow, when: 'shell(args.command).only(["git status"])'}
`)
	dana := signInReviewer(ws, "dana")
	ws.AskFor("refund", `{"cents":900}`)
	dana.get("/approvals/"+ws.AskFor("refund", `{"cents":200}`)).
		want(200, "Why a person is asked", `"small" allows this only within its budget`, "900 of its 1000; this call would add 200").wantNo("no rule settles", "Stop asking")
	dana.get("/").want(200, "refundOver budget")
	dana.get("/approvals/"+ws.AskFor("shell", `{"command":"git status '"}`)).
		want(200, "Why a person is asked", `"status" cannot tell for certain`).wantNo("no rule settles", "Stop asking")
	dana.get("/approvals/"+ws.AskFor("other", `{}`)).want(200, "no rule settles this", "Stop asking")
}

func TestThePageOfGrantsSaysHowEachStands(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	dana := signInReviewer(ws, "dana")
	val := signIn(ws, auth.Principal{Role: auth.Viewer, Name: "val"})
	erased := ws.AskFor("forgotten", `{}`)
	dana.grant(erased)
	ws.EraseOne(erased)
	dana.grant(ws.AskFor("once", `{}`), "grant-scope", "agent", "grant-uses", "1")
	ws.AskFor("once", `{}`)
	source := askInThread(ws, "<i>thread", "1", servertest.Call{Tool: "<b>read", Args: `{}`})
	end := dana.grant(source).find(`action="(/grants/[^"]+)"`)

	active := val.get("/grants").want(200, `calls of "<b>read"`, "Active 59 min left", "Given by dana", "Agent billing", "Thread <i>thread", "Used 0 times").
		wantNo("<b>", "<i>", "/end", "once")
	if link := adminLink(active, "a call of"); link != "/approvals/"+source {
		t.Errorf("the grant links to %s", link)
	}
	val.get(adminLink(active, "Active and ended")).want(200, "Active", "All of its uses were spent.", "1 of 1 time", "What it covered has been erased", "was erased")
	val.post(end).want(403)
	val.get("/grants?ended=" + strings.Split(end, "/")[2]).want(200).wantNo("has ended")

	eli := signInReviewer(ws, "eli")
	eli.post(end).want(200, "The grant has ended")
	eli.get("/grants?show=all").want(200, "eli ended it.")
	eli.post("/grants/grt_none/end").want(404)
	signInReviewer(servertest.NewWorkspace(t, ws.Server), "eve").post(end).want(404)
	eli.get("/grants?show=some").want(422)
	eli.get("/grants?cursor=x").want(422)
}

func TestManyGrantsArePaged(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	dana := signInReviewer(ws, "dana")
	var calls []servertest.Call
	var approvals []string
	for i := range 51 {
		calls = append(calls, servertest.Call{Tool: fmt.Sprint("tool", i), Args: `{}`})
		approvals = append(approvals, fmt.Sprintf("a%d-type", i), "approve")
	}
	dana.grant(askInThread(ws, "t", "1", calls...), approvals...).want(200, "And 41 more")

	first := dana.get("/grants")
	second := dana.get(adminLink(first, "Older")).wantNo("Older")
	if on := []int{strings.Count(first.html, ">End<"), strings.Count(second.html, ">End<")}; !slices.Equal(on, []int{50, 1}) {
		t.Errorf("the pages have %v", on)
	}
}
