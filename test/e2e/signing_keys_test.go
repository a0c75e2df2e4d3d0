//go:build e2e

package e2e

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

// signingKeys runs a subcommand that lists the keys, and returns their ids by state.
func signingKeys(t *testing.T, c *cluster, subcommand string) map[string]string {
	t.Helper()
	var page harness.Page[struct{ ID, State string }]
	must(t, json.Unmarshal([]byte(c.Run("signing-keys", subcommand, "--json")), &page))
	byState := map[string]string{}
	for _, key := range page.Items {
		byState[key.State] = key.ID
	}
	return byState
}

func signerOf(t *testing.T, receipt string) string {
	t.Helper()
	encoded, _, _ := strings.Cut(receipt, ".")
	decoded, err := base64.RawURLEncoding.DecodeString(encoded)
	must(t, err)
	var header struct{ Kid string }
	must(t, json.Unmarshal(decoded, &header))
	return header.Kid
}

func TestReceiptsOutlastARotationUntilTheirKeyIsWithdrawn(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 1)
	approve := func() string { return c.decided(t, tenCents, harness.Approve()) }
	before := signingKeys(t, c, "list")
	cachedBefore := startToolServer(t, c, nil)
	cachedBefore.expectToRun(c.receipt(t, approve()), tenCents)
	old, doomed := c.receipt(t, approve()), c.receipt(t, approve())

	after := signingKeys(t, c, "rotate")
	if after["retired"] != signerOf(t, old) || after["current"] != before["next"] || len(after) != 3 {
		t.Fatalf("the keys went from %v to %v", before, after)
	}
	id, fresh := approve(), ""
	harness.Eventually(t, "the next key to sign", func() bool {
		fresh = c.receipt(t, id)
		return signerOf(t, fresh) == after["current"]
	})
	for _, tools := range []toolServer{cachedBefore, startToolServer(t, c, []string{"--redeem"})} {
		tools.expectToRun(old, tenCents)
		tools.expectToRun(fresh, tenCents)
	}

	if c.Spawn("signing-keys", "withdraw", "--", after["current"]).ExitCode() == 0 {
		t.Error("the current key was withdrawn")
	}
	c.Run("signing-keys", "withdraw", "--", after["retired"])
	anyone := c.replica(0).As("")
	harness.Eventually(t, "the key to be unpublished", func() bool {
		return !strings.Contains(string(anyone.Get("/.well-known/jwks.json").Expect(t, http.StatusOK).Body), after["retired"])
	})
	startToolServer(t, c, nil).expectToRefuse(doomed, "refund_order", tenCents, "JWKSNoMatchingKey")
	if reply := c.agent(0).Redeem(doomed, json.RawMessage(tenCents)); reply.Code() != "invalid_receipt" {
		t.Errorf("%s; want invalid_receipt", reply)
	}
	if export := expectLogToVerify(t, c); !strings.Contains(export, "signing_key.rotated") || !strings.Contains(export, "signing_key.withdrawn") {
		t.Errorf("the log lacks the rotation or the withdrawal:\n%s", export)
	}
}
