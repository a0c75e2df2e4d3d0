package approvals

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

// route is a valid call of one operation, and who may make it.
type route struct {
	roles  string
	status int
	// prepare makes what the call needs, and returns its path and body.
	prepare func() (path, body string)
}

const (
	public   = ""
	everyone = "agent reviewer viewer admin"
)

func everyRoute(ws *servertest.Workspace, admin *client) map[string]route {
	fixed := func(path, body string) func() (string, string) {
		return func() (string, string) { return path, body }
	}
	approval := func(state, suffix, body string) func() (string, string) {
		return func() (string, string) { return pathOf(reach(ws, state, ownThread(refund))) + suffix, body }
	}
	// It takes no events, so nothing is ever sent to it.
	endpoint := `{"url":"` + ws.URL + `/hooks","events":[]}`
	webhook := func(suffix string) func() (string, string) {
		return func() (string, string) {
			return "/v1/webhooks/" + admin.Post("/v1/webhooks", endpoint).Want(201).ID() + suffix, ""
		}
	}
	newChannel := func() string { return `{"name":"` + rand.Text() + `","type":"email","to":["ops@example.com"]}` }
	channel := func(suffix, body string) func() (string, string) {
		return func() (string, string) {
			return "/v1/channels/" + admin.Post("/v1/channels", newChannel()).Want(201).ID() + suffix, body
		}
	}
	redemption := func() (string, string) {
		return redeemPath, callOf(grant(ws, ownThread(refund), approve), 0)
	}
	const hold = `{"thread_id":"t1","reason":"Dispute"}`
	placedHold := func() (string, string) { return "/v1/holds/" + admin.Post("/v1/holds", hold).Want(201).ID(), "" }
	erasure := func() (string, string) {
		return erasuresPath, byID(reach(ws, "decided", ownThread(refund)))
	}
	const document = `{"rules":[{"name":"unused","tools":["unused"],"effect":"deny"}]}`
	placedFreeze := func() (string, string) {
		return "/v1/freezes/" + admin.Post("/v1/freezes", `{"tool":"retired"}`).ID(), ""
	}
	givenGrant := func() (string, string) {
		const ballot = `{"reply":"yes","grant":{}}`
		decided := ws.Reviewer.Post(pathOf(ws.Ask(ownThread(refund)))+"/decisions", ballot).Want(200)
		return "/v1/grants/" + decided.Text("grants/0/id"), ""
	}
	const promptiseAsk = `{"request_id":"r1","tool_name":"refund_order","arguments":{}}`
	ws.Agent.Post(promptisePath, promptiseAsk).Want(202)
	ws.Ask(refund)
	return map[string]route{
		"createApproval":        {"agent", 201, fixed("/v1/approvals", ownThread(refund))},
		"listApprovals":         {everyone, 200, fixed("/v1/approvals", "")},
		"getApproval":           {everyone, 200, approval("pending", "", "")},
		"getCurrentApproval":    {everyone, 200, fixed("/v1/threads/t1/interrupts/i1", "")},
		"getThread":             {everyone, 200, fixed("/v1/threads/t1", "")},
		"askByPromptise":        {"agent", 202, fixed(promptisePath, promptiseAsk)},
		"pollPromptise":         {"agent", 202, fixed(promptisePath+"/r1", "")},
		"pollPromptiseByHeader": {"agent", 422, fixed(promptisePath, "")}, // It has no header.
		"decideApproval":        {"reviewer admin", 200, approval("pending", "/decisions", batch(approve))},
		"claimApproval":         {"agent", 200, approval("decided", "/claim", `{"holder":"worker"}`)},
		"cancelApproval":        {"agent reviewer admin", 200, approval("pending", "/cancel", "")},
		"revokeApproval":        {"reviewer admin", 200, approval("decided", "/revoke", "")},
		"reportOutcomes":        {"agent", 200, approval("claimed", "/outcomes", reportOf(outcome(0, "failed")))},
		"redeemReceipt":         {"agent", 200, redemption},
		"listApprovalEvents":    {everyone, 200, approval("pending", "/events", "")},
		"getCheckpoint":         {"viewer admin", 200, fixed("/v1/audit/checkpoint", "")},
		"exportAudit":           {"viewer admin", 200, fixed("/v1/audit/export", "")},
		"eraseApprovals":        {"admin", 200, erasure},
		"placeHold":             {"admin", 201, fixed("/v1/holds", hold)},
		"listHolds":             {"admin", 200, fixed("/v1/holds", "")},
		"releaseHold":           {"admin", 204, placedHold},
		"getPolicy":             {"viewer admin", 200, fixed("/v1/policy", "")},
		"applyPolicy":           {"admin", 200, fixed("/v1/policy", document)},
		"testPolicy":            {"admin", 200, fixed("/v1/policy/test", document)},
		"suggestPolicy":         {"admin", 200, fixed("/v1/policy/suggestions", "")},
		"listGrants":            {"reviewer viewer admin", 200, fixed("/v1/grants", "")},
		"getGrant":              {"reviewer viewer admin", 200, givenGrant},
		"revokeGrant":           {"reviewer admin", 204, givenGrant},
		"freeze":                {"admin", 201, fixed("/v1/freezes", `{"tool":"unused"}`)},
		"listFreezes":           {"reviewer viewer admin", 200, fixed("/v1/freezes", "")},
		"thaw":                  {"admin", 204, placedFreeze},
		"rejectApprovals":       {"reviewer admin", 200, fixed("/v1/rejections", `{"everything":true,"dry_run":true}`)},
		"getStats":              {"viewer admin", 200, fixed("/v1/stats", "")},
		"listEvents":            {"viewer admin", 200, fixed("/v1/events", "")},
		"createWebhook":         {"admin", 201, fixed("/v1/webhooks", endpoint)},
		"listWebhooks":          {"admin", 200, fixed("/v1/webhooks", "")},
		"getWebhook":            {"admin", 200, webhook("")},
		"deleteWebhook":         {"admin", 204, webhook("")},
		"rotateWebhookSecret":   {"admin", 200, webhook("/rotate")},
		"enableWebhook":         {"admin", 200, webhook("/enable")},
		"listDeliveries":        {"admin", 200, webhook("/deliveries")},
		"replayDelivery":        {"admin", 404, webhook("/deliveries/msg_01jfx3q0z8m4v6k2t9c7d5b1ne/replay")},
		"createChannel":         {"admin", 201, func() (string, string) { return "/v1/channels", newChannel() }},
		"listChannels":          {"admin", 200, fixed("/v1/channels", "")},
		"getChannel":            {"admin", 200, channel("", "")},
		"updateChannel":         {"admin", 200, channel("", `{"to":["oncall@example.com"]}`)},
		"deleteChannel":         {"admin", 204, channel("", "")},
		"testChannel":           {"admin", 424, channel("/test", "")}, // There is no mail server.
		"getMe":                 {everyone, 200, fixed("/v1/me", "")},
		"listPrincipals":        {"admin", 200, fixed("/v1/principals", "")},
		"updatePrincipal":       {"admin", 200, fixed("/v1/principals/dana", `{"email":"dana@example.com"}`)},
		"createKey":             {"admin", 201, fixed("/v1/keys", `{"name":"erin","role":"reviewer"}`)},
		"listKeys":              {"admin", 200, fixed("/v1/keys", "")},
		"revokeKey":             {"admin", 204, fixed("/v1/keys/"+ws.As(auth.Viewer, "leaver").KeyID, "")},
		"getPublicKeys":         {public, 200, fixed("/.well-known/jwks.json", "")},
		"getHealth":             {public, 200, fixed("/healthz", "")},
		"getReadiness":          {public, 200, fixed("/readyz", "")},
		"getOpenAPI":            {public, 200, fixed("/openapi.yaml", "")},
	}
}

func TestEveryRouteAgainstEveryRole(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	callers := map[string]*client{
		"agent": ws.Agent, "reviewer": ws.Reviewer, "viewer": ws.As(auth.Viewer, "vic"), "admin": ws.Admin,
		"no key": ws.WithKey(""), "wrong key": ws.WithKey(ws.Agent.Key + "x"),
	}
	routes := everyRoute(ws, callers["admin"])
	for _, item := range servertest.Spec().Paths.Map() {
		for method, operation := range item.Operations() {
			id := operation.OperationID
			route, found := routes[id]
			if !found {
				t.Errorf("%s has no row in this test", id)
				continue
			}
			delete(routes, id)
			declared, _ := operation.Extensions["x-roles"].([]any)
			if fmt.Sprint(declared) != "["+route.roles+"]" || (operation.Security != nil) != (route.roles == public) {
				t.Errorf("%s declares the roles %v and the security %v, want [%s]", id, declared, operation.Security, route.roles)
			}
			for name, caller := range callers {
				path, body := route.prepare()
				ws.Run(id+"/"+name, func(ws *servertest.Workspace) { wantAccess(ws, route, name, caller.In(ws.T), method, path, body) })
			}
		}
	}
	for id := range routes {
		t.Errorf("%s is not in the OpenAPI file", id)
	}
}

func wantAccess(ws *servertest.Workspace, route route, name string, caller *client, method, path, body string) {
	if route.roles == public || slices.Contains(strings.Fields(route.roles), name) {
		if path == "/v1/stats" || path == "/v1/audit/export" {
			getWhenReady(ws, caller, path).Want(route.status)
		} else {
			caller.Do(method, path, body).Want(route.status)
		}
		return
	}
	status, code, refusals := 403, "forbidden", 2*refusedDecisionsPer(path)
	if strings.HasSuffix(name, "key") {
		status, code, refusals = 401, "unauthenticated", 0 // A stranger has no workspace to record it in.
	}
	wantRefusedDecisions(ws, refusals, func() {
		caller.Do(method, path, body).WantProblem(status, code)
		caller.Do(method, path, "not JSON").WantProblem(status, code)
	})
}

func TestKeysGoOnlyInABearerHeader(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	stranger, key := ws.WithKey(""), ws.Agent.Key
	stranger.Do("GET", "/v1/me", "", "Authorization", "bearer  "+key).Want(200).WantJSON("name", `"billing"`, "role", `"agent"`)
	for _, header := range []string{"", key, "Bearer", "Basic " + key, "Bearer " + key + " x", "Bearer " + key[:len(key)-1], "Bearer \xff"} {
		reply := stranger.Do("GET", "/v1/me?access_token="+key, "", "Authorization", header)
		reply.WantProblem(401, "unauthenticated")
		reply.WantHeader("WWW-Authenticate", "Bearer")
	}
}

func TestOtherAgentsAndWorkspacesFindNothing(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	pending, decided, claimed := ws.Ask(refund), reach(ws, "decided", ownThread(refund)), reach(ws, "claimed", ownThread(refund))
	elsewhere := servertest.NewWorkspace(t, ws.Server) // Its principals have the same names.
	agents := []*client{ws.As(auth.Agent, "support"), elsewhere.Agent}
	people := []*client{elsewhere.Reviewer, elsewhere.Admin}

	wantNoChange(ws, func() {
		for _, outsider := range slices.Concat(agents, people) {
			for _, path := range []string{pathOf(pending), pathOf(pending) + longWait, "/v1/threads/t1/interrupts/i1?agent=billing"} {
				outsider.Get(path).WantProblem(404, "not_found")
			}
			outsider.Post(pathOf(pending)+"/cancel", "").WantProblem(404, "not_found")
			outsider.Get(pathOf(pending)+"/events").WantProblem(404, "not_found")
			wantListed(ws, outsider, "")
			wantListed(ws, outsider, "agent=billing&thread_id=t1")
		}
		for _, agent := range agents {
			agent.Post(pathOf(decided)+"/claim", `{"holder":"worker"}`).WantProblem(404, "not_found")
			agent.Post(pathOf(claimed)+"/outcomes", reportOf(outcome(0, "failed"))).WantProblem(404, "not_found")
		}
		for _, person := range people {
			person.Post(pathOf(pending)+"/decisions", batch(approve)).WantProblem(404, "not_found")
			person.Post(pathOf(decided)+"/revoke", "").WantProblem(404, "not_found")
		}
		elsewhere.Ask(changed(refund))
	})
}
