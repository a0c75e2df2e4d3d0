package approvals

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

const (
	channelsPath = "/v1/channels"
	opsChannel   = `{"name":"Ops","type":"email","to":["ops@example.com"],"default":true}`
)

func TestAChannelFromCreationToDeletion(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	admin := ws.Admin
	created := admin.Post(channelsPath, opsChannel).Want(201)
	created.WantJSON("name", `"Ops"`, "to", `["ops@example.com"]`, "default", "true", "status", `"failing"`)
	if cause := created.Text("error"); !strings.Contains(cause, "APPROVALD_SMTP_URL") {
		t.Errorf("the error does not name the setting: %s", cause)
	}
	admin.Post(channelsPath, with(opsChannel, "/name", `"OPS"`)).WantProblem(409, "channel_conflict")
	admin.Post(channelsPath+"/ops/test", "").WantProblem(424, "channel_failed")
	servertest.NewWorkspace(t, ws.Server).Admin.Get(channelsPath+"/"+created.ID()).WantProblem(404, "not_found")

	const change = `{"to":[" Ops <ops@example.com>","b@example.com","b@example.com"]}`
	for range 2 {
		admin.Do("PATCH", channelsPath+"/oPs", change).Want(200).WantJSON("to", `["Ops <ops@example.com>","b@example.com"]`, "default", "true")
	}
	admin.Do("PATCH", channelsPath+"/ops", `{"default":false,"to":null}`).Want(200).WantJSON("to/1", `"b@example.com"`, "default", "false")
	admin.Get(channelsPath).Want(200).WantJSON("items/0/id", string(created.At("id")))
	admin.Do("DELETE", channelsPath+"/ops", "").Want(204)
	admin.Get(channelsPath).Want(200).WantJSON("items", "[]")
	wantEventsAbout(ws, created.ID(), "channel.created", "channel.updated", "channel.updated", "channel.deleted")
	if log := string(admin.Get("/v1/events").Body); strings.Contains(log, "example.com") {
		t.Errorf("the chain holds an address: %s", log)
	}
}

func TestABadChannelIsRefusedWithItsCause(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	admin := ws.Admin
	for _, c := range []struct{ kind, at, value, pointer, words string }{
		{"email", "/name", `" ops"`, "/name", "white space"},
		{"email", "/name", `"Default"`, "/name", "how rules refer"},
		{"email", "/name", `".."`, "/name", "only dots"},
		{"email", "/name", quote(strings.Repeat("x", 101)), "/name", "limit is 100"},
		{"email", "/type", `"mail"`, "/type", `"email"`},
		{"email", "/to", `[]`, "/to", "must not be empty"},
		{"email", "/to", `null`, "/to", "is required"},
		{"email", "/to", `"a@example.com, b@example.com"`, "/to/0", "one address"},
		{"email", "/to", `["a@example.com","b@example.com\r\nBcc: c@example.com"]`, "/to/1", "one address"},
		{"email", "/to", `["a\u0000@example.com"]`, "/to/0", "one address"},
		{"email", "/default", `"yes"`, "/default", "a boolean"},
		{"slack", "/to", `"#approvals"`, "/to/0", "channel's id"},
		{"slack", "/to", `["C0123ABCD","C0123ABCE"]`, "/to", "one destination"},
		{"webhook", "/to", `"ops@example.com"`, "/to/0", "http or https URL"},
		{"webhook", "/to", `"http://[::1]/page"`, "/to/0", "APPROVALD_WEBHOOK_ALLOW_CIDRS"},
	} {
		reply := admin.Post(channelsPath, with(with(opsChannel, "/type", quote(c.kind)), c.at, c.value)).Want(422)
		if reply.Text("errors/0/pointer") != c.pointer || !strings.Contains(reply.Text("errors/0/detail"), c.words) {
			t.Errorf("%+v gave %s", c, reply.Body)
		}
	}
	admin.Get(channelsPath).WantJSON("items", "[]")
	admin.Get(channelsPath+"/%00").WantProblem(404, "not_found")
	admin.Post(channelsPath, opsChannel).Want(201)
	admin.Do("PATCH", channelsPath+"/ops", `{"to":[]}`).WantProblem(422, "invalid_body")
}

func TestASlackMemberIsLinkedToOnePerson(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	admin := ws.Admin
	const link = `{"slack_user":"U0123ABCD"}`
	other := "/v1/principals/" + admin.Get("/v1/me").Text("name")
	admin.Do("PATCH", "/v1/principals/dana", link).Want(200).WantJSON("slack_user", `"U0123ABCD"`)
	admin.Do("PATCH", other, link).WantProblem(409, "principal_conflict")
	admin.Do("PATCH", other, `{"slack_user":"@dana"}`).WantProblem(422, "invalid_body")
	admin.Do("PATCH", "/v1/principals/billing", `{"slack_user":"U0123ABCE"}`).WantProblem(422, "invalid_body")
	admin.Do("PATCH", "/v1/principals/dana", `{"slack_user":""}`).Want(200)
	admin.Do("PATCH", other, link).Want(200)
}
