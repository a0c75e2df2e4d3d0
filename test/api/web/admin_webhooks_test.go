package web_test

import "testing"

func TestAdminAddsAWebhookOnce(t *testing.T) {
	root, api := signInAdmin(t)
	address, _ := adminReceiver(t, 200)
	form := root.get(adminLink(root.get("/admin/webhooks").want(200, "No webhooks yet"), "Add a webhook"))
	adminPress(root, form, "Add", "url", address, "send", "chosen").want(422, "Choose at least one event")
	refused := adminPress(root, form, "Add", "url", address, "agent", "biling", "send", "chosen", "events", "approval.decided").want(422, "no agent named")
	refused.find(`(?s)(value="biling".*value="chosen" checked.*value="approval.decided" checked)`)

	typed := []string{"url", address, "agent", "billing", "send", "chosen", "events", "approval.decided"}
	secret := adminSecret(adminPress(root, refused, "Add", typed...))
	reloaded := adminPress(root, refused, "Add", typed...).want(409, "no other was").wantNo(secret)
	api.Get("/v1/webhooks").Want(200).WantJSON("items/0/events", `["approval.decided"]`)
	api.Get("/v1/webhooks").Want(200).WantJSON("items/1", "")

	// Somebody who has been told may still add a second one.
	adminSecret(adminPress(root, reloaded, "Add", "url", address, "send", "callbacks"))
	api.Get("/v1/webhooks").Want(200).WantJSON("items/1/events", `[]`)
	root.get("/admin/webhooks").want(200, "approval.decided, for billing", "Callbacks only, for every agent").wantNo(secret)
}

func TestAdminRotatesOnceAndDeletesAWebhook(t *testing.T) {
	root, api := signInAdmin(t)
	address, _ := adminReceiver(t, 200)
	created := api.Post("/v1/webhooks", `{"url":"`+address+`"}`).Want(201)
	page := root.get("/admin/webhooks/"+created.ID()).want(200, "Every approval event", "Nothing has been sent")

	question := root.get(adminLink(page, "Rotate")).want(200, "Rotate this secret?").wantNo("will stop at once")
	if adminSecret(adminPress(root, question, "Rotate")) == created.Text("secret") {
		t.Error("the secret is the same")
	}
	adminPress(root, question, "Rotate").want(409, "left as it is").wantNo(`id="secret"`)
	adminSecret(adminPress(root, root.get(adminLink(page, "Rotate")).want(200, "will stop at once"), "Rotate"))

	question = root.get(adminLink(page, "Delete")).want(200, "Delete this webhook?", address)
	api.Get("/v1/webhooks/" + created.ID()).Want(200)
	adminPress(root, question, "Delete").want(200, "deleted", "No webhooks yet")
}

func TestAdminEnablesAWebhookAndReplaysADelivery(t *testing.T) {
	root, api := signInAdmin(t)
	address, status := adminReceiver(t, 410)
	path := "/admin/webhooks/" + api.Post("/v1/webhooks", `{"url":"`+address+`"}`).Want(201).ID()
	root.AskFor("refund", `{}`)
	// The attempt is recorded after the disabling.
	page := adminAwait(root, path, "HTTP 410").want(200, "The receiver disabled").want(200, "approval.created", "Given up", "HTTP 410")
	root.get(path+"?status=succeeded").want(200, "No delivery matches")
	root.get(path + "?status=lost").want(422)

	adminPress(root, page, "Replay").want(409, "enable it first")
	status.Store(200)
	adminPress(root, adminPress(root, page, "Enable").want(200, "Enabled"), "Replay").want(200, "being sent again")
	adminAwait(root, path+"?status=succeeded", "2 attempts").want(200, "HTTP 410", "HTTP 200")
}

func TestAdminPagesThroughDeliveries(t *testing.T) {
	root, api := signInAdmin(t)
	address, _ := adminReceiver(t, 200)
	path := "/admin/webhooks/" + api.Post("/v1/webhooks", `{"url":"`+address+`"}`).Want(201).ID()
	for range 26 {
		root.AskFor("refund", `{}`)
	}
	root.get(adminLink(adminAwait(root, path, "Older"), "Older")).want(200, "approval.created").wantNo("Older")
}
