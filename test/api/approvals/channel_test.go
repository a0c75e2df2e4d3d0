package approvals

import (
	"strings"
	"testing"
)

const (
	channelsPath = "/v1/channels"
	opsChannel   = `{"name":"Ops","type":"email","to":["ops@example.com"],"default":true}`
)

func TestAChannelFromCreationToDeletion(t *testing.T) {
	o := newOffice(t)
	admin := o.admin()
	created := admin.Post(channelsPath, opsChannel).Want(201)
	o.want(created, "name", `"Ops"`, "to", `["ops@example.com"]`, "default", "true", "status", `"failing"`)
	if cause := created.Text("error"); !strings.Contains(cause, "APPROVALD_SMTP_URL") {
		t.Errorf("the error does not name the setting: %s", cause)
	}
	o.wantProblem(admin.Post(channelsPath, with(opsChannel, "/name", `"OPS"`)), 409, "channel_conflict")
	o.wantProblem(admin.Post(channelsPath+"/ops/test", ""), 424, "channel_failed")
	o.wantProblem(officeOn(t, o.server).admin().Get(channelsPath+"/"+created.Text("id")), 404, "not_found")

	const change = `{"to":[" Ops <ops@example.com>","b@example.com","b@example.com"]}`
	for range 2 {
		o.want(admin.Do("PATCH", channelsPath+"/oPs", change).Want(200), "to", `["Ops <ops@example.com>","b@example.com"]`, "default", "true")
	}
	o.want(admin.Do("PATCH", channelsPath+"/ops", `{"default":false,"to":null}`).Want(200), "to/1", `"b@example.com"`, "default", "false")
	o.want(admin.Get(channelsPath).Want(200), "items/0/id", string(created.At("id")))
	admin.Do("DELETE", channelsPath+"/ops", "").Want(204)
	o.want(admin.Get(channelsPath).Want(200), "items", "[]")
	o.wantEventsAbout(created.Text("id"), "channel.created", "channel.updated", "channel.updated", "channel.deleted")
	if log := string(admin.Get("/v1/events").Body); strings.Contains(log, "example.com") {
		t.Errorf("the chain holds an address: %s", log)
	}
}

func TestABadChannelIsRefusedWithItsCause(t *testing.T) {
	o := newOffice(t)
	admin := o.admin()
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
	o.want(admin.Get(channelsPath), "items", "[]")
	o.wantProblem(admin.Get(channelsPath+"/%00"), 404, "not_found")
	admin.Post(channelsPath, opsChannel).Want(201)
	o.wantProblem(admin.Do("PATCH", channelsPath+"/ops", `{"to":[]}`), 422, "invalid_body")
}

func TestASlackMemberIsLinkedToOnePerson(t *testing.T) {
	o := newOffice(t)
	admin := o.admin()
	const link = `{"slack_user":"U0123ABCD"}`
	other := "/v1/principals/" + admin.Get("/v1/me").Text("name")
	o.want(admin.Do("PATCH", "/v1/principals/dana", link).Want(200), "slack_user", `"U0123ABCD"`)
	o.wantProblem(admin.Do("PATCH", other, link), 409, "principal_conflict")
	o.wantProblem(admin.Do("PATCH", other, `{"slack_user":"@dana"}`), 422, "invalid_body")
	o.wantProblem(admin.Do("PATCH", "/v1/principals/billing", `{"slack_user":"U0123ABCE"}`), 422, "invalid_body")
	admin.Do("PATCH", "/v1/principals/dana", `{"slack_user":""}`).Want(200)
	admin.Do("PATCH", other, link).Want(200)
}
