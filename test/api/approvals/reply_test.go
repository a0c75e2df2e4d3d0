package approvals

import (
	"strings"
	"testing"
)

const (
	wordsOfApproval  = "yes approve ok confirm accept agreed 批准 同意 确认 通过 好的 可以"
	wordsOfRejection = "no deny reject refuse cancel disagree 拒绝 不同意 不通过 取消 否 不要"
)

func (o *office) replyTo(approval *response, reply string) *response {
	o.t.Helper()
	return o.reviewer.Post(pathOf(approval)+"/decisions", `{"reply":`+reply+`}`)
}

func TestEveryShortReply(t *testing.T) {
	o := newOffice(t)
	for decision, words := range map[string]string{approve: wordsOfApproval, reject: wordsOfRejection} {
		verdict := map[string]string{approve: "true", reject: "false"}[decision]
		for _, word := range strings.Fields(words) {
			asked := o.ask(ownThread(refund))
			o.want(o.replyTo(asked, quote(word)).Want(200), "decisions", "["+decision+"]")
			// Only a reply that means the same is a repeat.
			for _, same := range []string{" " + strings.ToUpper(word) + ".\r\n", word + "!", "\u3000" + word + "。", word + "！\u00a0"} {
				o.replyTo(asked, quote(same)).Want(200)
			}
		}
		for _, reply := range []string{verdict, `{"approved":` + verdict + `}`, `{"approved":` + verdict + `,"reason":null,"modified_args":null}`} {
			o.want(o.replyTo(o.ask(ownThread(refund)), reply).Want(200), "decisions", "["+decision+"]")
		}
	}
}

func TestAnyOtherReplyIsRefusedWithWhatIsAccepted(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(refund)
	replies := []string{`1`, `0`, `[]`, `["yes"]`, `{}`, `{"approved":"false"}`, `{"approved":1}`, `{"approved":null}`, batch(reject)}
	for _, text := range []string{
		"", " ", ".", "y", "yess", "yes?", "yes...", "!yes", "yes no", "yes, approve", "yes\x00", "y e s", "okay", "approved", "agree", "not approved",
		"not ok", "no, looks broken", "nope", "stop", "true", "不可以", "不行", "不批准", "同意吗", "可以？", "否定",
	} {
		replies = append(replies, quote(text))
	}
	for _, reply := range replies {
		refusal := o.replyTo(asked, reply)
		o.wantFaultAt(refusal, "/reply")
		o.wantMention(refusal, "detail", strings.Fields(wordsOfApproval+" "+wordsOfRejection+" true false approved")...)
	}
	o.wantRefusals(pathOf(asked)+"/decisions", o.reviewer, `{"reply":{"approved":true}}`, []refusal{
		{pointer: "/reply/modifed_args", value: `{}`, hint: "modified_args"},
		{pointer: "/reply/modified_args", value: `[]`},
		{pointer: "/reply/modified_result", value: `"x"`, hint: "modified_args"},
		{pointer: "/reply/reason", value: `"Fine"`},
		{pointer: "/reply", value: `{"approved":false,"modified_args":{"amount_cents":1}}`},
		{pointer: "/reply", value: `null`, faultAt: "/decisions"},
		{pointer: "/decisions", value: "[" + approve + "]", faultAt: "/reply"},
	})
	o.wantSame(o.read(asked), asked)
	o.wantFaultAt(o.replyTo(o.ask(ownThread(refundAndPage)), `"yes"`), "/reply")
	o.wantFaultAt(o.replyTo(o.ask(ownThread(allowingOnly(refund, `["approve"]`))), `"no"`), "/reply")
}

func TestAReplyCanEditOrGiveAReason(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(with(refund, "/review_configs/0/args_schema", `{"required":["order_id"],"additionalProperties":{"maximum":5000}}`))
	for _, key := range []string{"amount_cents", "decisions"} {
		o.wantFaultAt(o.replyTo(asked, `{"approved":true,"modified_args":{"`+key+`":5001}}`), "/reply/modified_args/"+key)
	}
	const halved = `{"approved":true,"modified_args":{"note":null,"amount_cents":2100}}`
	edited := o.replyTo(asked, halved).Want(200)
	o.want(edited, "resume/i1/decisions/0/edited_action/args", `{"order_id":"A-1001","amount_cents":2100,"note":null}`)
	o.wantSame(o.replyTo(asked, halved), edited)
	o.wantConflict(o.replyTo(asked, `"yes"`), "already_closed", "decided")

	o.wantEquivalent(o.replyTo(o.ask(ownThread(refund)), `{"approved":false,"reason":"Too late"}`), "decisions/0", rejecting("Too late"))
	o.want(o.replyTo(o.ask(ownThread(lookup)), `{"approved":true,"modified_result":false}`), "decisions/0/edited_result", "false")
}

func TestWhereOnlyAResponseIsAllowedTheReplyIsTheAnswer(t *testing.T) {
	o := newOffice(t)
	for _, answer := range []string{`"no"`, `" Yes. "`, `false`, `9007199254740993`, `{"approved":false}`} {
		o.want(o.replyTo(o.ask(ownThread(shipIt)), answer).Want(200), "resume/i1", answer)
	}
	o.wantFaultAt(o.replyTo(o.ask(shipIt), `" "`), "/reply")

	o.enact(`name: by-hand, effect: review, allowed_decisions: [respond]`)
	narrowed := o.ask(ownThread(refund))
	o.want(narrowed, "review_configs/0/allowed_decisions", `["respond"]`)
	o.want(o.replyTo(narrowed, `"Refunded by hand"`).Want(200), "decisions/0/message", `"Refunded by hand"`)
}

func TestAReplyIsAVoteLikeAnyOther(t *testing.T) {
	o := newOffice(t)
	o.enact(anyTwo + ", redact: [/card_number]")
	asked := o.ask(cardRefund())
	path, fay := pathOf(asked)+"/decisions", o.member("fay")
	o.wantFaultAt(o.replyTo(asked, `"yes"`), "/version")
	o.wantFaultAt(fay.Post(path, `{"version":1,"reply":{"approved":true,"modified_args":{"to":`+theMask+`}}}`), "/reply/modified_args/to")
	o.wantMasked(fay.Post(path, `{"version":1,"reply":{"approved":true,"modified_args":{"amount_cents":1,"card_number":`+theMask+`}}}`).Want(200))
	o.wantConflict(o.reviewer.Post(path, `{"version":1,"reply":"yes"}`), "stale_version", "pending")
	o.wantMasked(o.reviewer.Post(path, `{"version":2,"reply":"yes"}`).Want(200))
	o.want(o.read(asked), "decisions/0/edited_action/args", with(at(cardRefund(), "action_requests/0/args"), "/amount_cents", "1"))
}

// A key's groups are cached, and an edit can bring in a rule that depends on them.
func TestAnEditByReplyCountsOnlyForTheGroupsOfTheMoment(t *testing.T) {
	o := newOffice(t)
	o.enact(bigOfFinance)
	asked, fay := o.ask(refund), o.member("fay", "finance")
	fay.Get(pathOf(asked)).Want(200)
	o.exec(`UPDATE principals SET groups = '{}' WHERE workspace_id = (SELECT id FROM workspaces WHERE name = $1)`, o.workspace)
	edited := fay.Post(pathOf(asked)+"/decisions", `{"reply":{"approved":true,"modified_args":{"amount_cents":10000}}}`).Want(200)
	o.want(edited, "status", `"pending"`, "reviews/0/rules/1/votes_needed", "2")
}
