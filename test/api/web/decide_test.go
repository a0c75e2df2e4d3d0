package web_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestAnEditIsShownAsADiffBeforeItIsSent(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	dana := signInReviewer(ws, "dana")
	id := ws.AskFor("refund", `{"id":9007199254740993,"rate":1.0,"amount":4200}`)
	ws.AskFor("the_next_one", `{}`)
	form := []string{"version", "1", "a0-type", "edit", "a0-edit-0", "9007199254740993", "a0-edit-1", "1.0", "a0-edit-2", "2100", "a0-reason", "unused"}

	dana.post("/approvals/"+id, form...).want(200, "Check your changes", "amount", "Was4200", "Now2100")
	dana.post("/approvals/"+id, append(form, "step", "back")...).want(200, "unused").wantNo(`value="4200"`)
	ws.Read(id).WantJSON("status", `"pending"`)
	dana.post("/approvals/"+id, append(form, "step", "confirm")...).want(200, "refund: Edited by dana.", "the_next_one")
	ws.Read(id).WantJSON("decisions/0", `{"edited_action":{"args":{"id":9007199254740993,"rate":1.0,"amount":2100},"name":"refund"},"type":"edit"}`)
	if events := ws.Agent.Get("/v1/approvals/" + id + "/events"); events.Text("items/1/entrance") != "inbox" || events.Text("items/1/actor") != "dana" {
		t.Errorf("got %s", events.Body)
	}
}

func TestARefusedFormComesBackWithWhatWasTyped(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	dana := signInReviewer(ws, "dana")
	id := ws.Agent.Post("/v1/approvals", `{"thread_id":"t","interrupt_id":"i",`+
		`"action_requests":[{"name":"refund","args":{"amount":10}},{"name":"page","args":{}}],"review_configs":[`+
		`{"action_name":"refund","allowed_decisions":["approve","edit"],"args_schema":{"properties":{"amount":{"maximum":50}}}},`+
		`{"action_name":"page","allowed_decisions":["reject","respond"]}]}`).Want(201).ID()
	send := func(more ...string) screen {
		return dana.post("/approvals/"+id, append([]string{"version", "1", "a1-reason", "Wait until morning"}, more...)...)
	}

	dana.get("/approvals/"+id).want(200, "1 of 2", "Approve", "Edit", "2 of 2", "Reject", "Respond", "What should the agent do instead?", "reads this as success")
	send("a0-type", "approve").want(422, "Nothing was sent", "Choose what to do", "Wait until morning")
	send("a0-type", "reject", "a1-type", "reject").want(422, "no longer open to you")
	send("a0-type", "edit", "a1-type", "reject").want(422, "You have changed nothing")
	send("a0-type", "edit", "a0-edit-0", "ten", "a1-type", "reject").want(422, "Write a number")
	send("a0-type", "edit", "a0-edit-0", "99", "a1-type", "reject").want(422, "amount: maximum", "Wait until morning")
	send("a0-type", "edit", "a0-edit-raw", "[]", "a1-type", "reject").want(422, "Must be an object")
	send("a0-type", "approve", "a1-type", "respond", "a1-reply", " \r\n").want(422, "Write what the agent should be told")
	send("a0-type", "approve", "a1-type", "respond", "a1-reply", "\xff").want(422, "not valid text")
	ws.Read(id).WantJSON("status", `"pending"`)
}

func TestWhoeverComesSecondIsToldWhoAndWhat(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.ApplyPolicy(`rules: [{name: pair, tools: [wire], effect: review, quorum: 2}]`)
	dana, eli := signInReviewer(ws, "dana"), signInReviewer(ws, "eli")
	closed, edited := ws.AskFor("refund", `{}`), ws.AskFor("wire", `{"amount":10}`)

	eli.post("/approvals/"+closed, "version", "1", "a0-type", "reject", "a0-reason", "Too much").want(200)
	dana.withTimeline(func() screen {
		return dana.post("/approvals/"+closed, "version", "1", "a0-type", "respond", "a0-reply", "My long answer")
	}).want(409, "Somebody got there first", "Rejected by eli.", "My long answer", "Too much", "dana tried to decide, and was refused")
	dana.get("/approvals/"+closed+"/news").want(200, `"pending":false`, "Rejected by eli.")

	eli.post("/approvals/"+edited, "version", "1", "a0-type", "edit", "a0-edit-0", "9000", "step", "confirm").want(200)
	dana.post("/approvals/"+edited, "version", "1", "a0-type", "approve").
		want(409, "This changed while you were reading", "eli edited wire", "9000", "Was10", "1 of 2 votes")
	dana.post("/approvals/"+edited, "a0-type", "approve").want(409)
	ws.Read(edited).WantJSON("status", `"pending"`)
	dana.post("/approvals/"+edited, "version", "2", "a0-type", "approve").want(200, "Edited by eli and dana.")
}

func TestAMaskedValueSurvivesAnEditAndIsNeverShown(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.ApplyPolicy(`rules: [{name: cards, effect: review, redact: [/card]}]`)
	dana := signInReviewer(ws, "dana")
	id := ws.AskFor("charge", `{"card":"4242424242424242","amount":10}`, `"context":"Card 4242424242424242"`)
	form := []string{"version", "1", "a0-type", "edit", "a0-edit-0", "[redacted]", "a0-edit-1", "5"}
	dana.get("/approvals/"+id).want(200, "The policy masks").wantNo("4242")
	dana.post("/approvals/"+id, form...).want(200, "Check your changes").wantNo("4242")
	dana.post("/approvals/"+id, append(form, "step", "confirm")...).want(200).wantNo("4242")
	ws.Read(id).WantJSON("decisions/0/edited_action/args", `{"card":"4242424242424242","amount":5}`)
}

func TestEveryKindOfPauseIsAnswered(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	dana := signInReviewer(ws, "dana")
	action := func(action, allowed string) string {
		return `"interrupt_id":"i","action_requests":[{"name":"step",` + action + `}],"review_configs":[{"action_name":"step","allowed_decisions":[` + allowed + `]}]`
	}
	for name, test := range map[string]struct {
		request, shows string
		form           []string
		resume         string
	}{
		"result": {action(`"args":{},"stage":"after","result":"raw rows"`, `"approve","edit"`), "raw rows",
			[]string{"a0-type", "edit", "a0-edit-0", "clean"}, `{"decisions":[{"type":"edit","edited_result":"clean"}]}`},
		"route": {action(`"kind":"node","args":{"draft":"x"},"routes":["a","b"]`, `"approve"`), "Where to go next",
			[]string{"a0-type", "approve", "a0-route", "1"}, `{"goto":"b"}`},
		"question on a call": {action(`"args":{"path":"/srv"},"question":"Harmless?"`, `"approve"`), "/srv",
			[]string{"a0-type", "approve"}, `{"decisions":[{"type":"approve"}]}`},
		"option": {`"interrupt":{"id":"i","value":"Where?"},"options":["Halle",7]`, "Halle", []string{"a0-type", "respond", "a0-option", "1"}, `7`},
		"form": {`"interrupt":{"id":"i","value":"When?"},"response_schema":{"properties":{"day":{"type":"integer","title":"Which day"}}}`, "Which day",
			[]string{"a0-type", "respond", "a0-answer-0", "3"}, `{"day":3}`},
		"text":    {`"interrupt":{"id":"i","value":"Why?"}`, "Why?", []string{"a0-type", "respond", "a0-reply", "a\r\nb"}, `"a\nb"`},
		"buttons": {`"interrupt":{"id":"i","value":"Ship?"},"approve_value":true,"reject_value":false`, "Reject", []string{"a0-type", "reject"}, `false`},
	} {
		id := ws.Agent.Post("/v1/approvals", `{"thread_id":"`+name+`",`+test.request+`}`).Want(201).ID()
		dana.get("/approvals/"+id).want(200, test.shows)
		dana.post("/approvals/"+id, append(test.form, "version", "1", "step", "confirm")...).want(200)
		ws.Read(id).WantJSON("resume/i", test.resume)
		dana.get("/approvals/"+id).want(200, "by dana")
	}
}

func TestOnlyAnEligiblePersonsOwnPostChangesAnything(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	id := ws.AskFor("refund", `{}`, `"requested_for":"sam"`)
	path, form := "/approvals/"+id, url.Values{"version": {"1"}, "a0-type": {"approve"}}
	dana, sam, val := signInReviewer(ws, "dana"), signInReviewer(ws, "sam"), signIn(ws, auth.Principal{Role: auth.Viewer, Name: "val"})

	for _, suffix := range []string{"", "/cancel", "/revoke"} {
		dana.get(path + suffix + "?" + form.Encode())
		dana.send(http.MethodHead, path+suffix+"?"+form.Encode(), nil, nil)
		dana.send(http.MethodPost, path+suffix, form, http.Header{"Sec-Fetch-Site": {"cross-site"}}).want(403, "another site")
		dana.send(http.MethodPost, path+suffix, form, http.Header{"Origin": {"https://other.example"}}).want(403)
		val.post(path+suffix, "version", "1", "a0-type", "approve").want(403)
	}
	val.get(path).want(200).wantNo(`id="send"`, "Cancel the")
	sam.get(path).want(200, "asked on your behalf").wantNo(`id="send"`)
	sam.post(path, "version", "1", "a0-type", "approve").want(422, "Nothing was sent")
	stranger := servertest.NewWorkspace(t, ws.Server)
	signInReviewer(stranger, "dana").post(path, "version", "1", "a0-type", "approve").want(404)

	ws.AsPrincipal(auth.Principal{Role: auth.Admin, Name: "root"}).Post("/v1/freezes", `{"tool":"refund"}`).Want(201)
	dana.get(path).want(200, "Frozen.").wantNo(`value="approve"`)
	dana.post(path, "version", "1", "a0-type", "approve").want(422)
	ws.Read(id).WantJSON("status", `"pending"`)
	dana.post(path+"/cancel", "reason", "Wrong order").want(200, "Cancelled by dana.")
	ws.Read(id).WantJSON("cancel_reason", `"Wrong order"`)
}

func TestApprovingAfterAnEditNeedsTheEditDiscarded(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	dana, id := signInReviewer(ws, "dana"), ws.AskFor("refund", `{"amount":12900}`)
	form := []string{"version", "1", "a0-type", "approve", "a0-edit-0", "100"}
	dana.post("/approvals/"+id, form...).want(422, "You changed amount, but Approve goes on without your changes", "Discard my changes")
	ws.Read(id).WantJSON("status", `"pending"`)
	dana.post("/approvals/"+id, append(form, "a0-discard", "yes")...).want(200, "Approved by dana.")
}

func TestAFormActsOnlyAsThePersonWhoWasShownIt(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	dana, eli, id := signInReviewer(ws, "dana"), signInReviewer(ws, "eli"), ws.AskFor("refund", `{}`)
	page := dana.get("/approvals/" + id).html
	owners := regexp.MustCompile(`name="shown-to" value="([^"]+)"`).FindAllStringSubmatch(page, -1)
	if len(owners) != strings.Count(page, "<form") {
		t.Fatalf("%d of %d forms name their owner", len(owners), strings.Count(page, "<form"))
	}
	form := []string{"shown-to", owners[0][1], "version", "1", "a0-type", "approve"}
	eli.post("/approvals/"+id, form...).want(409, "shown to somebody else", "signed in as eli")
	dana.post("/approvals/"+id, form...).want(200, "Approved by dana.")
}

func TestWhatIsShownCannotPassForSomethingElse(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.ApplyPolicy(`rules: [{name: pins, effect: review, redact: [/pin]}]`)
	dana := signInReviewer(ws, "dana")
	id := ws.AskFor("pay", `{"amount ":9000,"amount":9000,"pin":987654,"rates":[1.0],"command":"pay א 100 900","prose":"שלום עולם"}`)
	if page := dana.get("/approvals/" + id).html; strings.Count(page, "<bdo") != 1 || !strings.Contains(page, `dir="ltr">pay א 100 900</bdo>`) {
		t.Errorf("only the mixed text should be repeated in stored order: %s", page)
	}
	dana.post("/approvals/"+id, "version", "1", "a0-type", "edit", "a0-edit-3", "[1]").want(422, "You have changed nothing")
	form := []string{"version", "1", "a0-type", "edit", "a0-edit-0", "1", "a0-edit-2", "123456", "a0-edit-3", "[1]"}
	dana.post("/approvals/"+id, form...).want(200, `"amount " Was9000 Now1`, "pin", "rates Was1.0 Now1")
	dana.post("/approvals/"+id, append(form, "step", "confirm")...).want(200)
	ws.Read(id).WantJSON("decisions/0/edited_action/args/pin", `123456`)
}

func TestReadingAChangedApprovalAgainReturnsWhatWasTyped(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	dana, id := signInReviewer(ws, "dana"), ws.AskFor("refund", `{"order":"A-1001","amount":10}`)
	signInReviewer(ws, "eli").post("/approvals/"+id, "version", "1", "a0-type", "reject").want(200)
	dana.post("/approvals/"+id, "version", "1", "step", "back", "a0-edit-0", "A-1001", "a0-edit-1", "7", "a0-reason", "Ask Kim").
		want(200, "Rejected by eli.", "What you had typedReasonAsk Kimamount7").wantNo("was refused")
}
