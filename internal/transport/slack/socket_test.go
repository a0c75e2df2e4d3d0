package slack_test

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/transport/slack"
	"github.com/approvald/approvald/test/kit/servertest"
	"github.com/approvald/approvald/test/kit/slacktest"
)

const connect = "apps.connections.open"

func (ws *slackWorkspace) connected(count int) {
	ws.T.Helper()
	ws.await("connections", func(r slacktest.Record) bool { return r.Connections == count })
}

func TestSocketModeReconnectsAndSharesClicks(t *testing.T) {
	ws := newSlackWorkspace(t, overSocket)
	ws.Admin.Post(slack.InteractionsPath, "").Want(404)
	other := ws.Replica(ws.wiring)
	ws.connected(2)
	ws.slack.Refresh()
	ws.connected(2)

	for _, fault := range []slacktest.Fault{{Status: 503}, {Error: "invalid_auth"}} {
		ws.slack.Fail(connect, fault)
		before := len(ws.record().Calls)
		ws.slack.DropConnections()
		ws.await("more attempts", func(r slacktest.Record) bool { return len(r.Calls) >= before+6 })
		servertest.Eventually(t, "both complaints", func() bool { return strings.Count(ws.log.String(), "cannot connect to Slack") >= 2 })
		ws.slack.Fail(connect, slacktest.Fault{})
		ws.connected(2)
	}
	if got := strings.Count(ws.log.String(), "cannot connect to Slack"); got != 2 {
		t.Errorf("want one complaint from each replica: %s", ws.log)
	}

	id, m := ws.ask(call("pair", `{"amount": 1}`))
	ws.approve(dana, m, "is recorded")
	ws.approve(femi, m, "is recorded")
	ws.message(id, "approved by dana, femi")

	other.Stop()
	ws.connected(1)
	_, m = ws.ask(call("refund", `{}`))
	ws.approve(dana, m, "is recorded")
}

func TestOutageStopsNothingElse(t *testing.T) {
	ws := newSlackWorkspace(t, overSocket)
	ws.Stop()
	ws.slack.Fail(connect, slacktest.Fault{Hang: true})
	ws.slack.Fail("chat.postMessage", slacktest.Fault{Hang: true})
	replica := ws.Replica(ws.wiring)
	ws.Agent = replica.WithKey(ws.Agent.Key)

	id := ws.create("", call("refund", `{}`))
	ws.await("both calls to hang", func(r slacktest.Record) bool {
		return r.Count(connect, "fault") > 0 && r.Count("chat.postMessage", "fault") > 0
	})
	replica.WithKey(ws.people[dana].Key).Post("/v1/approvals/"+id+"/decisions", `{"decisions": [{"type": "approve"}]}`).Want(200)
	replica.Stop()
}
