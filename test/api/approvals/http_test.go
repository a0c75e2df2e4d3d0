package approvals

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/api"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestUnknownRoutesAndMethodsAreProblemsToo(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for _, path := range []string{"/v1", "/v2/approvals", "/v1/approval", "/v1/approvals/a/b", "/v1/threads/t1", "/metrics"} {
		ws.Agent.Get(path).WantProblem(404, "not_found")
	}
	for call, allowed := range map[string]string{
		"DELETE /v1/approvals": "GET, POST", "PUT /v1/approvals/a": "GET", "GET /v1/approvals/a/claim": "POST",
		"POST /v1/threads/a%2Fb/interrupts/c": "GET", "POST /healthz": "GET", "BREW /v1/me": "GET",
	} {
		method, path, _ := strings.Cut(call, " ")
		reply := ws.Agent.Do(method, path, "")
		reply.WantProblem(405, "method_not_allowed")
		reply.WantHeader("Allow", allowed)
	}
}

func TestTheServedContractIsTheFile(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	if got := ws.WithKey("").Get("/openapi.yaml").Want(200).Body; string(got)+"\n" != api.Spec {
		t.Error("they differ")
	}
}

func TestEveryReplyHasARequestID(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const header = "X-Request-Id"
	seen := map[string]bool{"": true}
	for _, unusable := range []string{"", "", "a b", `"quoted"`, strings.Repeat("x", 200)} {
		reply := ws.WithKey("").Do("GET", "/v1/me", "", header, unusable)
		id := reply.Header.Get(header)
		if seen[id] || id == unusable || reply.Text("request_id") != id {
			t.Errorf("%q gave the id %q, and %s", unusable, id, reply.Body)
		}
		seen[id] = true
	}
	reply := ws.Agent.Do("GET", "/v1/me", "", header, "proxy-7.a").Want(200)
	reply.WantHeader(header, "proxy-7.a")
	reply.WantHeader("Cache-Control", "no-store")
}

const allowOrigin = "Access-Control-Allow-Origin"

func sendPreflight(ws *servertest.Workspace, origin string) *response {
	return ws.WithKey("").Do("OPTIONS", "/v1/approvals/a/decisions", "", "Origin", origin,
		"Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "authorization,content-type")
}

func TestNoOriginIsAllowedByDefault(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	sendPreflight(ws, "https://dash.example").WantHeader(allowOrigin, "")
	ws.Agent.Do("GET", "/v1/me", "", "Origin", "https://dash.example").WantHeader(allowOrigin, "")
}

func TestOnlyListedOriginsAreAllowed(t *testing.T) {
	const listed = "https://dash.example"
	ws := servertest.IsolatedWorkspace(t, func(c *server.Config) { c.CORSOrigins = []string{listed} })

	preflight := sendPreflight(ws, listed).Want(204)
	preflight.WantHeader(allowOrigin, listed)
	preflight.WantHeader("Access-Control-Allow-Headers", "authorization,content-type")
	// A page must be able to read errors too.
	for _, caller := range []*client{ws.Reviewer, ws.WithKey("")} {
		reply := caller.Do("GET", "/v1/approvals", "", "Origin", listed)
		reply.WantHeader(allowOrigin, listed)
		reply.WantHeader("Vary", "Origin")
		reply.WantHeader("Access-Control-Expose-Headers", "Location, Retry-After, X-Request-Id")
		reply.WantHeader("Access-Control-Allow-Credentials", "")
	}
	for _, origin := range []string{"http://dash.example", listed + ":8443", listed + ".other.example", "null"} {
		sendPreflight(ws, origin).WantHeader(allowOrigin, "")
		ws.Reviewer.Do("GET", "/v1/approvals", "", "Origin", origin).WantHeader(allowOrigin, "")
	}
}
