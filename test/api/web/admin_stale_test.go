package web_test

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

func TestAStaleFormKeepsAnEmailOrOwnerThatItDidNotChange(t *testing.T) {
	root, api := signInAdmin(t)
	dana := root.AsPrincipal(auth.Principal{Role: auth.Reviewer, Name: "dana"})
	api.Do(http.MethodPatch, "/v1/principals/billing", `{"groups":["bots"]}`).Want(200)
	person, agent := root.get(adminLink(root.get("/admin"), "dana")), root.get(adminLink(root.get("/admin"), "billing"))
	api.Do(http.MethodPatch, "/v1/principals/dana", `{"email":"dana@example.com"}`).Want(200)
	api.Do(http.MethodPatch, "/v1/principals/billing", `{"owner":"dana@example.com"}`).Want(200)

	adminPress(root, person, "Save", "email", "", "slack_user", "", "groups", "finance").want(200, "saved")
	adminPress(root, agent, "Save", "owner", "", "groups", "").want(200, "saved")
	dana.Get("/v1/me").Want(200).WantJSON("email", `"dana@example.com"`)
	dana.Get("/v1/me").Want(200).WantJSON("groups", `["finance"]`)
	root.Agent.Get("/v1/me").Want(200).WantJSON("owner", `"dana@example.com"`)
	dana.Post("/v1/approvals/"+root.AskFor("refund", `{}`)+"/decisions", `{"decisions":[{"type":"approve"}]}`).Want(403)
}

func TestAFormIsRefusedOnceIfSomebodyElseChangedTheSameField(t *testing.T) {
	for field, c := range map[string]struct{ page, path, change, theirs, mine string }{
		"email":      {"dana", "/v1/principals/dana", `{"email":"theirs@example.com"}`, "theirs@example.com", "mine@example.com"},
		"slack_user": {"dana", "/v1/principals/dana", `{"slack_user":"U0THEIRS1"}`, "U0THEIRS1", "U0MINE123"},
		"owner":      {"billing", "/v1/principals/billing", `{"owner":"theirs"}`, "theirs", "mine"},
		"to":         {"ops", "/v1/channels/ops", `{"to":["theirs@example.com"]}`, "theirs@example.com", "mine@example.com"},
	} {
		t.Run(field, func(t *testing.T) {
			root, api := signInAdmin(t)
			signInReviewer(root.Workspace, "dana")
			api.Post("/v1/channels", `{"name":"ops","type":"email","to":["first@example.com"]}`).Want(201)
			list := root.get("/admin")
			if field == "to" {
				list = root.get("/admin/channels")
			}
			page := root.get(adminLink(list, c.page))
			api.Do(http.MethodPatch, c.path, c.change).Want(200)

			refused := adminPress(root, page, "Save", field, c.mine).want(409, "nothing was saved", "It is now: "+c.theirs)
			refused.find(`(?s)(id="` + field + `"[^>]*aria-invalid[^>]*(value="|>\n)` + c.mine + `)`)
			root.get(page.path).wantNo(c.mine)

			adminPress(root, refused, "Save", field, c.mine).want(200, "saved").wantNo(c.theirs)
			// The second half of a double click finds its own value there.
			adminPress(root, refused, "Save", field, c.mine).want(200, "saved")
		})
	}
}

func TestAFormThatComesBackWithAFaultShowsWhatOthersChanged(t *testing.T) {
	root, api := signInAdmin(t)
	dana := root.AsPrincipal(auth.Principal{Role: auth.Reviewer, Name: "dana", Groups: []string{"ops"}})
	page := root.get(adminLink(root.get("/admin"), "dana"))
	api.Do(http.MethodPatch, "/v1/principals/dana", `{"email":"dana@example.com","add_groups":["legal"]}`).Want(200)

	refused := adminPress(root, page, "Save", "email", "", "groups", "ops\nfinance", "slack_user", "@dana").want(422, "ops finance")
	refused.find(`(id="email"[^>]*value="dana@example.com")`)
	api.Do(http.MethodPatch, "/v1/principals/dana", `{"email":"later@example.com"}`).Want(200)

	adminPress(root, refused, "Save", "email", "dana@example.com", "groups", "ops\nfinance", "slack_user", "U0123ABCD").want(200, "saved")
	dana.Get("/v1/me").Want(200).WantJSON("email", `"later@example.com"`)
	dana.Get("/v1/me").Want(200).WantJSON("groups", `["finance","legal","ops"]`)
}

func TestOfTheSameFormSentManyTimesAtOnceOneIsTaken(t *testing.T) {
	root, api := signInAdmin(t)
	signInReviewer(root.Workspace, "dana")
	address, _ := adminReceiver(t, 200)
	person := adminLink(root.get("/admin"), "dana")
	channel := "/admin/channels/" + api.Post("/v1/channels", `{"name":"ops","type":"email","to":["a@example.com"]}`).Want(201).ID()
	hook := "/admin/webhooks/" + api.Post("/v1/webhooks", `{"url":"`+address+`"}`).Want(201).ID()
	for _, form := range []struct {
		path, button string
		typed        []string
		// differs is a field in which each sender types another address.
		differs string
	}{
		{person, "Save", nil, "email"},
		{channel, "Save", nil, "to"},
		{person, "Make a key", nil, "unused"},
		{hook + "/rotate", "Rotate", nil, "unused"},
		{"/admin/principals/new", "Add", []string{"name", "lee", "role", "reviewer"}, "unused"},
		{"/admin/webhooks/new", "Add", []string{"url", address + "/second"}, "unused"},
	} {
		page := root.get(form.path)
		var senders sync.WaitGroup
		var taken atomic.Int32
		for i := range 6 {
			senders.Go(func() {
				typed := append([]string{form.differs, fmt.Sprint(i, "@example.com")}, form.typed...)
				if adminPress(root, page, form.button, typed...).status == http.StatusOK {
					taken.Add(1)
				}
			})
		}
		senders.Wait()
		if taken.Load() != 1 {
			t.Errorf("%s on %s was taken %d times", form.button, form.path, taken.Load())
		}
	}
}

func TestAStalePolicyDraftComesBackWithWhatItMissed(t *testing.T) {
	const first = "rules:\n  - {name: first, tools: [a], effect: deny}\n"
	const theirs, mine = first + "  - {name: theirs, tools: [b], effect: deny}\n", first + "  - {name: mine, tools: [c], effect: deny}\n"
	root, api := signInAdmin(t)
	root.ApplyPolicy(first)
	editor := root.get("/admin/policy")
	root.ApplyPolicy(theirs)
	refused := adminPress(root, editor, "Test", "source", mine).
		want(409, "while you were editing", "Added: - {name: theirs", "name: mine").wantNo("/admin/policy/apply")

	root.ApplyPolicy(theirs + "# Later.\n")
	refused = adminPress(root, refused, "Test", "source", mine).want(409, "Added: # Later.", "name: mine")
	both := mine + "  - {name: theirs, tools: [b], effect: deny}\n"
	adminPress(root, adminPress(root, refused, "Test", "source", both), "Apply").want(200, "Version 4")
	if got := api.Get("/v1/policy").Text("source"); got != both {
		t.Errorf("the policy is %q", got)
	}
}
