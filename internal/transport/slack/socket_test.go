package slack_test

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/transport/slack"
	"github.com/approvald/approvald/test/kit/servertest"
	"github.com/approvald/approvald/test/kit/slacktest"
)

const connect = "apps.connections.open"

func (o *office) connected(count int) {
	o.t.Helper()
	o.await("connections", func(r slacktest.Record) bool { return r.Connections == count })
}

func TestSocketModeReconnectsAndSharesClicks(t *testing.T) {
	o := newOffice(t, overSocket)
	o.admin.Post(slack.InteractionsPath, "").Want(404)
	other := o.Replica(o.wiring)
	o.connected(2)
	o.slack.Refresh()
	o.connected(2)

	for _, fault := range []slacktest.Fault{{Status: 503}, {Error: "invalid_auth"}} {
		o.slack.Fail(connect, fault)
		before := len(o.record().Calls)
		o.slack.DropConnections()
		o.await("more attempts", func(r slacktest.Record) bool { return len(r.Calls) >= before+6 })
		servertest.Eventually(t, "both complaints", func() bool { return strings.Count(o.log.String(), "cannot connect to Slack") >= 2 })
		o.slack.Fail(connect, slacktest.Fault{})
		o.connected(2)
	}
	if got := strings.Count(o.log.String(), "cannot connect to Slack"); got != 2 {
		t.Errorf("want one complaint from each replica: %s", o.log)
	}

	id, m := o.ask(call("pair", `{"amount": 1}`))
	o.approve(dana, m, "is recorded")
	o.approve(femi, m, "is recorded")
	o.message(id, "approved by dana, femi")

	other.Stop()
	o.connected(1)
	_, m = o.ask(call("refund", `{}`))
	o.approve(dana, m, "is recorded")
}

func TestOutageStopsNothingElse(t *testing.T) {
	o := newOffice(t, overSocket)
	o.Stop()
	o.slack.Fail(connect, slacktest.Fault{Hang: true})
	o.slack.Fail("chat.postMessage", slacktest.Fault{Hang: true})
	replica := o.Replica(o.wiring)
	o.agent = replica.WithKey(o.agent.Key)

	id := o.create("", call("refund", `{}`))
	o.await("both calls to hang", func(r slacktest.Record) bool {
		return r.Count(connect, "fault") > 0 && r.Count("chat.postMessage", "fault") > 0
	})
	replica.WithKey(o.people[dana].Key).Post("/v1/approvals/"+id+"/decisions", `{"decisions": [{"type": "approve"}]}`).Want(200)
	replica.Stop()
}
