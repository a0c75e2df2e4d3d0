package approval_test

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// decisionRule sends one decision on one action. With no fault, it must be recorded as it was sent.
type decisionRule struct {
	rule     string
	action   approval.Action
	decision approval.Decision
	faultAt  string
}

func checkDecisions(t *testing.T, rules []decisionRule) {
	for _, r := range rules {
		outcome := decided(r.decision)
		if r.faultAt != "" {
			outcome = invalid("/decisions/0" + r.faultAt)
		}
		run(t, []scenario{{r.rule, ask(r.action), steps{votes(ann, r.decision)}, want{outcome}}})
	}
}

func changed[T any](value T, change func(*T)) T {
	change(&value)
	return value
}

func withMessage(decision approval.Decision) approval.Decision {
	decision.Message = "Note"
	return decision
}

func TestDecisionsOnAToolCall(t *testing.T) {
	withSchema := refund()
	withSchema.ArgsSchema = rawjson.Value(`{"properties":{"amount":{"maximum":5000}}}`)
	merging := refund()
	merging.EditMerges = true
	checkDecisions(t, []decisionRule{
		{"it can be approved", refund(), approve, ""},
		{"rejected with a message", refund(), rejectWith("Too much"), ""},
		{"answered in the tool's place", refund(), respond("Paid by hand"), ""},
		{"or edited, which replaces all the arguments", refund(), edit(`{"amount":1}`), ""},
		{"only as the agent allows", refund(approval.Approve, approval.Reject), editAmount(1), "/type"},
		{"which goes for rejecting too", refund(approval.Approve), reject, "/type"},
		{"an approval has no message", refund(), withMessage(approve), "/message"},
		{"nor has an edit", refund(), withMessage(editAmount(1)), "/message"},
		{"an approval has no arguments", refund(), changed(editAmount(1), func(d *approval.Decision) { d.Type = approval.Approve }),
			"/edited_action"},
		{"a rejection has no value", refund(), changed(answer(`1`), func(d *approval.Decision) { d.Type = approval.Reject }), "/value"},
		{"an edit must have arguments", refund(), approval.Decision{Type: approval.Edit}, "/edited_action"},
		{"which are an object", refund(), edit(`[1]`), "/edited_action/args"},
		{"an edit cannot rename the tool", refund(),
			changed(editAmount(1), func(d *approval.Decision) { d.EditedAction.Name = "drop_table" }), "/edited_action/name"},
		{"there is no result to edit yet", refund(), editResult(`"paid"`), "/edited_result"},
		{"and no route to choose", refund(), via("act", approve), "/goto"},
		{"an edit within args_schema passes", withSchema, editAmount(5000), ""},
		{"one beyond it does not", withSchema, editAmount(5001), "/edited_action/args/amount"},
		{"where the framework merges edits, a key can change", merging, editAmount(1), ""},
		{"but cannot be removed", merging, edit(`{"amount":1}`), "/edited_action/args/order"},
		{"a task is like a tool call", changed(refund(), func(a *approval.Action) { a.Kind = approval.KindTask }), editAmount(1), ""},
		{"so is an agent's turn", changed(refund(), func(a *approval.Action) { a.Kind = approval.KindAgent }), editAmount(1), ""},
	})
}

func TestDecisionsOnAResult(t *testing.T) {
	checkDecisions(t, []decisionRule{
		{"it can be released", refundResult(), approve, ""},
		{"withheld", refundResult(), reject, ""},
		{"or replaced by any value", refundResult(), editResult(`false`), ""},
		{"which must be given", refundResult(), approval.Decision{Type: approval.Edit}, "/edited_result"},
		{"it is too late to edit the arguments", refundResult(), editAmount(1), "/edited_action"},
		{"only an edit replaces it", refundResult(), changed(editResult(`1`), func(d *approval.Decision) { d.Type = approval.Approve }),
			"/edited_result"},
	})
}

func TestDecisionsAtABreakpoint(t *testing.T) {
	afterNode := changed(breakpoint(), func(a *approval.Action) { a.Stage = approval.After })
	checkDecisions(t, []decisionRule{
		{"an approval may choose one of the routes", breakpoint(), via("escalate", approve), ""},
		{"so may an edit", breakpoint(), via("act", editAmount(1)), ""},
		{"no other route is taken", breakpoint(), via("delete", approve), "/goto"},
		{"a rejection goes nowhere", breakpoint(), via("act", reject), "/goto"},
		{"after a node, it is still the state that is edited", afterNode, editAmount(1), ""},
	})
	run(t, []scenario{
		{"an edit gives the keys to change, and the whole state is recorded", ask(breakpoint()),
			steps{votes(ann, edit(`{"amount":1}`))}, want{decided(editAmount(1))}},
	})
}

func TestAnswersToAQuestion(t *testing.T) {
	withOptions := question()
	withOptions.Options = rawjson.Value(`["Leipzig",2]`)
	withSchema := question()
	withSchema.ResponseSchema = rawjson.Value(`{"type":"object","properties":{"count":{"type":"integer"}}}`)
	checkDecisions(t, []decisionRule{
		{"an answer is text", question(), respond("Leipzig"), ""},
		{"or any JSON", question(), answer(`{"count":2}`), ""},
		{"but not both", question(), withMessage(answer(`1`)), "/value"},
		{"and not blank", question(), respond(" \n"), "/message"},
		{"a plain question cannot be approved", question(), approve, "/type"},
		{"an option may be sent as a message", withOptions, respond("Leipzig"), ""},
		{"or as a value", withOptions, answer(`2`), ""},
		{"its letter case matters", withOptions, respond("leipzig"), "/message"},
		{"so does its type", withOptions, answer(`"2"`), "/value"},
		{"an answer within response_schema passes", withSchema, answer(`{"count":2}`), ""},
		{"one beyond it does not", withSchema, answer(`{"count":"two"}`), "/value/count"},
		{"a message is held to the schema too", withSchema, respond("two"), "/message"},
	})
}

func TestBallots(t *testing.T) {
	tooLong := rawjson.Text(strings.Repeat("x", 5<<20+512<<10+1))
	unnamed := changed(editAmount(1), func(d *approval.Decision) { d.EditedAction.Name = "" })
	run(t, []scenario{
		{"decisions go to actions in order", ask(refund(), refund()), steps{votes(ann, reject, approve)}, want{decided(reject, approve)}},
		{"too few are refused", ask(refund(), refund()), steps{votes(ann, approve)}, want{invalid("/decisions")}},
		{"so are too many", ask(refund()), steps{votes(ann, approve, approve)}, want{invalid("/decisions")}},
		{"one bad decision refuses them all, and each fault is named", ask(refund(), question(), question()),
			steps{votes(ann, approve, approve, reject)}, want{invalid("/decisions/1/type", "/decisions/2/type")}},
		{"an edit may leave out the tool's name", ask(refund()), steps{votes(ann, unnamed)}, want{decided(editAmount(1))}},
		{"a blank message is none", ask(refund()), steps{votes(ann, rejectWith("  "))}, want{decided(reject)}},
		{"a rule narrows the decisions", refunds(permitting(review(1), approval.Approve)), steps{votes(ann, editAmount(1))},
			want{invalid("/decisions/0/type")}},
		{"and never widens them", under(ask(refund(approval.Reject)), permitting(review(1), approval.Approve, approval.Reject)),
			steps{votes(ann, approve)}, want{invalid("/decisions/0/type")}},
		{"nobody edits under a freeze", ask(refund()), steps{isFrozen, votes(ann, editAmount(1))}, want{refused(problem.Frozen)}},
		{"or responds", ask(refund()), steps{isFrozen, votes(ann, respond("Paid"))}, want{refused(problem.Frozen)}},
		{"an answer may have 5.5 MiB", ask(refund()), steps{votes(ann, respond(tooLong))}, want{refused(problem.BodyTooLarge)}},
		{"so may a reason", ask(refund()), steps{cancels("ann", tooLong)}, want{refused(problem.BodyTooLarge)}},
	})
}

func TestShortReplies(t *testing.T) {
	var scenarios []scenario
	for _, word := range strings.Fields("yes approve ok confirm accept agreed 批准 同意 确认 通过 好的 可以") {
		scenarios = append(scenarios, scenario{word + " approves", ask(refund()), steps{replies(ann, `"`+word+`"`)}, want{decided(approve)}})
	}
	for _, word := range strings.Fields("no deny reject refuse cancel disagree 拒绝 不同意 不通过 取消 否 不要") {
		scenarios = append(scenarios, scenario{word + " rejects", ask(refund()), steps{replies(ann, `"`+word+`"`)}, want{decided(reject)}})
	}
	for _, r := range []struct {
		rule   string
		action approval.Action
		reply  string
		want   want
	}{
		{"case, space and one closing mark are ignored", refund(), `" YES! "`, want{decided(approve)}},
		{"true approves", refund(), `true`, want{decided(approve)}},
		{"false rejects", refund(), `false`, want{decided(reject)}},
		{"an object approves", refund(), `{"approved":true}`, want{decided(approve)}},
		{"or rejects with a reason", refund(), `{"approved":false,"reason":"Too much"}`, want{decided(rejectWith("Too much"))}},
		{"modified_args is merged over the arguments", refund(), `{"approved":true,"modified_args":{"amount":1}}`, want{decided(editAmount(1))}},
		{"modified_result replaces a result", refundResult(), `{"approved":true,"modified_result":"paid"}`, want{decided(editResult(`"paid"`))}},
		{"the word must be the whole reply", refund(), `"not approved"`, want{invalid("/reply")}},
		{"a question is no answer", refund(), `"yes?"`, want{invalid("/reply")}},
		{"approved must be a boolean", refund(), `{"approved":"false"}`, want{invalid("/reply")}},
		{"an approval has no reason", refund(), `{"approved":true,"reason":"Fine"}`, want{invalid("/reply/reason")}},
		{"a rejection modifies nothing", refund(), `{"approved":false,"modified_args":{}}`, want{invalid("/reply")}},
		{"the decision must be allowed", refund(approval.Approve), `"no"`, want{invalid("/reply")}},
		{"a fault is named in the reply's own terms", refundResult(), `{"approved":true,"modified_args":{}}`,
			want{invalid("/reply/modified_args"), advises("send modified_result")}},
		{"for a result too", refund(), `{"approved":true,"modified_result":1}`,
			want{invalid("/reply/modified_result"), advises("send modified_args")}},
		{"where only respond is allowed, no is an answer", question(), `"no"`, want{decided(respond("no"))}},
		{"and so is false", question(), `false`, want{decided(answer(`false`))}},
	} {
		scenarios = append(scenarios, scenario{r.rule, ask(r.action), steps{replies(ann, r.reply)}, r.want})
	}
	run(t, append(scenarios,
		scenario{"a batch takes no short reply", ask(refund(), refund()), steps{replies(ann, `"yes"`)}, want{invalid("/reply")}},
		scenario{"a reply may be repeated", ask(refund()), steps{replies(ann, `"yes"`), replies(ann, `"ok"`)}, want{changesNothing()}},
	))
}
