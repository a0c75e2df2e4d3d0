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
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
	"github.com/approvald/approvald/test/kit/transcript"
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
	ws := newGateWorkspace(t)
	address, _ := ws.serve(ws.fronting("current", "") + "allowed_hosts: [Gate.test]\nallowed_origins: [https://app.test]")
	stranger := ws.Server.AsPrincipal(ws.Name+"x", auth.Principal{Role: auth.Agent, Name: "billing"})
	for _, each := range []struct {
		header, value string
		want          int
	}{
		{"Authorization", "", 401},
		{"Authorization", "Bearer " + ws.key + "x", 401},
		{"Authorization", "Bearer " + ws.As(auth.Reviewer, "rae").Key, 401},
		{"Authorization", "Bearer " + stranger.Key, 401},
		{"Authorization", "bearer " + ws.key, 200},
		{"Origin", "https://other.test", 403},
		{"Origin", "null", 403},
		{"Origin", "https://app.test", 200},
		{"Host", "other.test", 403},
		{"Host", "gate.test:443", 200},
		{"Host", "localhost", 200},
	} {
		send := func(path string) int {
			return post(t.Context(), address+path, initialize, "Authorization", "Bearer "+ws.key, each.header, each.value)
		}
		expect.Equal(t, each.header+": "+each.value, send("/mcp"), each.want)
		if each.want != 200 {
			expect.Equal(t, "over SSE, "+each.header+": "+each.value, send("/sse"), each.want)
		}
	}
}

func TestEachCallerAsksAsItselfAndItsKeyNeverGoesUpstream(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	address, _ := ws.serve("upstreams: {shop: {" + ws.shop.at("old") + ", headers: {X-Token: the-shops}}}")
	supportKey := ws.As(auth.Agent, "support").Key
	billing, support := ws.dial(entrance{"mcp", current}, address, ws.key), ws.dial(entrance{"sse", oldest}, address, supportKey)
	expect.Equal(t, "the agent", ws.get(support.call("refund", `{}`).pending()).Agent, "support")
	ws.decide(approve)
	expect.Equal(t, "the agent", ws.get(billing.call("refund", `{}`).pending()).Agent, "billing")
	support.call("refund", `{}`).ran("balance-77")
	expect.Contains(t, ws.shop.headers.String(), "X-Token: the-shops", "Mcp-Protocol-Version: 2025-11-25")
	expect.NotContains(t, ws.shop.headers.String()+ws.log.String(), "Authorization", ws.key, supportKey)
}

func TestASessionServesOnlyTheKeyThatOpenedIt(t *testing.T) {
	ws := newGateWorkspace(t)
	address, _ := ws.serve(ws.fronting("current", "look: {gate: false}"))
	session := ws.dial(entrance{"mcp", old}, address, ws.key).ID()
	events, err := bearer(ws.key).RoundTrip(expect.Must(http.NewRequestWithContext(t.Context(), http.MethodGet, address+"/sse", nil))(t))
	expect.Equal(t, "opening the stream", err, nil)
	defer func() { _ = events.Body.Close() }()
	var stream transcript.Buffer
	go func() { _, _ = io.Copy(&stream, events.Body) }()
	awaitText(t, &stream, "\n\n")
	endpoint := address + regexp.MustCompile(`/sse\S+`).FindString(stream.String())

	other := "Bearer " + ws.As(auth.Agent, "support").Key
	expect.Equal(t, "another's session", post(t.Context(), address+"/mcp", callLook, "Authorization", other, "Mcp-Session-Id", session), 404)
	expect.Equal(t, "another's stream", post(t.Context(), endpoint, initialize, "Authorization", other), 404)
	expect.Equal(t, "calls", ws.shop.calls(), "")
	expect.Equal(t, "its own session", post(t.Context(), address+"/mcp", callLook, "Authorization", "Bearer "+ws.key, "Mcp-Session-Id", session), 200)
	expect.Equal(t, "its own stream", post(t.Context(), endpoint, initialize, "Authorization", "Bearer "+ws.key), 202)
}

func TestAKeyIsTrustedOnlyBriefly(t *testing.T) {
	ws := newGateWorkspace(t)
	address, _ := ws.serve(ws.fronting("current", ""))
	support := ws.As(auth.Agent, "support")
	enter := func() int {
		return post(t.Context(), address+"/mcp", initialize, "Authorization", "Bearer "+support.Key)
	}
	expect.Equal(t, "at first", enter(), 200)
	ws.down.Store(true)
	gate.AgeKeys(ws.started)
	expect.Equal(t, "with the service down", enter(), 503)
	ws.down.Store(false)
	ws.Admin.Do(http.MethodDelete, "/v1/keys/"+support.KeyID, "")
	servertest.Eventually(t, "the revoked key to be refused", func() bool {
		gate.AgeKeys(ws.started)
		return enter() == 401
	})
}
