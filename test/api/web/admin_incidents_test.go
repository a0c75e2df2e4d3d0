package web_test

import "testing"

func TestAdminFreezesAndThaws(t *testing.T) {
	root, api := signInAdmin(t)
	id := root.AskFor("refund", `{}`)
	page := root.get("/admin/freezes").want(200, "Nothing is frozen")
	adminPress(root, page, "Freeze").want(422, "Either fill in a field")
	adminPress(root, page, "Freeze", "agent", "biling", "reason", "Looping").want(422, "no agent named").find(`(value="Looping")`)

	frozen := adminPress(root, page, "Freeze", "agent", "billing", "tool", "refund", "reason", "Looping").
		want(200, "in force", "The tool refund of the agent billing", "1 pending", "Looping")
	adminPress(root, page, "Freeze", "agent", "billing", "tool", "refund").want(200, "frozen already")
	question := root.get(adminLink(frozen, "Thaw")).want(200, "Thaw this freeze?", "1 pending request")
	api.Post("/v1/approvals/"+id+"/decisions", `{"decisions":[{"type":"approve"}]}`).Want(409)
	adminPress(root, question, "Thaw").want(200, "The freeze is over", "Nothing is frozen")

	question = adminPress(root, page, "Freeze", "everything", "on", "reason", "Breach").want(200, "Freeze everything?")
	api.Get("/v1/freezes").Want(200).WantJSON("items", "[]")
	adminPress(root, question, "Freeze everything").want(200, "Everything", "Breach")
}

func TestAdminRejectsInBulkOnlyWhatTheDryRunCouldSee(t *testing.T) {
	root, _ := signInAdmin(t)
	refund, email := root.AskFor("refund", `{}`, `"labels":{"env":"prod"}`), root.AskFor("email", `{}`)
	form := root.get(adminLink(root.get("/admin/freezes"), "Choose requests"))
	adminPress(root, form, "See", "message", "On hold.").want(422, "Either fill in a field", "On hold.")
	adminPress(root, form, "See", "tool", "unused").want(200, "No pending request matches").wantNo("/admin/reject/confirm")
	root.post("/admin/reject/confirm", "everything", "on").want(422, "see what matches first")

	dry := adminPress(root, form, "See", "label", "env=prod", "message", "On hold.").want(200, "Reject 1 request?", "dry run", "On hold.", "refund")
	adminPress(root, dry, "Change the filter", "step", "back").find(`(value="env=prod")`)
	root.Read(refund).Want(200).WantJSON("status", `"pending"`)
	adminPress(root, dry, "Reject").want(200, "Closed 1 request")
	root.Read(refund).Want(200).WantJSON("decisions/0/message", `"On hold."`)
	root.Read(email).Want(200).WantJSON("status", `"pending"`)

	dry = adminPress(root, form, "See", "everything", "on").want(200, "Reject 1 request?", "email")
	later := root.AskFor("email", `{}`)
	adminPress(root, dry, "Reject").want(200, "Closed 1 request")
	root.Read(email).Want(200).WantJSON("status", `"decided"`)
	root.Read(later).Want(200).WantJSON("status", `"pending"`)
}

func TestBulkRejectionTellsLabelsWithAColonApart(t *testing.T) {
	root, _ := signInAdmin(t)
	root.AskFor("in_key", `{}`, `"labels":{"a:b":"c"}`)
	root.AskFor("in_value", `{}`, `"labels":{"a":"b:c"}`)
	root.post("/admin/reject", "label", "a:b=c").want(200, "Reject 1 request?", "in_key")
	root.post("/admin/reject", "label", "a=b:c").want(200, "Reject 1 request?", "in_value")
}
