package web_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestAdminAddsAPersonAndShowsTheKeyOnce(t *testing.T) {
	root, api := signInAdmin(t)
	form := root.get(adminLink(root.get("/admin"), "Add a person"))
	refused := adminPress(root, form, "Add", "name", "erin", "role", "viewer", "email", "nope", "groups", "ops").want(422, "Must be a bare address", "ops")
	refused.find(`(?s)(value="erin".*value="viewer" checked.*value="nope")`)

	typed := []string{"name", "erin", "role", "reviewer", "email", "erin@example.com", "groups", "Finance\r\n\r\nops, night"}
	key := adminSecret(adminPress(root, refused, "Add", typed...))
	root.WithKey(key).Get("/v1/me").Want(200).WantJSON("groups", `["finance","ops, night"]`)

	keys := api.Get("/v1/keys").At("items")
	adminPress(root, refused, "Add", typed...).want(422, "This name is taken").wantNo(key)
	api.Get("/v1/keys").Want(200).WantJSON("items", string(keys))
	root.get("/admin").want(200, "People", "erin", "Agents", "billing", "Groups", "finance", "erin").wantNo(key)
}

func TestAdminAddsAnAgentAndChangesItsOwner(t *testing.T) {
	root, _ := signInAdmin(t)
	form := root.get(adminLink(root.get("/admin"), "Add an agent"))
	agent := root.WithKey(adminSecret(adminPress(root, form, "Add", "name", "..", "owner", "dana")))
	agent.Get("/v1/me").Want(200).WantJSON("role", `"agent"`)
	adminPress(root, root.get(adminLink(root.get("/admin"), "Owned by dana")), "Save", "owner", "lee").want(200, "saved")
	agent.Get("/v1/me").Want(200).WantJSON("owner", `"lee"`)
}

func TestAdminChangesOnlyTheGroupsThatWereEdited(t *testing.T) {
	root, api := signInAdmin(t)
	dana := root.AsPrincipal(auth.Principal{Role: auth.Reviewer, Name: "dana", Groups: []string{"finance", "ops", "sales"}})
	page := root.get(adminLink(root.get("/admin"), "dana"))
	api.Do(http.MethodPatch, "/v1/principals/dana", `{"remove_groups":["finance"]}`).Want(200)

	refused := adminPress(root, page, "Save", "email", "nope", "groups", "typed").want(422, "bare address", "typed")
	adminPress(root, refused, "Save", "email", "d@example.com", "groups", "finance\nOps\nlegal").want(200, "saved")
	dana.Get("/v1/me").Want(200).WantJSON("groups", `["legal","ops"]`)
	dana.Get("/v1/me").Want(200).WantJSON("email", `"d@example.com"`)
}

func TestAdminDisablesAndEnablesAnybodyElse(t *testing.T) {
	root, _ := signInAdmin(t)
	question := root.get(adminLink(root.get(adminLink(root.get("/admin"), "billing")), "Disable")).want(200, "Disable this agent?", "billing")
	root.Agent.Get("/v1/me").Want(200)
	disabled := adminPress(root, question, "Disable").want(200, "Disabled").wantNo("Make a key")
	root.Agent.Get("/v1/me").Want(401)
	adminPress(root, disabled, "Enable").want(200, "Enabled")
	root.Agent.Get("/v1/me").Want(200)

	root.post(adminLink(root.get("/admin"), "You")+"/disable").want(403, "You cannot disable yourself")
}

func TestAdminMakesAKeyOnceAndRevokesIt(t *testing.T) {
	root, _ := signInAdmin(t)
	page := root.get(adminLink(root.get("/admin"), "billing"))
	key := root.WithKey(adminSecret(adminPress(root, page, "Make a key")))
	reloaded := adminPress(root, page, "Make a key").want(409, "no other was made").wantNo(key.Key)
	root.get("/admin").want(200, "billing", "2 keys")

	question := root.get(adminLink(reloaded, "Revoke")).want(200, "Revoke this key?", "of billing")
	key.Get("/v1/me").Want(200)
	adminPress(root, question, "Revoke").want(200, "The key is revoked")
	key.Get("/v1/me").Want(401)
	root.Agent.Get("/v1/me").Want(200)
}

func TestAdminRoutesAnswerEachRoleAsTheUseCasesDo(t *testing.T) {
	root, api := signInAdmin(t)
	address, _ := adminReceiver(t, 200)
	hook := "/admin/webhooks/" + api.Post("/v1/webhooks", `{"url":"`+address+`"}`).Want(201).ID()
	channel := "/admin/channels/" + api.Post("/v1/channels", `{"name":"pager","type":"webhook","to":["`+address+`"]}`).Want(201).ID()
	freeze := "/admin/freezes/" + api.Post("/v1/freezes", `{"tool":"other"}`).Want(201).ID()
	root.AskFor("refund", `{}`)
	replay := adminAwait(root, hook, "approval.created").find(`action="([^"]*/replay)"`)
	agent, key := adminLink(root.get("/admin"), "billing"), "/admin/keys/"+root.Agent.KeyID
	form := []string{"tool", "unused", "tried", "2030-01-01T00:00:00Z", "source", "rules: [{name: a, effect: review}]", "tested", "e30", "version", "0"}

	readers := map[string]reader{
		"reviewer": signInReviewer(root.Workspace, "dana"), "viewer": signIn(root.Workspace, auth.Principal{Role: auth.Viewer, Name: "val"}),
		"nobody": {root.Workspace, &http.Client{Transport: root.client.Transport}},
	}
	stranger := signIn(servertest.NewWorkspace(t, root.Server), auth.Principal{Role: auth.Admin, Name: "root"})
	for _, route := range []struct{ method, path, also string }{
		{"GET", "/dashboard", "viewer"}, {"GET", "/admin", ""}, {"GET", "/admin/principals/new", ""}, {"POST", "/admin/principals/new", ""},
		{"GET", agent, ""}, {"POST", agent, ""}, {"GET", agent + "/disable", ""}, {"POST", agent + "/disable", ""},
		{"POST", agent + "/enable", ""}, {"POST", agent + "/keys", ""}, {"GET", key + "/revoke", ""}, {"POST", key + "/revoke", ""},
		{"GET", "/admin/channels", ""}, {"GET", "/admin/channels/new", ""}, {"POST", "/admin/channels/new", ""},
		{"GET", channel, ""}, {"POST", channel, ""}, {"POST", channel + "/test", ""}, {"GET", channel + "/delete", ""}, {"POST", channel + "/delete", ""},
		{"GET", "/admin/webhooks", ""}, {"GET", "/admin/webhooks/new", ""}, {"POST", "/admin/webhooks/new", ""},
		{"GET", hook, ""}, {"GET", hook + "/rotate", ""}, {"POST", hook + "/rotate", ""}, {"POST", hook + "/enable", ""},
		{"POST", replay, ""}, {"GET", hook + "/delete", ""}, {"POST", hook + "/delete", ""},
		{"GET", "/admin/policy", "viewer"}, {"POST", "/admin/policy", ""}, {"POST", "/admin/policy/edit", ""}, {"POST", "/admin/policy/apply", ""},
		{"GET", "/admin/freezes", "viewer reviewer"}, {"POST", "/admin/freezes", ""}, {"GET", freeze + "/thaw", ""}, {"POST", freeze + "/thaw", ""},
		{"GET", "/admin/reject", "reviewer"}, {"POST", "/admin/reject", "reviewer"}, {"POST", "/admin/reject/confirm", "reviewer"},
	} {
		visit := func(r reader) screen {
			if route.method == http.MethodGet {
				return r.get(route.path)
			}
			return r.post(route.path, form...)
		}
		for role, r := range readers {
			got := visit(r)
			ok := got.status == http.StatusForbidden
			if role == "nobody" {
				ok = got.path == "/sign-in" || got.status == http.StatusUnauthorized
			} else if slices.Contains(strings.Fields(route.also), role) {
				ok = got.status == http.StatusOK
			}
			if !ok {
				t.Errorf("%s %s as %s: %d at %s", route.method, route.path, role, got.status, got.path)
			}
		}
		if strings.Contains(route.path, "_") || strings.HasPrefix(route.path, agent) {
			visit(stranger).want(404)
		}
		if got := visit(root); got.status == http.StatusForbidden || got.status == http.StatusNotFound {
			t.Errorf("%s %s as admin: %d", route.method, route.path, got.status)
		}
	}
}

func TestAdminRefusesBadInputWithoutAFault(t *testing.T) {
	root, _ := signInAdmin(t)
	address, _ := adminReceiver(t, 200)
	for _, bad := range []string{"a\x00b", "\xff", strings.Repeat("x", 600)} {
		root.post("/admin/principals/new", "name", bad, "role", "agent").want(422)
		root.post(adminLink(root.get("/admin"), "You"), "groups", bad).want(422)
		root.post("/admin/webhooks/new", "url", address, "agent", bad).want(422)
		root.post("/admin/webhooks/new", "url", bad).want(422)
		root.post(adminLink(root.get("/admin"), "You"), "slack_user", bad).want(422)
		root.post("/admin/channels/new", "name", bad, "type", bad, "to", "a@example.com").want(422)
		for _, channelType := range []string{"email", "slack", "webhook"} {
			root.post("/admin/channels/new", "name", "ops", "type", channelType, "to", bad).want(422)
		}
		root.post("/admin/freezes", "tool", bad).want(422)
		root.post("/admin/reject", "label", "a="+bad).want(422)
		root.post("/admin/policy", "source", bad).want(422)
	}
	for _, path := range []string{"principals/%00/enable", "keys/%00/revoke", "webhooks/%00/enable", "channels/%00/test", "freezes/%ff/thaw"} {
		root.post("/admin/" + path).want(404)
	}
	root.get("/admin?done=Call+this+number").want(200).wantNo("Call this number")
}

func TestAdminPagesKeepMarkupAsText(t *testing.T) {
	root, api := signInAdmin(t)
	const markup = `"></textarea><xss>`
	check := func(s screen) screen {
		t.Helper()
		if !strings.Contains(s.html, "&lt;xss&gt;") {
			t.Errorf("%s does not show it: %s", s.path, s.text())
		}
		return s.wantNo("<xss")
	}
	check(root.post("/admin/principals/new", "name", markup, "role", "reviewer", "email", markup, "groups", markup))
	root.Agent = root.WithKey(adminSecret(check(root.post("/admin/principals/new", "name", markup, "role", "agent", "owner", markup, "groups", markup))))
	agent := check(root.get(adminLink(check(root.get("/admin")), "<xss>")))
	check(root.get(adminLink(agent, "Disable")))
	check(root.get(adminLink(agent, "Revoke")))

	address, _ := adminReceiver(t, 410)
	hook := adminLink(check(root.post("/admin/webhooks/new", "url", address+"/"+markup, "agent", markup)), "Done")
	for _, decision := range []string{"approve", "reject"} {
		api.Post("/v1/approvals/"+root.AskFor(markup, `{}`)+"/decisions", `{"decisions":[{"type":"`+decision+`"}]}`).Want(200)
	}
	check(adminAwait(root, "/admin/webhooks", "Disabled"))
	for _, path := range []string{hook, hook + "/rotate", hook + "/delete"} {
		check(root.get(path))
	}
	check(root.figures("/dashboard"))

	check(root.post("/admin/channels/new", "name", "mail", "type", "email", "to", markup).want(422))
	channel := adminLink(check(root.post("/admin/channels/new", "name", markup, "type", "webhook", "to", address+"/"+markup)), "Done")
	check(root.post(channel + "/test").want(424))
	for _, path := range []string{"/admin/channels", channel + "/delete"} {
		check(root.get(path))
	}
	check(root.get("/").want(200, "not getting through"))

	root.AskFor(markup, `{}`)
	check(root.post("/admin/reject", "tool", markup, "message", markup).want(200, "Reject 1 request?"))
	check(root.get(adminLink(check(root.post("/admin/freezes", "agent", markup, "tool", markup, "reason", markup)), "Thaw")))
	check(root.post("/admin/policy", "source", "rules: '"+markup+"'"))
	tested := check(root.post("/admin/policy", "version", "0", "source", "# "+markup+"\u202e\nrules: [{name: a, effect: allow}]"))
	check(adminPress(root, tested.want(200, "U+202E"), "Apply"))
	check(signIn(root.Workspace, auth.Principal{Role: auth.Viewer, Name: "val"}).get("/admin/policy").wantNo("<textarea"))
}
