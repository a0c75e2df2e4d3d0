package approvals

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const (
	wordsOfApproval  = "yes approve ok confirm accept agreed 批准 同意 确认 通过 好的 可以"
	wordsOfRejection = "no deny reject refuse cancel disagree 拒绝 不同意 不通过 取消 否 不要"
)

func replyTo(ws *servertest.Workspace, approval *response, reply string) *response {
	ws.T.Helper()
	return ws.Reviewer.Post(pathOf(approval)+"/decisions", `{"reply":`+reply+`}`)
}

func TestEveryShortReply(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for decision, words := range map[string]string{approve: wordsOfApproval, reject: wordsOfRejection} {
		verdict := map[string]string{approve: "true", reject: "false"}[decision]
		for _, word := range strings.Fields(words) {
			asked := ws.Ask(ownThread(refund))
			replyTo(ws, asked, quote(word)).Want(200).WantJSON("decisions", "["+decision+"]")
			// Only a reply that means the same is a repeat.
			for _, same := range []string{" " + strings.ToUpper(word) + ".\r\n", word + "!", "\u3000" + word + "。", word + "！\u00a0"} {
				replyTo(ws, asked, quote(same)).Want(200)
			}
		}
		for _, reply := range []string{verdict, `{"approved":` + verdict + `}`, `{"approved":` + verdict + `,"reason":null,"modified_args":null}`} {
			replyTo(ws, ws.Ask(ownThread(refund)), reply).Want(200).WantJSON("decisions", "["+decision+"]")
		}
	}
}

func TestAnyOtherReplyIsRefusedWithWhatIsAccepted(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(refund)
	replies := []string{`1`, `0`, `[]`, `["yes"]`, `{}`, `{"approved":"false"}`, `{"approved":1}`, `{"approved":null}`, batch(reject)}
	for _, text := range []string{
		"", " ", ".", "y", "yess", "yes?", "yes...", "!yes", "yes no", "yes, approve", "yes\x00", "y e s", "okay", "approved", "agree", "not approved",
		"not ok", "no, looks broken", "nope", "stop", "true", "不可以", "不行", "不批准", "同意吗", "可以？", "否定",
	} {
		replies = append(replies, quote(text))
	}
	for _, reply := range replies {
		refusal := replyTo(ws, asked, reply)
		refusal.WantFaultAt("/reply")
		refusal.WantMention("detail", strings.Fields(wordsOfApproval+" "+wordsOfRejection+" true false approved")...)
	}
	wantRefusals(ws, pathOf(asked)+"/decisions", ws.Reviewer, `{"reply":{"approved":true}}`, []refusal{
		{pointer: "/reply/modifed_args", value: `{}`, hint: "modified_args"},
		{pointer: "/reply/modified_args", value: `[]`},
		{pointer: "/reply/modified_result", value: `"x"`, hint: "modified_args"},
		{pointer: "/reply/reason", value: `"Fine"`},
		{pointer: "/reply", value: `{"approved":false,"modified_args":{"amount_cents":1}}`},
		{pointer: "/reply", value: `null`, faultAt: "/decisions"},
		{pointer: "/decisions", value: "[" + approve + "]", faultAt: "/reply"},
	})
	ws.Read(asked.ID()).WantSameAs(asked)
	replyTo(ws, ws.Ask(ownThread(refundAndPage)), `"yes"`).WantFaultAt("/reply")
	replyTo(ws, ws.Ask(ownThread(allowingOnly(refund, `["approve"]`))), `"no"`).WantFaultAt("/reply")
}

func TestAReplyCanEditOrGiveAReason(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(with(refund, "/review_configs/0/args_schema", `{"required":["order_id"],"additionalProperties":{"maximum":5000}}`))
	for _, key := range []string{"amount_cents", "decisions"} {
		replyTo(ws, asked, `{"approved":true,"modified_args":{"`+key+`":5001}}`).WantFaultAt("/reply/modified_args/" + key)
	}
	const halved = `{"approved":true,"modified_args":{"note":null,"amount_cents":2100}}`
	edited := replyTo(ws, asked, halved).Want(200)
	edited.WantJSON("resume/i1/decisions/0/edited_action/args", `{"order_id":"A-1001","amount_cents":2100,"note":null}`)
	replyTo(ws, asked, halved).WantSameAs(edited)
	replyTo(ws, asked, `"yes"`).WantConflict("already_closed", "decided")

	replyTo(ws, ws.Ask(ownThread(refund)), `{"approved":false,"reason":"Too late"}`).WantEquivalent("decisions/0", rejecting("Too late"))
	replyTo(ws, ws.Ask(ownThread(lookup)), `{"approved":true,"modified_result":false}`).WantJSON("decisions/0/edited_result", "false")
}

func TestWhereOnlyAResponseIsAllowedTheReplyIsTheAnswer(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for _, answer := range []string{`"no"`, `" Yes. "`, `false`, `9007199254740993`, `{"approved":false}`} {
		replyTo(ws, ws.Ask(ownThread(shipIt)), answer).Want(200).WantJSON("resume/i1", answer)
	}
	replyTo(ws, ws.Ask(shipIt), `" "`).WantFaultAt("/reply")

	enact(ws, `name: by-hand, effect: review, allowed_decisions: [respond]`)
	narrowed := ws.Ask(ownThread(refund))
	narrowed.WantJSON("review_configs/0/allowed_decisions", `["respond"]`)
	replyTo(ws, narrowed, `"Refunded by hand"`).Want(200).WantJSON("decisions/0/message", `"Refunded by hand"`)
}

func TestAReplyIsAVoteLikeAnyOther(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, anyTwo+", redact: [/card_number]")
	asked := ws.Ask(cardRefund())
	path, fay := pathOf(asked)+"/decisions", ws.As(auth.Reviewer, "fay")
	replyTo(ws, asked, `"yes"`).WantFaultAt("/version")
	fay.Post(path, `{"version":1,"reply":{"approved":true,"modified_args":{"to":`+theMask+`}}}`).WantFaultAt("/reply/modified_args/to")
	wantMasked(ws, fay.Post(path, `{"version":1,"reply":{"approved":true,"modified_args":{"amount_cents":1,"card_number":`+theMask+`}}}`).Want(200))
	ws.Reviewer.Post(path, `{"version":1,"reply":"yes"}`).WantConflict("stale_version", "pending")
	wantMasked(ws, ws.Reviewer.Post(path, `{"version":2,"reply":"yes"}`).Want(200))
	ws.Read(asked.ID()).WantJSON("decisions/0/edited_action/args", with(at(cardRefund(), "action_requests/0/args"), "/amount_cents", "1"))
}

// A key's groups are cached, and an edit can bring in a rule that depends on them.
func TestAnEditByReplyCountsOnlyForTheGroupsOfTheMoment(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, bigOfFinance)
	asked, fay := ws.Ask(refund), ws.As(auth.Reviewer, "fay", "finance")
	fay.Get(pathOf(asked)).Want(200)
	ws.Exec(`UPDATE principals SET groups = '{}' WHERE workspace_id = (SELECT id FROM workspaces WHERE name = $1)`, ws.Name)
	edited := fay.Post(pathOf(asked)+"/decisions", `{"reply":{"approved":true,"modified_args":{"amount_cents":10000}}}`).Want(200)
	edited.WantJSON("status", `"pending"`, "reviews/0/rules/1/votes_needed", "2")
}
