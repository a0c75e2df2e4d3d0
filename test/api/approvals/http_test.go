package approvals

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/api"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/servertest"
)

func (o *office) wantHeader(reply *response, name, want string) {
	o.t.Helper()
	if got := reply.Header.Get(name); got != want {
		o.t.Errorf("%s is %q, want %q", name, got, want)
	}
}

func TestUnknownRoutesAndMethodsAreProblemsToo(t *testing.T) {
	o := newOffice(t)
	for _, path := range []string{"/v1", "/v2/approvals", "/v1/approval", "/v1/approvals/a/b", "/v1/threads/t1", "/metrics"} {
		o.wantProblem(o.agent.Get(path), 404, "not_found")
	}
	for call, allowed := range map[string]string{
		"DELETE /v1/approvals": "GET, POST", "PUT /v1/approvals/a": "GET", "GET /v1/approvals/a/claim": "POST",
		"POST /v1/threads/a%2Fb/interrupts/c": "GET", "POST /healthz": "GET", "BREW /v1/me": "GET",
	} {
		method, path, _ := strings.Cut(call, " ")
		reply := o.agent.Do(method, path, "")
		o.wantProblem(reply, 405, "method_not_allowed")
		o.wantHeader(reply, "Allow", allowed)
	}
}

func TestTheServedContractIsTheFile(t *testing.T) {
	o := newOffice(t)
	if got := o.server.WithKey("").Get("/openapi.yaml").Want(200).Body; string(got)+"\n" != api.Spec {
		t.Error("they differ")
	}
}

func TestEveryReplyHasARequestID(t *testing.T) {
	o := newOffice(t)
	const header = "X-Request-Id"
	seen := map[string]bool{"": true}
	for _, unusable := range []string{"", "", "a b", `"quoted"`, strings.Repeat("x", 200)} {
		reply := o.server.WithKey("").Do("GET", "/v1/me", "", header, unusable)
		id := reply.Header.Get(header)
		if seen[id] || id == unusable || reply.Text("request_id") != id {
			t.Errorf("%q gave the id %q, and %s", unusable, id, reply.Body)
		}
		seen[id] = true
	}
	reply := o.agent.Do("GET", "/v1/me", "", header, "proxy-7.a").Want(200)
	o.wantHeader(reply, header, "proxy-7.a")
	o.wantHeader(reply, "Cache-Control", "no-store")
}

const allowOrigin = "Access-Control-Allow-Origin"

func (o *office) preflight(origin string) *response {
	return o.server.WithKey("").Do("OPTIONS", "/v1/approvals/a/decisions", "", "Origin", origin,
		"Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "authorization,content-type")
}

func TestNoOriginIsAllowedByDefault(t *testing.T) {
	o := newOffice(t)
	o.wantHeader(o.preflight("https://dash.example"), allowOrigin, "")
	o.wantHeader(o.agent.Do("GET", "/v1/me", "", "Origin", "https://dash.example"), allowOrigin, "")
}

func TestOnlyListedOriginsAreAllowed(t *testing.T) {
	t.Parallel()
	const listed = "https://dash.example"
	o := officeOn(t, servertest.Start(t, func(c *server.Config) { c.CORSOrigins = []string{listed} }))

	preflight := o.preflight(listed).Want(204)
	o.wantHeader(preflight, allowOrigin, listed)
	o.wantHeader(preflight, "Access-Control-Allow-Headers", "authorization,content-type")
	// A page must be able to read errors too.
	for _, caller := range []*client{o.reviewer, o.server.WithKey("")} {
		reply := caller.Do("GET", "/v1/approvals", "", "Origin", listed)
		o.wantHeader(reply, allowOrigin, listed)
		o.wantHeader(reply, "Vary", "Origin")
		o.wantHeader(reply, "Access-Control-Expose-Headers", "Location, Retry-After, X-Request-Id")
		o.wantHeader(reply, "Access-Control-Allow-Credentials", "")
	}
	for _, origin := range []string{"http://dash.example", listed + ":8443", listed + ".other.example", "null"} {
		o.wantHeader(o.preflight(origin), allowOrigin, "")
		o.wantHeader(o.reviewer.Do("GET", "/v1/approvals", "", "Origin", origin), allowOrigin, "")
	}
}
