package approvals

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

func TestADraftIsReplayedOverPastApprovals(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	admin := ws.Admin
	replay := func(query string, rules ...string) *response {
		return admin.Post(policyPath+"/test?"+query, rulesOf(rules...)).Want(200)
	}
	replay("", smallRefunds).WantJSON("approvals", "0", "overruled", `[]`)

	reach(ws, "decided", refundOf("1"))
	rejected := ws.Decide(ws.Ask(refundOf("2")).ID(), reject).Want(200)
	edited := ws.Decide(ws.Ask(refundOf("3")).ID(), editTo(4)).Want(200)
	reach(ws, "decided", refundOf("1000000"))
	ws.Decide(ws.Ask(refundOf("5000")).ID(), reject).Want(200)
	mixed := ws.Decide(ws.Ask(changed(refundAndPage)).ID(), approve, reject).Want(200)
	asText := reach(ws, "cancelled", refundOf(`"6"`))
	ws.Ask(refundOf("7"))
	ws.Erase(byID(reach(ws, "decided", refundOf("8"))))
	elsewhere := servertest.NewWorkspace(t, ws.Server)
	elsewhere.Decide(elsewhere.Ask(refundOf("9")).ID(), reject).Want(200)

	wantNoChange(ws, func() {
		report := replay("", smallRefunds, hugeRefunds)
		// The amount that is text fails both expressions, and so is denied.
		report.WantJSON("approvals", "7", "has_more", "false", "reviews_saved", "5", "reviews_added", "0", "newly_denied", "1", "overruled_count", "2",
			"overruled/0/approval_id", string(edited.At("id")), "overruled/0/result", `"edited"`,
			"overruled/1/approval_id", string(rejected.At("id")), "overruled/1/result", `"rejected"`, "overruled/1/by", `["dana"]`,
			"overruled/1/rule", `"small"`, "overruled/1/tool", `"refund_order"`, "overruled/1/agent", `"billing"`)
		failed := `"failed":1,"failures":[{"cause":"wrong type","count":1,"example":{` + firstCallOf(asText) + `}}]`
		report.WantEquivalent("rules", `[{"name":"small","effect":"allow","matched":4,`+failed+`},`+
			`{"name":"huge","effect":"deny","matched":2,`+failed+`},{"effect":"review","matched":2,"failed":0,"failures":[]}]`)
		replay("limit=2", "name: all, effect: allow").WantJSON("approvals", "2", "has_more", "true",
			"overruled_count", "1", "overruled/0/approval_id", string(mixed.At("id")), "overruled/0/action", "1")
		replay("limit=7", smallRefunds).WantJSON("has_more", "false")
		replay("created_after="+url.QueryEscape(edited.Text("created_at")), smallRefunds).WantJSON("approvals", "4")
	})
	admin.Get(policyPath).WantJSON("version", "0")
}

func TestAReplayTellsRulesFromPeople(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, smallRefunds, hugeRefunds)
	ws.Ask(refundOf("5"))
	ws.Ask(refundOf("1000000"))
	reach(ws, "decided", allowingOnly(refundOf("4200"), `["approve"]`))
	ws.Decide(ws.Ask(allowingOnly(refundOf("4200"), `["reject"]`)).ID(), reject).Want(200)
	admin := ws.Admin
	admin.Post(policyPath+"/test", rulesOf("name: all, effect: allow")).WantJSON("reviews_saved", "1", "reviews_added", "0", "overruled", `[]`)
	admin.Post(policyPath+"/test", "rules: []").WantJSON("reviews_saved", "0", "reviews_added", "2")
}

func firstCallOf(asked *response) string {
	return `"approval_id":` + string(asked.At("id")) + `,"action":0,"agent":"billing","tool":"refund_order"`
}

// wantChanges takes each change that some call made, as in "allowed denied 2".
func wantChanges(ws *servertest.Workspace, draft string, want ...string) *response {
	ws.T.Helper()
	report := ws.Admin.Post(policyPath+"/test", draft).Want(200)
	var got []string
	for i := range 6 {
		change := fmt.Sprintf("changes/%d/", i)
		if count := string(report.At(change + "count")); count != "0" {
			got = append(got, report.Text(change+"from")+" "+report.Text(change+"to")+" "+count)
		}
	}
	if !slices.Equal(got, want) {
		ws.T.Errorf("got the changes %q, want %q, for %s", got, want, draft)
	}
	return report
}

const (
	allowAll = "name: all, effect: allow"
	denyAll  = "name: all, effect: deny"
)

func TestAReplayCountsEveryChange(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, smallRefunds, hugeRefunds)
	var allowed *response
	for range 3 {
		allowed = ws.Ask(refundOf("5"))
	}
	reach(ws, "decided", refundOf("5000"))
	ws.Decide(ws.Ask(refundOf("5000")).ID(), reject).Want(200)
	denied := ws.Ask(refundOf("1000000"))

	wantChanges(ws, rulesOf(smallRefunds, hugeRefunds))
	wantChanges(ws, "rules: []", "allowed reviewed 3", "denied reviewed 1")
	wantChanges(ws, rulesOf(denyAll), "allowed denied 3", "reviewed denied 2").WantEquivalent(
		"changes/1/examples", `[{`+firstCallOf(allowed)+`,"from_rule":"small","to_rule":"all","count":3}]`)
	wantChanges(ws, rulesOf(allowAll), "reviewed allowed 2", "denied allowed 1").WantEquivalent(
		"changes/4/examples", `[{`+firstCallOf(denied)+`,"from_rule":"huge","to_rule":"all","count":1}]`)
}

func TestAReplayGivesAnExampleOfEachTool(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, allowAll)
	for i := range 52 {
		ws.Ask(ownThread(strings.ReplaceAll(refund, "refund_order", fmt.Sprint("tool_", i))))
	}
	for range 60 {
		ws.Ask(refundOf("5"))
	}
	wantChanges(ws, rulesOf(denyAll), "allowed denied 112").WantJSON("changes/1/examples/0/count", "60",
		"changes/1/examples/1/tool", `"tool_51"`, "changes/1/examples/49/tool", `"tool_3"`, "changes/1/examples/50", absent)
}

func TestAReplayComparesWhatPoliciesDid(t *testing.T) {
	const allowPages = "name: pages, effect: allow"
	for name, c := range map[string]struct {
		rules               []string
		ask                 func(ws *servertest.Workspace)
		ifAllowed, ifDenied []string
	}{
		"before any policy": {
			ask:       func(ws *servertest.Workspace) { reach(ws, "decided", refundOf("5")) },
			ifAllowed: []string{"reviewed allowed 1"}, ifDenied: []string{"reviewed denied 1"},
		},
		"a batch that a rule cancelled": {
			rules: []string{"name: refunds, tools: [refund_order], effect: deny", allowPages},
			ask: func(ws *servertest.Workspace) {
				ws.Ask(allowingOnly(refundAndPage, `["approve"]`)).WantJSON("status", `"cancelled"`)
			},
			ifAllowed: []string{"denied allowed 2"},
		},
		"no decision that both permit": {
			rules: []string{"name: refunds, effect: review, allowed_decisions: [reject]"},
			ask: func(ws *servertest.Workspace) {
				ws.Ask(allowingOnly(refund, `["approve"]`)).WantJSON("status", `"cancelled"`)
			},
			ifAllowed: []string{"denied allowed 1"},
		},
		"an agent that takes no plain approval": {
			rules: []string{smallRefunds},
			ask: func(ws *servertest.Workspace) {
				ws.Decide(ws.Ask(allowingOnly(refundOf("5"), `["reject"]`)).ID(), reject).Want(200)
			},
			ifDenied: []string{"reviewed denied 1"},
		},
		"during a freeze": {
			rules: []string{smallRefunds},
			ask: func(ws *servertest.Workspace) {
				freeze := ws.Freeze(`{"everything":true}`)
				asked := ws.Ask(refundOf("5"))
				ws.Thaw(freeze.ID())
				ws.Decide(asked.ID(), approve).Want(200)
			},
			ifDenied: []string{"allowed denied 1"},
		},
		"allowed at its deadline": {
			rules: []string{quietRefunds},
			ask: func(ws *servertest.Workspace) {
				asked := ws.Ask(refund)
				outwait(ws, asked)
				ws.Read(asked.ID()).WantJSON("decided_by", `["rule:quiet"]`)
			},
			ifAllowed: []string{"reviewed allowed 1"}, ifDenied: []string{"reviewed denied 1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			ws := servertest.SharedWorkspace(t)
			unchanged := "rules: []"
			if c.rules != nil {
				enact(ws, c.rules...)
				unchanged = rulesOf(c.rules...)
			}
			c.ask(ws)
			wantChanges(ws, unchanged).WantJSON("approvals", "1", "reviews_saved", "0", "reviews_added", "0", "newly_denied", "0")
			wantChanges(ws, rulesOf(allowAll), c.ifAllowed...)
			wantChanges(ws, rulesOf(denyAll), c.ifDenied...)
		})
	}
}

func TestAReplayShowsNoMaskedValue(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const card = "4242424242424242"
	enact(ws, `name: masked, effect: allow, redact: [/amount_cents]`)
	ws.Ask(refundOf(quote(card)))
	report := wantChanges(ws, rulesOf(`name: cards, effect: deny, when: "int(args.amount_cents + 'x') > 0"`), "allowed denied 1")
	if report.WantJSON("rules/0/failures/0/cause", `"invalid value"`); strings.Contains(string(report.Body), card) {
		t.Errorf("got %s", report.Body)
	}
}

func TestAReplayCountsEachRuleThatAFailedCallIsHeldTo(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	reach(ws, "decided", refundOf(`"5"`))
	draft := rulesOf(`name: small, when: args.amount_cents < 10, effect: review`, `name: rest, effect: review, quorum: 2`)
	wantChanges(ws, draft).WantJSON("rules/0/matched", "1", "rules/0/failed", "1", "rules/1/matched", "1", "rules/2/matched", "0")
}
