package approvals

import (
	"strings"
	"testing"
)

const (
	editedArgs = "/decisions/0/edited_action/args"
	maskedPay  = `name: pay, tools: [pay], effect: review, quorum: 2, redact: [/iban, /otp, /items/*/card]`
)

func payment(args string) string { return with(callsTo("pay"), "/action_requests/0/args", args) }

func TestAQuorumNeverVotesOnAMaskedChange(t *testing.T) {
	o := newOffice(t)
	o.enact(maskedPay)
	const args = `{"to":"alice","iban":"DE00GOOD","note":"to DE00GOOD","items":[{"n":1,"card":"aaaa"},{"n":2,"card":"bbbb"}]}`
	asked := o.ask(payment(args))
	shown := string(o.reviewer.Get(pathOf(asked)).At("action_requests/0/args"))
	for _, hidden := range []string{
		with(shown, "/iban", `"DE99EVIL"`), with(shown, "/otp", `"alice"`), with(shown, "/to", `"mallory"`, "/otp", `"mallory"`),
		with(shown, "/iban", `"DE00GOOD"`), with(shown, "/otp", "null"), with(shown, "/items", `[{"n":1,"card":"bbbb"},{"n":2,"card":"aaaa"}]`),
	} {
		o.wantFaultAt(voteOn(o.reviewer, asked, 1, edit(hidden)), editedArgs)
	}

	for i, change := range [][]string{{"/items/0/n", "3"}, {"/items/1/n", "4"}, {"/iban", absent}} {
		shown = with(shown, change...)
		o.want(voteOn(o.reviewer, asked, i+1, edit(shown)).Want(200), "action_requests/0/args", shown)
	}
	o.want(voteOn(o.member("erin"), asked, 4, approve).Want(200), "decisions/0/edited_action/args", shown)
	o.want(o.read(asked), "decisions/0/edited_action/args", `{"to":"alice","note":"to DE00GOOD","items":[{"n":3,"card":"aaaa"},{"n":4,"card":"bbbb"}]}`)
}

func TestAnEditHidesNothingElse(t *testing.T) {
	o := newOffice(t)
	o.enact(maskedPay, `name: alone, tools: [note], effect: review, redact: [/otp]`)
	asked := o.ask(with(callsTo("note", "pay"), "/action_requests/1/args", `{"to":"alice"}`))
	o.want(voteOn(o.reviewer, asked, 1, edit(`{"otp":"alice"}`), approve).Want(200),
		"action_requests/0/args", `{"otp":"[redacted]"}`, "action_requests/1/args", `{"to":"alice"}`)
}

func TestSeveralEditsCannotSwapMaskedValuesUnseen(t *testing.T) {
	o := newOffice(t)
	o.enact(maskedPay)
	to := func(names ...string) string {
		return edit(`{"items":[{"to":"` + strings.Join(names, `","card":"[redacted]"},{"to":"`) + `","card":"[redacted]"}]}`)
	}
	for _, edits := range [][]string{
		{to("mal"), to("alice")},
		{to("mal"), to("Alice")},
		{to("x", "mal"), to("x", "alice"), to("mal", "alice")},
		{to("mal", "alice"), to("Alice", "alice"), to("Alice", "Mal")},
	} {
		asked := o.ask(payment(`{"items":[{"to":"alice","card":"aaaa"},{"to":"mal","card":"bbbb"}]}`))
		status := 200
		for i := 0; i < len(edits) && status == 200; i++ {
			status = voteOn(o.reviewer, asked, i+1, edits[i]).Status
		}
		if status != 422 {
			t.Errorf("%s ended in %d", edits, status)
		}
	}
}
