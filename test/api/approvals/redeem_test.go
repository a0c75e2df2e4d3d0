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

func redeem(ws *servertest.Workspace, claimed *response, action int) *response {
	ws.T.Helper()
	return ws.Agent.Post(redeemPath, callOf(claimed, action))
}

func TestAnyAgentRedeemsEachActionOnce(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	claimed, tools := grant(ws, refundAndPage, approve, approve), ws.As(auth.Agent, "tools")
	redeemed := tools.Post(redeemPath, callOf(claimed, 1)).Want(200)
	redeemed.WantJSON("approval_id", string(claimed.At("id")), "action", "1", "name", `"page_oncall"`, "agent", `"billing"`, "decided_by", `["dana"]`)
	ws.Read(claimed.ID()).WantJSON("outcomes/0/redeemed", "false", "outcomes/1/redeemed", "true", "outcomes/1/status", `"unknown"`)

	tools.Post(redeemPath, callOf(claimed, 1)).WantProblem(409, "already_redeemed")
	redeem(ws, ws.Claim(claimed.ID(), holder).Want(200), 1).WantProblem(409, "already_redeemed")
	redeem(ws, claimed, 0).Want(200)
	wantEvents(ws, claimed, "created", "decided", "claimed", "redeemed", "redemption_refused", "redemption_refused", "redeemed")
}

func TestOfRacingRedemptionsOneWinsForEachActionHoweverManyReceiptsItHas(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	twins := with(refund, "/action_requests", listOf(2, at(refund, "action_requests/0")))
	asked := ws.Decide(ws.Ask(twins).ID(), approve, approve).Want(200)
	claims := together(16, func(int) *response { return ws.Claim(asked.ID(), holder) })
	var winners [2]int
	for i, reply := range together(len(claims), func(i int) *response { return redeem(ws, claims[i], i%2) }) {
		if reply.Status == 200 {
			winners[i%2]++
		} else {
			reply.WantProblem(409, "already_redeemed")
		}
	}
	if winners != [2]int{1, 1} {
		t.Errorf("the two actions have %v winners", winners)
	}
}

func TestOnlyTheFinalCallRedeemsAndAMismatchSpendsNothing(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	claimed := grant(ws, refundAndPage, edit(`{"amount_cents":2100,"user":9007199254740993,"note":"é"}`), approve)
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
		ws.Agent.Post(redeemPath, call).WantProblem(409, "receipt_mismatch")
	}
	ws.Agent.Post(redeemPath, asEdited).Want(200)
}

func TestAnExpiredReceiptIsReplacedByRepeatingTheClaim(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	hasty := ws.Replica(func(config *server.Config) { config.ReceiptLifetime = time.Nanosecond })
	asked := reach(ws, "decided", refund)
	expired := hasty.WithKey(ws.Agent.Key).Post(pathOf(asked)+"/claim", `{"holder":"`+holder+`"}`).Want(200)
	redeem(ws, expired, 0).WantProblem(409, "receipt_expired")
	redeem(ws, ws.Claim(asked.ID(), holder), 0).Want(200)
}

func TestAReceiptEndsWithItsOwnOutcomeAndNotWithTheNextAsk(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	claimed := grant(ws, refundAndPage, approve, approve)
	reportOutcomes(ws, claimed, outcome(0, "failed")).Want(200)
	ws.Ask(refundAndPage)
	redeem(ws, claimed, 0).WantProblem(409, "already_redeemed")
	redeem(ws, claimed, 1).Want(200)
}

func TestAReceiptIsNoGoodInAnotherWorkspace(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	claimed, elsewhere := grant(ws, refund, approve), servertest.NewWorkspace(t, ws.Server)
	wantNoChange(ws, func() { redeem(elsewhere, claimed, 0).WantProblem(409, "invalid_receipt") })
	redeem(ws, claimed, 0).Want(200)
}

func TestOnlyWhatTheServiceSignedAsAReceiptRedeems(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	claimed := grant(ws, refund, approve)
	genuine := claimed.Text("receipts/0")
	header, claims := verifyOffline(ws, genuine)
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
		"a checkpoint":   ws.As(auth.Viewer, "vic").Get("/v1/audit/checkpoint").Want(200).Text("jws"),
	} {
		ws.Run(name, func(ws *servertest.Workspace) {
			ws.Agent.Post(redeemPath, with(callOf(claimed, 0), "/receipt", quote(token))).WantProblem(409, "invalid_receipt")
		})
	}
	redeem(ws, claimed, 0).Want(200)
}

func TestAReceiptThatARestoredDatabaseKnowsNothingOfIsInvalid(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	claimed := grant(ws, refund, approve)
	ws.Exec(`UPDATE approvals SET claimed_at = NULL, holder_hash = NULL WHERE id = $1`, claimed.ID())
	redeem(ws, claimed, 0).WantProblem(409, "invalid_receipt")
	ws.Exec(`DELETE FROM approvals WHERE id = $1`, claimed.ID())
	redeem(ws, claimed, 0).WantProblem(409, "invalid_receipt")
}

func TestBadRedemptionsAreRefused(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	wantRefusals(ws, redeemPath, ws.Agent, callOf(grant(ws, refund, approve), 0), []refusal{
		{pointer: "/receipt", value: `null`},
		{pointer: "/name", value: absent},
		{pointer: "/args", value: absent},
		{pointer: "/args", value: `"{}"`},
		{pointer: "/reciept", value: `""`, hint: `"receipt"`},
	})
}
