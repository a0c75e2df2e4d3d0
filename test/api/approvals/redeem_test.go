package approvals

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/signing"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/servertest"
)

const redeemPath = "/v1/receipts/redeem"

// callOf is an action as the agent asked for it, with its receipt from a claim's reply.
func callOf(claimed *response, action int) string {
	return with(string(claimed.At(fmt.Sprint("action_requests/", action))), "/receipt", string(claimed.At(fmt.Sprint("receipts/", action))))
}

func (o *office) redeem(claimed *response, action int) *response {
	o.t.Helper()
	return o.agent.Post(redeemPath, callOf(claimed, action))
}

func TestAnyAgentRedeemsEachActionOnce(t *testing.T) {
	o := newOffice(t)
	claimed, tools := o.grant(refundAndPage, approve, approve), o.as(auth.Agent, "tools")
	redeemed := tools.Post(redeemPath, callOf(claimed, 1)).Want(200)
	o.want(redeemed, "approval_id", string(claimed.At("id")), "action", "1", "name", `"page_oncall"`, "agent", `"billing"`, "decided_by", `["dana"]`)
	o.want(o.read(claimed), "outcomes/0/redeemed", "false", "outcomes/1/redeemed", "true", "outcomes/1/status", `"unknown"`)

	o.wantProblem(tools.Post(redeemPath, callOf(claimed, 1)), 409, "already_redeemed")
	o.wantProblem(o.redeem(o.claim(claimed, holder).Want(200), 1), 409, "already_redeemed")
	o.redeem(claimed, 0).Want(200)
	o.wantEvents(claimed, "created", "decided", "claimed", "redeemed", "redemption_refused", "redemption_refused", "redeemed")
}

func TestOfRacingRedemptionsOneWinsForEachActionHoweverManyReceiptsItHas(t *testing.T) {
	o := newOffice(t)
	twins := with(refund, "/action_requests", listOf(2, at(refund, "action_requests/0")))
	asked := o.decide(o.ask(twins), approve, approve).Want(200)
	claims := together(16, func(int) *response { return o.claim(asked, holder) })
	var winners [2]int
	for i, reply := range together(len(claims), func(i int) *response { return o.redeem(claims[i], i%2) }) {
		if reply.Status == 200 {
			winners[i%2]++
		} else {
			o.wantProblem(reply, 409, "already_redeemed")
		}
	}
	if winners != [2]int{1, 1} {
		t.Errorf("the two actions have %v winners", winners)
	}
}

func TestOnlyTheFinalCallRedeemsAndAMismatchSpendsNothing(t *testing.T) {
	o := newOffice(t)
	claimed := o.grant(refundAndPage, edit(`{"amount_cents":2100,"user":9007199254740993,"note":"é"}`), approve)
	asAsked := callOf(claimed, 0)
	asEdited := with(asAsked, "/args", `{"note":"\u00e9","user":9007199254740993,"amount_cents":2.1e3}`)
	for _, call := range []string{
		asAsked,
		with(asEdited, "/args/user", "9007199254740992"),
		with(asEdited, "/args/amount_cents", `"2100"`),
		with(asEdited, "/args/note", `"e\u0301"`),
		with(asEdited, "/args/note", absent),
		with(asEdited, "/args/force", "null"),
		with(asEdited, "/name", `"Refund_Order"`),
		with(asEdited, "/receipt", string(claimed.At("receipts/1"))),
	} {
		o.wantProblem(o.agent.Post(redeemPath, call), 409, "receipt_mismatch")
	}
	o.agent.Post(redeemPath, asEdited).Want(200)
}

func TestAnExpiredReceiptIsReplacedByRepeatingTheClaim(t *testing.T) {
	t.Parallel()
	o := officeOn(t, servertest.Start(t))
	hasty := o.server.Replica(func(config *server.Config) { config.ReceiptLifetime = time.Nanosecond })
	asked := o.reach("decided", refund)
	expired := hasty.WithKey(o.agent.Key).Post(pathOf(asked)+"/claim", `{"holder":"`+holder+`"}`).Want(200)
	o.wantProblem(o.redeem(expired, 0), 409, "receipt_expired")
	o.redeem(o.claim(asked, holder), 0).Want(200)
}

func TestAReceiptEndsWithItsOwnOutcomeAndNotWithTheNextAsk(t *testing.T) {
	o := newOffice(t)
	claimed := o.grant(refundAndPage, approve, approve)
	o.report(claimed, outcome(0, "failed")).Want(200)
	o.ask(refundAndPage)
	o.wantProblem(o.redeem(claimed, 0), 409, "already_redeemed")
	o.redeem(claimed, 1).Want(200)
}

func TestAReceiptIsNoGoodInAnotherWorkspace(t *testing.T) {
	o := newOffice(t)
	claimed, elsewhere := o.grant(refund, approve), officeOn(t, o.server)
	o.wantNoChange(func() { o.wantProblem(elsewhere.redeem(claimed, 0), 409, "invalid_receipt") })
	o.redeem(claimed, 0).Want(200)
}

func TestOnlyWhatTheServiceSignedAsAReceiptRedeems(t *testing.T) {
	o := newOffice(t)
	claimed := o.grant(refund, approve)
	genuine := claimed.Text("receipts/0")
	header, claims := o.verifyOffline(genuine)
	parts := strings.Split(genuine, ".")
	encode := func(json string) string { return base64.RawURLEncoding.EncodeToString([]byte(json)) }
	headerWith := func(pointer, value string) string { return encode(with(string(header.Body), pointer, value)) }
	byStranger, err := signing.KeyFromSeed(make([]byte, 32)).Sign(header.Text("typ"), claims.Body)
	if err != nil {
		t.Fatal(err)
	}
	for name, token := range map[string]string{
		"empty":          "",
		"no JWS":         "approved",
		"no signature":   parts[0] + "." + parts[1] + ".",
		"alg none":       headerWith("/alg", `"none"`) + "." + parts[1] + ".",
		"alg HS256":      headerWith("/alg", `"HS256"`) + "." + parts[1] + "." + parts[2],
		"typ a list":     headerWith("/typ", `["approvald-receipt+jwt"]`) + "." + parts[1] + "." + parts[2],
		"a later expiry": parts[0] + "." + encode(with(string(claims.Body), "/exp", "9999999999")) + "." + parts[2],
		"another key":    byStranger,
		"a checkpoint":   o.as(auth.Viewer, "vic").Get("/v1/audit/checkpoint").Want(200).Text("jws"),
	} {
		o.run(name, func(o *office) {
			o.wantProblem(o.agent.Post(redeemPath, with(callOf(claimed, 0), "/receipt", quote(token))), 409, "invalid_receipt")
		})
	}
	o.redeem(claimed, 0).Want(200)
}

func TestAReceiptThatARestoredDatabaseKnowsNothingOfIsInvalid(t *testing.T) {
	o := newOffice(t)
	claimed := o.grant(refund, approve)
	o.exec(`UPDATE approvals SET claimed_at = NULL, holder_hash = NULL WHERE id = $1`, claimed.Text("id"))
	o.wantProblem(o.redeem(claimed, 0), 409, "invalid_receipt")
	o.exec(`DELETE FROM approvals WHERE id = $1`, claimed.Text("id"))
	o.wantProblem(o.redeem(claimed, 0), 409, "invalid_receipt")
}

func TestBadRedemptionsAreRefused(t *testing.T) {
	o := newOffice(t)
	o.wantRefusals(redeemPath, o.agent, callOf(o.grant(refund, approve), 0), []refusal{
		{pointer: "/receipt", value: `null`},
		{pointer: "/name", value: absent},
		{pointer: "/args", value: absent},
		{pointer: "/args", value: `"{}"`},
		{pointer: "/reciept", value: `""`, hint: `"receipt"`},
	})
}
