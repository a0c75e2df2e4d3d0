package approvals

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
)

func TestADraftIsReplayedOverPastApprovals(t *testing.T) {
	o := newOffice(t)
	admin := o.admin()
	replay := func(query string, rules ...string) *response {
		return admin.Post(policyPath+"/test?"+query, rulesOf(rules...)).Want(200)
	}
	o.want(replay("", smallRefunds), "approvals", "0", "overruled", `[]`)

	o.reach("decided", refundOf("1"))
	rejected := o.decide(o.ask(refundOf("2")), reject).Want(200)
	edited := o.decide(o.ask(refundOf("3")), editTo(4)).Want(200)
	o.reach("decided", refundOf("1000000"))
	o.decide(o.ask(refundOf("5000")), reject).Want(200)
	mixed := o.decide(o.ask(changed(refundAndPage)), approve, reject).Want(200)
	asText := o.reach("cancelled", refundOf(`"6"`))
	o.ask(refundOf("7"))
	o.erase(byID(o.reach("decided", refundOf("8"))))
	elsewhere := officeOn(t, o.server)
	elsewhere.decide(elsewhere.ask(refundOf("9")), reject).Want(200)

	o.wantNoChange(func() {
		report := replay("", smallRefunds, hugeRefunds)
		// The amount that is text fails both expressions, and so is denied.
		o.want(report, "approvals", "7", "has_more", "false", "reviews_saved", "5", "reviews_added", "0", "newly_denied", "1", "overruled_count", "2",
			"overruled/0/approval_id", string(edited.At("id")), "overruled/0/result", `"edited"`,
			"overruled/1/approval_id", string(rejected.At("id")), "overruled/1/result", `"rejected"`, "overruled/1/by", `["dana"]`,
			"overruled/1/rule", `"small"`, "overruled/1/tool", `"refund_order"`, "overruled/1/agent", `"billing"`)
		failed := `"failed":1,"failures":[{"cause":"wrong type","count":1,"example":{` + firstCallOf(asText) + `}}]`
		o.wantEquivalent(report, "rules", `[{"name":"small","effect":"allow","matched":4,`+failed+`},`+
			`{"name":"huge","effect":"deny","matched":2,`+failed+`},{"effect":"review","matched":2,"failed":0,"failures":[]}]`)
		o.want(replay("limit=2", "name: all, effect: allow"), "approvals", "2", "has_more", "true",
			"overruled_count", "1", "overruled/0/approval_id", string(mixed.At("id")), "overruled/0/action", "1")
		o.want(replay("limit=7", smallRefunds), "has_more", "false")
		o.want(replay("created_after="+url.QueryEscape(edited.Text("created_at")), smallRefunds), "approvals", "4")
	})
	o.want(admin.Get(policyPath), "version", "0")
}

func TestAReplayTellsRulesFromPeople(t *testing.T) {
	o := newOffice(t)
	o.enact(smallRefunds, hugeRefunds)
	o.ask(refundOf("5"))
	o.ask(refundOf("1000000"))
	o.reach("decided", allowingOnly(refundOf("4200"), `["approve"]`))
	o.decide(o.ask(allowingOnly(refundOf("4200"), `["reject"]`)), reject).Want(200)
	admin := o.admin()
	o.want(admin.Post(policyPath+"/test", rulesOf("name: all, effect: allow")), "reviews_saved", "1", "reviews_added", "0", "overruled", `[]`)
	o.want(admin.Post(policyPath+"/test", "rules: []"), "reviews_saved", "0", "reviews_added", "2")
}

func firstCallOf(asked *response) string {
	return `"approval_id":` + string(asked.At("id")) + `,"action":0,"agent":"billing","tool":"refund_order"`
}

// wantChanges takes each change that some call made, as in "allowed denied 2".
func (o *office) wantChanges(draft string, want ...string) *response {
	o.t.Helper()
	report := o.admin().Post(policyPath+"/test", draft).Want(200)
	var got []string
	for i := range 6 {
		change := fmt.Sprintf("changes/%d/", i)
		if count := string(report.At(change + "count")); count != "0" {
			got = append(got, report.Text(change+"from")+" "+report.Text(change+"to")+" "+count)
		}
	}
	if !slices.Equal(got, want) {
		o.t.Errorf("got the changes %q, want %q, for %s", got, want, draft)
	}
	return report
}

const (
	allowAll = "name: all, effect: allow"
	denyAll  = "name: all, effect: deny"
)

func TestAReplayCountsEveryChange(t *testing.T) {
	o := newOffice(t)
	o.enact(smallRefunds, hugeRefunds)
	var allowed *response
	for range 3 {
		allowed = o.ask(refundOf("5"))
	}
	o.reach("decided", refundOf("5000"))
	o.decide(o.ask(refundOf("5000")), reject).Want(200)
	denied := o.ask(refundOf("1000000"))

	o.wantChanges(rulesOf(smallRefunds, hugeRefunds))
	o.wantChanges("rules: []", "allowed reviewed 3", "denied reviewed 1")
	o.wantEquivalent(o.wantChanges(rulesOf(denyAll), "allowed denied 3", "reviewed denied 2"),
		"changes/1/examples", `[{`+firstCallOf(allowed)+`,"from_rule":"small","to_rule":"all","count":3}]`)
	o.wantEquivalent(o.wantChanges(rulesOf(allowAll), "reviewed allowed 2", "denied allowed 1"),
		"changes/4/examples", `[{`+firstCallOf(denied)+`,"from_rule":"huge","to_rule":"all","count":1}]`)
}

func TestAReplayGivesAnExampleOfEachTool(t *testing.T) {
	o := newOffice(t)
	o.enact(allowAll)
	for i := range 52 {
		o.ask(ownThread(strings.ReplaceAll(refund, "refund_order", fmt.Sprint("tool_", i))))
	}
	for range 60 {
		o.ask(refundOf("5"))
	}
	o.want(o.wantChanges(rulesOf(denyAll), "allowed denied 112"), "changes/1/examples/0/count", "60",
		"changes/1/examples/1/tool", `"tool_51"`, "changes/1/examples/49/tool", `"tool_3"`, "changes/1/examples/50", absent)
}

func TestAReplayComparesWhatPoliciesDid(t *testing.T) {
	const allowPages = "name: pages, effect: allow"
	for name, c := range map[string]struct {
		rules               []string
		ask                 func(o *office)
		ifAllowed, ifDenied []string
	}{
		"before any policy": {
			ask:       func(o *office) { o.reach("decided", refundOf("5")) },
			ifAllowed: []string{"reviewed allowed 1"}, ifDenied: []string{"reviewed denied 1"},
		},
		"a batch that a rule cancelled": {
			rules:     []string{"name: refunds, tools: [refund_order], effect: deny", allowPages},
			ask:       func(o *office) { o.want(o.ask(allowingOnly(refundAndPage, `["approve"]`)), "status", `"cancelled"`) },
			ifAllowed: []string{"denied allowed 2"},
		},
		"no decision that both permit": {
			rules:     []string{"name: refunds, effect: review, allowed_decisions: [reject]"},
			ask:       func(o *office) { o.want(o.ask(allowingOnly(refund, `["approve"]`)), "status", `"cancelled"`) },
			ifAllowed: []string{"denied allowed 1"},
		},
		"an agent that takes no plain approval": {
			rules:    []string{smallRefunds},
			ask:      func(o *office) { o.decide(o.ask(allowingOnly(refundOf("5"), `["reject"]`)), reject).Want(200) },
			ifDenied: []string{"reviewed denied 1"},
		},
		"during a freeze": {
			rules: []string{smallRefunds},
			ask: func(o *office) {
				freeze := o.freeze(`{"everything":true}`)
				asked := o.ask(refundOf("5"))
				o.thaw(freeze)
				o.decide(asked, approve).Want(200)
			},
			ifDenied: []string{"allowed denied 1"},
		},
		"allowed at its deadline": {
			rules: []string{quietRefunds},
			ask: func(o *office) {
				asked := o.ask(refund)
				o.outwait(asked)
				o.want(o.read(asked), "decided_by", `["rule:quiet"]`)
			},
			ifAllowed: []string{"reviewed allowed 1"}, ifDenied: []string{"reviewed denied 1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOffice(t)
			unchanged := "rules: []"
			if c.rules != nil {
				o.enact(c.rules...)
				unchanged = rulesOf(c.rules...)
			}
			c.ask(o)
			o.want(o.wantChanges(unchanged), "approvals", "1", "reviews_saved", "0", "reviews_added", "0", "newly_denied", "0")
			o.wantChanges(rulesOf(allowAll), c.ifAllowed...)
			o.wantChanges(rulesOf(denyAll), c.ifDenied...)
		})
	}
}

func TestAReplayShowsNoMaskedValue(t *testing.T) {
	o := newOffice(t)
	const card = "4242424242424242"
	o.enact(`name: masked, effect: allow, redact: [/amount_cents]`)
	o.ask(refundOf(quote(card)))
	report := o.wantChanges(rulesOf(`name: cards, effect: deny, when: "int(args.amount_cents + 'x') > 0"`), "allowed denied 1")
	if o.want(report, "rules/0/failures/0/cause", `"invalid value"`); strings.Contains(string(report.Body), card) {
		t.Errorf("got %s", report.Body)
	}
}

func TestAReplayCountsEachRuleThatAFailedCallIsHeldTo(t *testing.T) {
	o := newOffice(t)
	o.reach("decided", refundOf(`"5"`))
	draft := rulesOf(`name: small, when: args.amount_cents < 10, effect: review`, `name: rest, effect: review, quorum: 2`)
	o.want(o.wantChanges(draft), "rules/0/matched", "1", "rules/0/failed", "1", "rules/1/matched", "1", "rules/2/matched", "0")
}
