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

func (o *office) decodeBase64(text string) []byte {
	o.t.Helper()
	decoded, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil {
		o.t.Fatal(err)
	}
	return decoded
}

func (o *office) publishedKeys() (keyIDs []string, keys map[string]ed25519.PublicKey) {
	o.t.Helper()
	keys = map[string]ed25519.PublicKey{}
	for _, key := range o.server.WithKey("").Get("/.well-known/jwks.json").Want(200).At("keys").Elements() {
		id := string(key.Get("kid").Text())
		keyIDs, keys[id] = append(keyIDs, id), o.decodeBase64(string(key.Get("x").Text()))
	}
	return keyIDs, keys
}

// verifyOffline does what a tool server would, without the service's code or its JOSE library.
func (o *office) verifyOffline(token string) (header, claims *response) {
	o.t.Helper()
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		o.t.Fatalf("%q is no compact JWS", token)
	}
	header, claims = &response{Body: rawjson.Value(o.decodeBase64(parts[0]))}, &response{Body: rawjson.Value(o.decodeBase64(parts[1]))}
	_, keys := o.publishedKeys()
	if key := keys[header.Text("kid")]; key == nil || !ed25519.Verify(key, []byte(parts[0]+"."+parts[1]), o.decodeBase64(parts[2])) {
		o.t.Fatalf("no published key has signed %s", header.Body)
	}
	return header, claims
}

func digestOf(canonical string) string {
	return fmt.Sprintf(`"sha256:%x"`, sha256.Sum256([]byte(canonical)))
}

func TestAReceiptSignsExactlyWhatMayRun(t *testing.T) {
	o := newOffice(t)
	request := with(refund, "/action_requests", listOf(4, at(refund, "action_requests/0")))
	claimed := o.grant(request, reject, approve, `{"type":"respond","message":"Done by hand"}`, edit(`{"z":1.0,"a":9007199254740993}`))
	o.want(claimed, "receipts/0", "null", "receipts/2", "null", "receipts/4", absent)

	for action, canonical := range map[string]string{"1": `{"amount_cents":42e2,"order_id":"A-1001"}`, "3": `{"a":9007199254740993,"z":1}`} {
		header, claims := o.verifyOffline(claimed.Text("receipts/" + action))
		o.want(header, "alg", `"EdDSA"`, "typ", `"approvald-receipt+jwt"`)
		issuedAt := o.timeAt(claimed, "claimed_at").Unix()
		want := fmt.Sprintf(
			`{"iss":"approvald","jti":%s,"iat":%d,"exp":%d,"workspace":%q,"agent":"billing","approval_id":%s,`+
				`"action":%s,"name":"refund_order","args_digest":%s,"decided_by":["dana"]}`,
			claims.At("jti"), issuedAt, issuedAt+300, o.workspace, claimed.At("id"), action, digestOf(canonical))
		if !rawjson.Equal(claims.Body, rawjson.Value(want)) {
			t.Errorf("the claims are %s\nwant %s", claims.Body, want)
		}
	}
}

func TestOnlyAClaimGivesReceipts(t *testing.T) {
	o := newOffice(t)
	decided := o.decide(o.ask(refund), approve).Want(200)
	before := o.read(decided)
	o.claim(decided, holder).Want(200)
	for _, reply := range []*response{decided, before, o.read(decided), o.claim(decided, "second")} {
		o.want(reply, "receipts", absent)
	}
	o.want(o.agent.Get("/v1/approvals"), "items/0/id", string(decided.At("id")), "items/0/receipts", absent)
}

func TestReceiptsOutliveARotationUntilTheirKeyIsWithdrawn(t *testing.T) {
	t.Parallel()
	var box *secrets.Box
	o := officeOn(t, servertest.Start(t, func(config *server.Config) { box = config.Secrets }))
	awaitKeys := func(count int) (keyIDs []string) {
		servertest.Eventually(t, "the replica to follow", func() bool {
			keyIDs, _ = o.publishedKeys()
			return len(keyIDs) == count
		})
		return keyIDs
	}
	before, old := awaitKeys(2), o.grant(refundAndPage, approve, approve)

	if err := o.server.Store.SigningKeys.Rotate(t.Context(), box); err != nil {
		t.Fatal(err)
	}
	if after := awaitKeys(3); after[0] != before[1] || slices.Contains(before, after[1]) || after[2] != before[0] {
		t.Errorf("the keys went from %v to %v", before, after)
	}
	fresh := o.claim(old, holder).Want(200)
	for i, claimed := range []*response{old, fresh} {
		header, _ := o.verifyOffline(claimed.Text("receipts/0"))
		o.want(header, "kid", quote(before[i]))
	}
	o.redeem(old, 0).Want(200)

	for id, want := range map[string]bool{before[0]: true, before[1]: false} {
		if found, err := o.server.Store.SigningKeys.Withdraw(t.Context(), id); found != want || err != nil {
			t.Errorf("withdrawing %s gave %v and %v, want %v", id, found, err, want)
		}
	}
	awaitKeys(2)
	o.wantProblem(o.redeem(old, 1), 409, "invalid_receipt")
	o.redeem(fresh, 1).Want(200)
	o.wantEventsAbout(before[1], "signing_key.rotated")
	o.wantEventsAbout(before[0], "signing_key.withdrawn")
}
