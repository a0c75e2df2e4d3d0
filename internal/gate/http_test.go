package gate_test

import (
	"context"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/gate"
	"github.com/approvald/approvald/test/kit/servertest"
)

const (
	initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t"}}}`
	callLook   = `{"jsonrpc":"2.0","id":99,"method":"tools/call","params":{"name":"look"}}`
)

// post returns the status, or 0 if there was none.
func post(ctx context.Context, url, body string, headers ...string) int {
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	defer func() { _ = response.Body.Close() }()
	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode
}

func TestOnlyAnAgentOfTheWorkspaceGetsInAndOnlyByAKnownNameAndOrigin(t *testing.T) {
	o := parallelOffice(t)
	address, _ := o.serve(o.fronting("current", "") + "allowed_hosts: [Gate.test]\nallowed_origins: [https://app.test]")
	stranger := o.service.AsPrincipal(o.workspace+"x", auth.Principal{Role: auth.Agent, Name: "billing"})
	for _, each := range []struct {
		header, value string
		want          int
	}{
		{"Authorization", "", 401},
		{"Authorization", "Bearer " + o.key + "x", 401},
		{"Authorization", "Bearer " + o.as(auth.Reviewer, "rae").Key, 401},
		{"Authorization", "Bearer " + stranger.Key, 401},
		{"Authorization", "bearer " + o.key, 200},
		{"Origin", "https://other.test", 403},
		{"Origin", "null", 403},
		{"Origin", "https://app.test", 200},
		{"Host", "other.test", 403},
		{"Host", "gate.test:443", 200},
		{"Host", "localhost", 200},
	} {
		send := func(path string) int {
			return post(t.Context(), address+path, initialize, "Authorization", "Bearer "+o.key, each.header, each.value)
		}
		same(t, each.header+": "+each.value, send("/mcp"), each.want)
		if each.want != 200 {
			same(t, "over SSE, "+each.header+": "+each.value, send("/sse"), each.want)
		}
	}
}

func TestEachCallerAsksAsItselfAndItsKeyNeverGoesUpstream(t *testing.T) {
	o := parallelOffice(t).impatient()
	address, _ := o.serve("upstreams: {shop: {" + o.shop.at("old") + ", headers: {X-Token: the-shops}}}")
	supportKey := o.as(auth.Agent, "support").Key
	billing, support := o.dial(entrance{"mcp", current}, address, o.key), o.dial(entrance{"sse", oldest}, address, supportKey)
	same(t, "the agent", o.get(support.call("refund", `{}`).pending()).Agent, "support")
	o.decide(approve)
	same(t, "the agent", o.get(billing.call("refund", `{}`).pending()).Agent, "billing")
	support.call("refund", `{}`).ran("balance-77")
	holds(t, o.shop.headers.String(), "X-Token: the-shops", "Mcp-Protocol-Version: 2025-11-25")
	lacks(t, o.shop.headers.String()+o.log.String(), "Authorization", o.key, supportKey)
}

func TestASessionServesOnlyTheKeyThatOpenedIt(t *testing.T) {
	o := parallelOffice(t)
	address, _ := o.serve(o.fronting("current", "look: {gate: false}"))
	session := o.dial(entrance{"mcp", old}, address, o.key).ID()
	events, err := bearer(o.key).RoundTrip(must(http.NewRequestWithContext(t.Context(), http.MethodGet, address+"/sse", nil))(t))
	same(t, "opening the stream", err, nil)
	defer func() { _ = events.Body.Close() }()
	var stream transcript
	go func() { _, _ = io.Copy(&stream, events.Body) }()
	stream.await(t, "\n\n")
	endpoint := address + regexp.MustCompile(`/sse\S+`).FindString(stream.String())

	other := "Bearer " + o.as(auth.Agent, "support").Key
	same(t, "another's session", post(t.Context(), address+"/mcp", callLook, "Authorization", other, "Mcp-Session-Id", session), 404)
	same(t, "another's stream", post(t.Context(), endpoint, initialize, "Authorization", other), 404)
	same(t, "calls", o.shop.calls(), "")
	same(t, "its own session", post(t.Context(), address+"/mcp", callLook, "Authorization", "Bearer "+o.key, "Mcp-Session-Id", session), 200)
	same(t, "its own stream", post(t.Context(), endpoint, initialize, "Authorization", "Bearer "+o.key), 202)
}

func TestAKeyIsTrustedOnlyBriefly(t *testing.T) {
	o := parallelOffice(t)
	address, _ := o.serve(o.fronting("current", ""))
	support := o.as(auth.Agent, "support")
	enter := func() int {
		return post(t.Context(), address+"/mcp", initialize, "Authorization", "Bearer "+support.Key)
	}
	same(t, "at first", enter(), 200)
	o.down.Store(true)
	gate.AgeKeys(o.started)
	same(t, "with the service down", enter(), 503)
	o.down.Store(false)
	o.as(auth.Admin, "dana").Do(http.MethodDelete, "/v1/keys/"+support.KeyID, "")
	servertest.Eventually(t, "the revoked key to be refused", func() bool {
		gate.AgeKeys(o.started)
		return enter() == 401
	})
}
