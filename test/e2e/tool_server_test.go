//go:build e2e

package e2e

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

// A toolServer is examples/tool-server-js, which checks receipts with npm's jose.
type toolServer struct {
	example
	client *harness.Client
}

// startToolServer with no flags starts one that checks offline, and has run nothing.
func startToolServer(t *testing.T, c *cluster, flags []string, env ...string) toolServer {
	t.Helper()
	if flags == nil {
		flags = []string{"--spent", t.TempDir()}
	}
	script := filepath.Join(filepath.Dir(harness.Installed(t, "examples/tool-server-js/node_modules")), "server.js")
	e := startExample(t, c, append([]string{harness.Node(t), script}, flags...), append(env, "TOOL_PORT=0")...)
	return toolServer{e, harness.NewClient(t, e.awaitPrinted("listening", 1), "")}
}

func (s toolServer) call(receipt, name, args string) harness.Reply {
	return s.client.Post("/", harness.Object{"receipt": receipt, "name": name, "args": json.RawMessage(args)})
}

func (s toolServer) expectToRun(receipt, args string) {
	s.t.Helper()
	s.call(receipt, "refund_order", args).Expect(s.t, http.StatusOK)
}

func (s toolServer) expectToRefuse(receipt, name, args, says string) {
	s.t.Helper()
	if reply := s.call(receipt, name, args).Expect(s.t, http.StatusForbidden); !strings.Contains(string(reply.Body), says) {
		s.t.Errorf("%s; want it to say %q", reply, says)
	}
}

const tenCents = `{"amount_cents":10}`

// decided asks for a refund with these arguments, and returns the approval's id once it is decided.
func (c *cluster) decided(t *testing.T, args string, decision harness.Object) string {
	t.Helper()
	id := c.agent(0).Ask(harness.RefundRequest(rand.Text(), json.RawMessage(args))).ID
	c.admin(1).Decide(id, decision).Expect(t, http.StatusOK)
	return id
}

// receipt claims an approval, always as the same holder.
func (c *cluster) receipt(t *testing.T, id string) string {
	t.Helper()
	return approvalIn(t, c.agent(0).Claim(id, "worker")).Receipts[0]
}

func TestJoseAcceptsAReceiptOnlyForTheApprovedCall(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 1)
	tools := startToolServer(t, c, nil)
	const asked = `{"amount_cents":99}`
	id := c.decided(t, asked, harness.Edit(harness.Object{"amount_cents": 10}))
	receipt, forAsked := c.receipt(t, id), c.receipt(t, c.decided(t, asked, harness.Approve()))
	spliced := forAsked[:strings.LastIndex(forAsked, ".")] + receipt[strings.LastIndex(receipt, "."):]
	checkpoint := harness.Decode[struct{ JWS string }](t, c.admin(0).Get("/v1/audit/checkpoint"), http.StatusOK).JWS

	tools.expectToRefuse(receipt, "refund_order", asked, "other arguments")
	tools.expectToRefuse(receipt, "page_oncall", tenCents, "another tool")
	tools.expectToRefuse(spliced, "refund_order", asked, "signature")
	tools.expectToRefuse(checkpoint, "refund_order", tenCents, "typ")
	startToolServer(t, c, nil, "APPROVALD_WORKSPACE=payments").expectToRefuse(receipt, "refund_order", tenCents, "another workspace")

	reissued := c.receipt(t, id)
	c.replica(0).Stop() // With the keys cached, it needs no service.
	tools.expectToRun(receipt, tenCents)
	tools.expectToRefuse(reissued, "refund_order", tenCents, "already run")
	if got := tools.awaitPrinted("ran", 1); got != "refund_order "+tenCents {
		t.Errorf("the tool server ran %s", got)
	}
}

func TestTheToolServersDigestAgreesWithTheService(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 1)
	tools := startToolServer(t, c, []string{"--redeem"})
	for _, args := range []string{
		`{}`,
		`{"n":[0,-0.0,1.0,4200,-0.050,1e21,1.5e-7,123.456,9007199254740992]}`,
		`{"b":{"z":null,"a":[true,{}]},"10":1,"9":2,"":3,"__proto__":4}`,
		`{"\ud83d\ude00":1,"\uffff":2,"\ud800":3,"\ue000":4,"é":"\u0000\u001f\u007f\b\f\n\r\t\"\\/<\u2028\udc00"}`,
	} {
		tools.expectToRun(c.receipt(t, c.decided(t, args, harness.Approve())), args)
	}
	const rounded = `{"n":9007199254740993}`
	tools.expectToRefuse(c.receipt(t, c.decided(t, rounded, harness.Approve())), "refund_order", rounded, "other arguments")
}

func TestToolServersRunACallOnceBetweenThem(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 1)
	for says, flags := range map[string][]string{"already_redeemed": {"--redeem"}, "already run": {"--spent", t.TempDir()}} {
		receipt := c.receipt(t, c.decided(t, tenCents, harness.Approve()))
		startToolServer(t, c, flags).expectToRun(receipt, tenCents)
		startToolServer(t, c, flags).expectToRefuse(receipt, "refund_order", tenCents, says)
	}
}

func TestAnExpiredReceiptIsRefusedOfflineAndOnline(t *testing.T) {
	t.Parallel()
	c := newClusterOn(harness.NewDeployment(t).With("APPROVALD_RECEIPT_LIFETIME=1s"), 1)
	tools := startToolServer(t, c, nil)
	receipt := c.receipt(t, c.decided(t, tenCents, harness.Approve()))
	// The wrong name keeps it from being spent while it is still good.
	harness.Eventually(t, "the receipt to expire", func() bool {
		return strings.Contains(string(tools.call(receipt, "page_oncall", tenCents).Body), "JWTExpired")
	})
	if reply := c.agent(0).Redeem(receipt, json.RawMessage(tenCents)); reply.Code() != "receipt_expired" {
		t.Errorf("%s; want receipt_expired", reply)
	}
}
