package approvals

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const (
	editedArgs = "/decisions/0/edited_action/args"
	maskedPay  = `name: pay, tools: [pay], effect: review, quorum: 2, redact: [/iban, /otp, /items/*/card]`
)

func payment(args string) string { return with(callsTo("pay"), "/action_requests/0/args", args) }

func TestAQuorumNeverVotesOnAMaskedChange(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, maskedPay)
	const args = `{"to":"alice","iban":"DE00GOOD","note":"to DE00GOOD","items":[{"n":1,"card":"aaaa"},{"n":2,"card":"bbbb"}]}`
	asked := ws.Ask(payment(args))
	shown := string(ws.Reviewer.Get(pathOf(asked)).At("action_requests/0/args"))
	for _, hidden := range []string{
		with(shown, "/iban", `"DE99EVIL"`), with(shown, "/otp", `"alice"`), with(shown, "/to", `"mallory"`, "/otp", `"mallory"`),
		with(shown, "/iban", `"DE00GOOD"`), with(shown, "/otp", "null"), with(shown, "/items", `[{"n":1,"card":"bbbb"},{"n":2,"card":"aaaa"}]`),
	} {
		voteOn(ws.Reviewer, asked, 1, edit(hidden)).WantFaultAt(editedArgs)
	}

	for i, change := range [][]string{{"/items/0/n", "3"}, {"/items/1/n", "4"}, {"/iban", absent}} {
		shown = with(shown, change...)
		voteOn(ws.Reviewer, asked, i+1, edit(shown)).Want(200).WantJSON("action_requests/0/args", shown)
	}
	voteOn(ws.As(auth.Reviewer, "erin"), asked, 4, approve).Want(200).WantJSON("decisions/0/edited_action/args", shown)
	ws.Read(asked.ID()).WantJSON("decisions/0/edited_action/args", `{"to":"alice","note":"to DE00GOOD","items":[{"n":3,"card":"aaaa"},{"n":4,"card":"bbbb"}]}`)
}

func TestAnEditHidesNothingElse(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, maskedPay, `name: alone, tools: [note], effect: review, redact: [/otp]`)
	asked := ws.Ask(with(callsTo("note", "pay"), "/action_requests/1/args", `{"to":"alice"}`))
	voteOn(ws.Reviewer, asked, 1, edit(`{"otp":"alice"}`), approve).Want(200).WantJSON(
		"action_requests/0/args", `{"otp":"[redacted]"}`, "action_requests/1/args", `{"to":"alice"}`)
}

func TestSeveralEditsCannotSwapMaskedValuesUnseen(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, maskedPay)
	to := func(names ...string) string {
		return edit(`{"items":[{"to":"` + strings.Join(names, `","card":"[redacted]"},{"to":"`) + `","card":"[redacted]"}]}`)
	}
	for _, edits := range [][]string{
		{to("mal"), to("alice")},
		{to("mal"), to("Alice")},
		{to("x", "mal"), to("x", "alice"), to("mal", "alice")},
		{to("mal", "alice"), to("Alice", "alice"), to("Alice", "Mal")},
	} {
		asked := ws.Ask(payment(`{"items":[{"to":"alice","card":"aaaa"},{"to":"mal","card":"bbbb"}]}`))
		status := 200
		for i := 0; i < len(edits) && status == 200; i++ {
			status = voteOn(ws.Reviewer, asked, i+1, edits[i]).Status
		}
		if status != 422 {
			t.Errorf("%s ended in %d", edits, status)
		}
	}
}
