package web_test

import (
	"fmt"
	"html"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestTheQueuePutsWhatIsMineFirst(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.ApplyPolicy(`rules:
- {name: legal, tools: [sign], effect: review, reviewers: [legal]}
- {name: pair, tools: [wire], effect: review, reviewers: [finance], quorum: 2}
- {name: own, tools: [book], effect: review, self_review: true}`)
	dana, eli := signInReviewer(ws, "dana", "finance"), signInReviewer(ws, "eli", "finance", "legal")
	ws.AskFor("sign", `{}`)
	ws.AskFor("refund", `{}`, `"requested_for":"Dana <d@example.com>"`)
	voted := ws.AskFor("wire", `{}`)
	ws.AskFor("book", `{}`, `"requested_for":"dana"`)
	ws.Agent = ws.AsPrincipal(auth.Principal{Role: auth.Agent, Name: "hers", Owner: "DANA"})
	ws.AskFor("deploy", `{}`)

	dana.get("/").want(200, "Yours to decide 2", "wire", "book", "Waiting for others", "sign", "refund", "deploy")
	dana.post("/approvals/"+voted, "version", "1", "a0-type", "approve").want(200, "dana approved wire. It still needs somebody else.", "book")
	dana.get("/").want(200, "Yours to decide 1", "book", "Waiting for others", "sign", "refund", "wire", "1 of 2 votes", "deploy")
	eli.get("/").want(200, "Yours to decide 5").wantNo("Waiting for others")
	signIn(ws, auth.Principal{Role: auth.Viewer, Name: "val"}).get("/").want(200, "Waiting", "sign").wantNo("Yours")
}

func TestTheQueueIsPagedThroughBothParts(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for i := range 52 {
		ws.AskFor(fmt.Sprint("mine-", i), `{}`)
		ws.AskFor(fmt.Sprint("theirs-", i), `{}`, `"requested_for":"dana"`)
	}
	dana, seen := signInReviewer(ws, "dana"), map[string]int{}
	for path := "/"; path != ""; {
		page := dana.get(path).want(200).html
		for _, name := range regexp.MustCompile(`(mine|theirs)-\d+`).FindAllString(page, -1) {
			if seen[name]++; seen[name] > 1 || strings.HasPrefix(name, "theirs") && len(seen) <= 52 {
				t.Fatalf("%s came twice, or too early", name)
			}
		}
		path = ""
		if next := regexp.MustCompile(`href="([^"]*)">Next page`).FindStringSubmatch(page); next != nil {
			path = html.UnescapeString(next[1])
		}
	}
	if len(seen) != 104 {
		t.Errorf("saw %d of 104", len(seen))
	}
}

func TestAnEmptyQueueShowsHowToAskOnlyAtFirst(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	dana := signInReviewer(ws, "dana")
	dana.get("/").want(200, "No agent has asked anything yet", "curl "+ws.URL+"/v1/approvals")
	dana.post("/approvals/"+ws.AskFor("refund", `{}`), "version", "1", "a0-type", "approve").
		want(200, "refund: Approved by dana.", "Nothing is waiting for you").wantNo("curl")
}

func TestSearchAndFiltersFindRequestsButNoMaskedValue(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.ApplyPolicy(`rules: [{name: cards, tools: [charge], effect: review, redact: [/card]}]`)
	dana := signInReviewer(ws, "dana")
	refund := ws.AskFor("refund", `{"order":"A-1001","note":"say \"100%\"","to":"M\u00fcller, A\u0026B, a.example\/b"}`, `"labels":{"env":"prod"}`)
	ws.AskFor("charge", `{"card":"4242424242424242"}`, `"labels":{"c":"4242424242424242","shop":"7"}`)

	for _, query := range []string{"q=a-1001", "q=REFU", "q=M%C3%BCller", "q=A%26B", "q=a.example/b", "q=" + url.QueryEscape(`"100%"`), "q=" + refund, "tool=refund", "label=env%3Dprod", "label=env:prod"} {
		dana.get("/?"+query).want(200, "Yours to decide 1", "refund")
	}
	dana.get("/?q=charge&label=shop:7").want(200, "card: [redacted]").wantNo("4242")
	for _, query := range []string{"q=42424242", "q=%25%25", "label=c:4242424242424242", "agent=nobody", "thread=none"} {
		dana.get("/?"+query).want(200, "Nothing waiting matches")
	}
	for _, query := range []string{"q=%00", "q=%ff", "cursor=x", "tool=" + strings.Repeat("x", 600)} {
		dana.get("/?" + query).want(422)
		dana.get("/history?" + query).want(422)
	}
}

func TestHistoryFollowsAnApprovalToItsOutcome(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	dana := signInReviewer(ws, "dana")
	ran, idle := ws.AskFor("refund", `{"order":"A-1001"}`), ws.AskFor("notify", `{}`)
	ws.AskFor("still_open", `{}`)
	for _, id := range []string{ran, idle} {
		dana.post("/approvals/"+id, "version", "1", "a0-type", "approve").want(200)
	}
	ws.Agent.Post("/v1/approvals/"+ran+"/claim", `{"holder":"h"}`).Want(200)
	ws.Agent.Post("/v1/approvals/"+ran+"/outcomes", `{"holder":"h","outcomes":[{"action":0,"status":"failed","detail":"No funds"}]}`).Want(200)

	dana.get("/history").want(200, "notify", "Not claimed, may have run", "refund", "Failed").wantNo("still_open")
	dana.get("/history?q=A-1001").want(200, "refund").wantNo("notify")
	dana.get("/history?show=unclaimed").want(200, "notify").wantNo("refund")
	dana.withTimeline(func() screen { return dana.get("/approvals/" + ran) }).
		want(200, "Approved by dana.", "No funds", "billing asked", "dana approved", "billing took the answer", "The agent reported: failed")

	dana.post("/approvals/"+ran+"/revoke").want(409, "It is too late")
	dana.post("/approvals/"+idle+"/revoke", "reason", "Not today").want(200, "revoked by dana", "Not today")
	ws.AsPrincipal(auth.Principal{Role: auth.Admin, Name: "root"}).Post("/v1/erasures", `{"approval_ids":["`+ran+`"]}`).Want(200)
	dana.get("/approvals/"+ran).want(200, "Erased request", "Its content has been erased.").wantNo("A-1001", "No funds")
	dana.get("/history").want(200, "Erased request")
}

func TestHistoryShowsTheEditThatWasApproved(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	dana := signInReviewer(ws, "dana")
	id := ws.AskFor("refund", `{"order":"as-asked"}`)
	ws.Server.AsPrincipal(ws.Name, auth.Principal{Role: auth.Reviewer, Name: "eve"}).Post("/v1/approvals/"+id+"/decisions",
		`{"decisions":[{"type":"edit","edited_action":{"name":"refund","args":{"order":"as-edited"}}}]}`).Want(200)
	dana.get("/history").want(200, "as-edited").wantNo("as-asked")
}

func TestTheEmptyQueuesCommandNamesItsWorkspace(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	signInReviewer(ws, "dana").get("/").want(200, "--name deploy-bot --workspace "+ws.Name+")")
	ws.Name += " <eu> $(id)"
	signInReviewer(ws, "dana").get("/").want(200, "--workspace '"+ws.Name+"')")
}

func TestARowCountsVotesForTheStrictestRuleThatMightApply(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.ApplyPolicy("rules: [{name: small, when: args.cents < 100, effect: review}, {name: large, effect: review, quorum: 2}]")
	ws.AskFor("pay", `{}`)
	signInReviewer(ws, "dana").get("/").want(200, "pay", "0 of 2 votes")
}
