package slack_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/slacktest"
)

func TestArgumentsReachOnlyAChannelThatTheirRuleNames(t *testing.T) {
	ws := newSlackWorkspace(t, overHTTP)
	ws.Admin.Post("/v1/channels", `{"name": "HR", "type": "slack", "to": ["`+dana+`"]}`).Want(201)
	ws.Admin.Do(http.MethodPut, "/v1/policy", `rules:
- {name: pay, tools: [salary], effect: review, notify: [hr], decide_in_slack: true}
- {name: deploys, tools: [deploy], effect: review, notify: [team], decide_in_slack: true}`).Want(200)
	if _, m := ws.ask(call("salary", `{"pay": "MEANT"}`)); !strings.Contains(strings.Join(m.Boxes, ""), "MEANT") {
		t.Errorf("its own channel got %v", m.Boxes)
	}

	ws.create("", call("salary", `{"pay": "BATCHED"}`), call("deploy", `{}`))
	ws.await("a message in each channel", func(r slacktest.Record) bool { return len(r.Messages) == 3 })
	ws.Admin.Do(http.MethodDelete, "/v1/channels/hr", "").Want(204)
	ws.ask(call("salary", `{"pay": "REROUTED"}`))
	for _, m := range ws.record().Messages[1:] {
		if len(m.Boxes)+len(m.Buttons) > 0 {
			t.Errorf("%s got %v and %v", m.Channel, m.Boxes, m.Buttons)
		}
	}
}
