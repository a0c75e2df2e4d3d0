package web_test

import (
	"net/http"
	"testing"
)

func TestAdminAddsAChannelFromPastedAddresses(t *testing.T) {
	root, api := signInAdmin(t)
	form := root.get(adminLink(root.get("/admin/channels").want(200, "No channels yet"), "Add a channel"))
	refused := adminPress(root, form, "Add", "name", "new", "type", "email", "to", "a@example.com, a@example.com, nope", "default", "on")
	refused.want(422, `"nope" must be one address`)
	refused.find(`(?s)(value="new".*value="email" checked.*id="to"[^>]*aria-invalid.*a@example.com, nope.*id="default"[^>]*checked)`)
	adminPress(root, form, "Add", "name", "x", "type", "slack", "to", "#ops").want(422, "Slack channel's id").find(`(value="slack" checked)`)

	typed := []string{"name", "new", "type", "email", "to", "a@example.com, b@example.com;\r\n\r\n\"Doe, Cy\" <c@example.com>,", "default", "on"}
	adminPress(root, refused, "Add", typed...).want(200, "The channel is added", "Failing", "APPROVALD_SMTP_URL")
	api.Get("/v1/channels/new").Want(200).WantJSON("to/1", `"b@example.com"`)
	if got := api.Get("/v1/channels/new").Text("to/2"); got != `"Doe, Cy" <c@example.com>` {
		t.Errorf("got %s", got)
	}
	adminPress(root, refused, "Add", typed...).want(422, "no other was added").find(`(id="name"[^>]*aria-invalid)`)
	root.get("/admin/channels").want(200, "Channels 1", "new", "email", "Default", "a@example.com", "no mail server", "Failing").wantNo("None is a default")
}

func TestAdminChangesOnlyWhatWasEditedInAChannel(t *testing.T) {
	root, api := signInAdmin(t)
	id := api.Post("/v1/channels", `{"name":"ops","type":"email","to":["a@example.com","b@example.com"]}`).Want(201).ID()
	page := root.get("/admin/channels/" + id)
	api.Do(http.MethodPatch, "/v1/channels/ops", `{"to":["a@example.com"]}`).Want(200)

	saved := adminPress(root, page, "Save", "to", "a@example.com\r\nb@example.com", "default", "on").want(200, "saved", "Default")
	api.Get("/v1/channels/ops").Want(200).WantJSON("to", `["a@example.com"]`)
	adminPress(root, saved, "Save", "to", " , ").want(422, "Must not be empty")
	refused := adminPress(root, saved, "Save", "to", "c@example.com, typed").want(422, "c@example.com, typed", `"typed" must be one address`)
	adminPress(root, refused, "Save", "to", "c@example.com,d@example.com").want(200, "saved")
	api.Get("/v1/channels/ops").Want(200).WantJSON("to", `["c@example.com","d@example.com"]`)
	api.Get("/v1/channels/ops").Want(200).WantJSON("default", `false`)
}

func TestAdminTestsAndDeletesAWebhookChannel(t *testing.T) {
	root, api := signInAdmin(t)
	address, status := adminReceiver(t, 500)
	revealed := root.post("/admin/channels/new", "name", "pager", "type", "webhook", "to", address+"/a,b;c")
	page := root.get(adminLink(revealed, "Done")).want(200, "Not tried yet").wantNo(adminSecret(revealed))
	api.Get("/v1/channels/pager").Want(200).WantJSON("to", `["`+address+`/a,b;c"]`)

	failed := adminPress(root, page, "Send a test").want(424, "The test failed: the receiver answered 500", "Failing", "began to fail")
	failed.find(`(id="to"[^>]*/a,b;c")`)
	status.Store(204)
	adminPress(root, failed, "Send a test").want(200, "The test was sent", "Working", "last message was sent")
	root.get("/admin/channels").want(200, "Working", "None is a default")

	question := root.get(adminLink(page, "Delete")).want(200, "Delete this channel?", "pager")
	api.Get("/v1/channels/pager").Want(200)
	adminPress(root, question, "Delete").want(200, "The channel is deleted", "No channels yet")
}

func TestAdminLinksAPersonToSlack(t *testing.T) {
	root, api := signInAdmin(t)
	signInReviewer(root.Workspace, "dana")
	page := root.get(adminLink(root.get("/admin"), "dana"))
	adminPress(root, page, "Save", "groups", "", "slack_user", "@dana").want(422, "Slack member id").find(`(aria-invalid="true" value="@dana")`)
	linked := adminPress(root, page, "Save", "groups", "", "slack_user", " U0123ABCD ").want(200, "saved")
	list := root.get("/admin").want(200, "dana", "Slack U0123ABCD")
	taken := adminPress(root, root.get(adminLink(list, "You")), "Save", "groups", "", "slack_user", "U0123ABCD").want(422, "linked to somebody else")
	taken.find(`(id="slack_user"[^>]*aria-invalid)`)
	root.get(adminLink(list, "billing")).wantNo("slack_user")

	api.Do(http.MethodPatch, "/v1/principals/dana", `{"slack_user":""}`).Want(200)
	adminPress(root, linked, "Save", "groups", "ops", "slack_user", "U0123ABCD").want(200, "saved")
	root.get("/admin").wantNo("Slack U0123ABCD")
}
