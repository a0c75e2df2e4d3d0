package approvals

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/servertest"
)

func decodeBase64(ws *servertest.Workspace, text string) []byte {
	ws.T.Helper()
	decoded, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil {
		ws.T.Fatal(err)
	}
	return decoded
}

func publishedKeys(ws *servertest.Workspace) (keyIDs []string, keys map[string]ed25519.PublicKey) {
	ws.T.Helper()
	keys = map[string]ed25519.PublicKey{}
	for _, key := range ws.WithKey("").Get("/.well-known/jwks.json").Want(200).At("keys").Elements() {
		id := string(key.Get("kid").Text())
		keyIDs, keys[id] = append(keyIDs, id), decodeBase64(ws, string(key.Get("x").Text()))
	}
	return keyIDs, keys
}

// verifyOffline does what a tool server would, without the service's code or its JOSE library.
func verifyOffline(ws *servertest.Workspace, token string) (header, claims *response) {
	ws.T.Helper()
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		ws.T.Fatalf("%q is no compact JWS", token)
	}
	header, claims = servertest.Document(ws.T, rawjson.Value(decodeBase64(ws, parts[0]))), servertest.Document(ws.T, rawjson.Value(decodeBase64(ws, parts[1])))
	_, keys := publishedKeys(ws)
	if key := keys[header.Text("kid")]; key == nil || !ed25519.Verify(key, []byte(parts[0]+"."+parts[1]), decodeBase64(ws, parts[2])) {
		ws.T.Fatalf("no published key has signed %s", header.Body)
	}
	return header, claims
}

func digestOf(canonical string) string {
	return fmt.Sprintf(`"sha256:%x"`, sha256.Sum256([]byte(canonical)))
}

func TestAReceiptSignsExactlyWhatMayRun(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	request := with(refund, "/action_requests", listOf(4, at(refund, "action_requests/0")))
	claimed := grant(ws, request, reject, approve, `{"type":"respond","message":"Done by hand"}`, edit(`{"z":1.0,"a":9007199254740993}`))
	claimed.WantJSON("receipts/0", "null", "receipts/2", "null", "receipts/4", absent)

	for action, canonical := range map[string]string{"1": `{"amount_cents":42e2,"order_id":"A-1001"}`, "3": `{"a":9007199254740993,"z":1}`} {
		header, claims := verifyOffline(ws, claimed.Text("receipts/"+action))
		header.WantJSON("alg", `"EdDSA"`, "typ", `"approvald-receipt+jwt"`)
		issuedAt := claimed.Time("claimed_at").Unix()
		want := fmt.Sprintf(
			`{"iss":"approvald","jti":%s,"iat":%d,"exp":%d,"workspace":%q,"agent":"billing","approval_id":%s,`+
				`"action":%s,"name":"refund_order","args_digest":%s,"decided_by":["dana"]}`,
			claims.At("jti"), issuedAt, issuedAt+300, ws.Name, claimed.At("id"), action, digestOf(canonical))
		if !rawjson.Equal(claims.Body, rawjson.Value(want)) {
			t.Errorf("the claims are %s\nwant %s", claims.Body, want)
		}
	}
}

func TestOnlyAClaimGivesReceipts(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	decided := ws.Decide(ws.Ask(refund).ID(), approve).Want(200)
	before := ws.Read(decided.ID())
	ws.Claim(decided.ID(), holder).Want(200)
	for _, reply := range []*response{decided, before, ws.Read(decided.ID()), ws.Claim(decided.ID(), "second")} {
		reply.WantJSON("receipts", absent)
	}
	ws.Agent.Get("/v1/approvals").WantJSON("items/0/id", string(decided.At("id")), "items/0/receipts", absent)
}

func TestReceiptsOutliveARotationUntilTheirKeyIsWithdrawn(t *testing.T) {
	var box *secrets.Box
	ws := servertest.IsolatedWorkspace(t, func(config *server.Config) { box = config.Secrets })
	awaitKeys := func(count int) (keyIDs []string) {
		servertest.Eventually(t, "the replica to follow", func() bool {
			keyIDs, _ = publishedKeys(ws)
			return len(keyIDs) == count
		})
		return keyIDs
	}
	before, old := awaitKeys(2), grant(ws, refundAndPage, approve, approve)

	if err := ws.Store.SigningKeys.Rotate(t.Context(), box); err != nil {
		t.Fatal(err)
	}
	if after := awaitKeys(3); after[0] != before[1] || slices.Contains(before, after[1]) || after[2] != before[0] {
		t.Errorf("the keys went from %v to %v", before, after)
	}
	fresh := ws.Claim(old.ID(), holder).Want(200)
	for i, claimed := range []*response{old, fresh} {
		header, _ := verifyOffline(ws, claimed.Text("receipts/0"))
		header.WantJSON("kid", quote(before[i]))
	}
	redeem(ws, old, 0).Want(200)

	for id, want := range map[string]bool{before[0]: true, before[1]: false} {
		if found, err := ws.Store.SigningKeys.Withdraw(t.Context(), id); found != want || err != nil {
			t.Errorf("withdrawing %s gave %v and %v, want %v", id, found, err, want)
		}
	}
	awaitKeys(2)
	redeem(ws, old, 1).WantProblem(409, "invalid_receipt")
	redeem(ws, fresh, 1).Want(200)
	wantEventsAbout(ws, before[1], "signing_key.rotated")
	wantEventsAbout(ws, before[0], "signing_key.withdrawn")
}
