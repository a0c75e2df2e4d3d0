package slack_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/internal/transport/slack"
	"github.com/approvald/approvald/test/kit/servertest"
	"github.com/approvald/approvald/test/kit/slacktest"
	"github.com/approvald/approvald/test/kit/transcript"
)

func TestMain(m *testing.M) { servertest.Main(m) }

const second = 10 * time.Millisecond

const policy = `
rules:
  - {name: quiet, tools: [quiet], effect: review, redact: [/token]}
  - {name: free, tools: [free], effect: allow}
  - {name: huge, tools: [pair], when: args.amount > 1000, effect: review, quorum: 2}
  - {name: pair, tools: [pair], effect: review, reviewers: [finance], quorum: 2, decide_in_slack: true, redact: [/token]}
  - {name: deploys, tools: [deploy], effect: review, reviewers: [ops], decide_in_slack: true}
  - {name: only-no, tools: [only_no], effect: review, allowed_decisions: [reject, edit], decide_in_slack: true}
  - {name: only-yes, tools: [only_yes], effect: review, allowed_decisions: [approve], decide_in_slack: true}
  - {name: rest, effect: review, reviewers: [finance], decide_in_slack: true, redact: [/token]}
`

// Dana and Femi are in finance, and Omar in ops.
const dana, femi, omar = "U0000DANA", "U0000FEMI", "U0000OMAR"

var (
	overHTTP   = slack.Config{SigningSecret: slacktest.SigningSecret}
	overSocket = slack.Config{AppToken: slacktest.AppToken}
)

// slackWorkspace has the policy above, and a default channel in a stand-in for Slack.
type slackWorkspace struct {
	*servertest.Workspace
	slack *slacktest.Slack
	log   *transcript.Buffer
	// wiring connects a replica to the stand-in and the log.
	wiring servertest.Option
	// people holds the client of each linked Slack member.
	people map[string]*servertest.Client
}

func newStandIn(t *testing.T) *slacktest.Slack {
	standIn := slacktest.Start(slacktest.Options{Second: second, Deadline: servertest.Patience})
	t.Cleanup(standIn.Close)
	return standIn
}

func newApp(standIn *slacktest.Slack, config slack.Config) *slack.App {
	config.BotToken, config.APIURL = slacktest.BotToken, standIn.APIURL
	return slack.New(config).WithPace(second)
}

func newSlackWorkspace(t *testing.T, config slack.Config) *slackWorkspace {
	ws := &slackWorkspace{slack: newStandIn(t), log: new(transcript.Buffer), people: map[string]*servertest.Client{}}
	ws.wiring = func(c *server.Config) {
		c.Senders = map[notify.Type]notify.Sender{slack.Type: newApp(ws.slack, config)}
		c.Logger = slog.New(slog.NewTextHandler(ws.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	}
	ws.Workspace = servertest.IsolatedWorkspace(t, ws.wiring)
	if config.SigningSecret != "" {
		ws.slack.SetRequestURL(ws.URL + slack.InteractionsPath)
	}
	ws.Agent = ws.AsPrincipal(auth.Principal{Role: auth.Agent, Name: "bot", Owner: "owen"})
	ws.link(auth.Reviewer, "dana", dana, "finance")
	ws.link(auth.Reviewer, "femi", femi, "finance")
	ws.link(auth.Reviewer, "omar", omar, "ops")
	ws.ApplyPolicy(policy)
	ws.Admin.Post("/v1/channels", `{"name": "team", "type": "slack", "to": ["`+slacktest.Channel+`"], "default": true}`).Want(201)
	return ws
}

func (ws *slackWorkspace) link(role auth.Role, name, member string, groups ...string) {
	ws.people[member] = ws.As(role, name, groups...)
	ws.UpdatePrincipal(name, `{"slack_user": "`+member+`"}`)
}

func call(tool, args string) string { return fmt.Sprintf(`{"name": %q, "args": %s}`, tool, args) }

// create asks for these actions, each of which allows approve, edit and reject.
func (ws *slackWorkspace) create(extra string, actions ...string) string {
	ws.T.Helper()
	var configs []string
	for _, action := range actions {
		configs = append(configs, fmt.Sprintf(`{"action_name": %s, "allowed_decisions": ["approve", "edit", "reject"]}`, servertest.At([]byte(action), "name")))
	}
	return ws.Ask(fmt.Sprintf(`{%s"thread_id": %q, "interrupt_id": "i", "action_requests": [%s], "review_configs": [%s]}`,
		extra, rand.Text(), strings.Join(actions, ","), strings.Join(configs, ","))).ID()
}

// ask also waits for the message.
func (ws *slackWorkspace) ask(actions ...string) (string, slacktest.Message) {
	ws.T.Helper()
	id := ws.create("", actions...)
	return id, ws.message(id, "")
}

func (ws *slackWorkspace) await(what string, done func(slacktest.Record) bool) slacktest.Record {
	ws.T.Helper()
	ctx, cancel := context.WithTimeout(ws.T.Context(), servertest.Patience)
	defer cancel()
	record, err := ws.slack.Await(ctx, done)
	if err != nil {
		ws.T.Fatalf("gave up waiting for %s; Slack saw %+v\n%s", what, record.Calls, ws.log)
	}
	return record
}

func (ws *slackWorkspace) record() slacktest.Record {
	return ws.await("", func(slacktest.Record) bool { return true })
}

// message waits until the approval's message shows these words.
func (ws *slackWorkspace) message(id, words string) (found slacktest.Message) {
	ws.T.Helper()
	ws.await("a message with "+words, func(r slacktest.Record) bool {
		for _, found = range r.Messages {
			if strings.Contains(strings.Join(found.Live, " "), id) && strings.Contains(found.Shown, words) {
				return true
			}
		}
		return false
	})
	return found
}

func (ws *slackWorkspace) deliver(payload slacktest.Payload) {
	ws.T.Helper()
	if err := ws.slack.Deliver(ws.T.Context(), payload); err != nil {
		ws.T.Fatal(err)
	}
}

// answered delivers a payload, and checks what the member alone is told.
func (ws *slackWorkspace) answered(member string, payload slacktest.Payload, want string) {
	ws.T.Helper()
	before := len(ws.record().Whispers)
	ws.deliver(payload)
	whisper := ws.await("an answer", func(r slacktest.Record) bool { return len(r.Whispers) > before }).Whispers[before]
	if whisper.To != member || whisper.Live != nil || !strings.Contains(whisper.Shown, want) {
		ws.T.Fatalf("got the answer %+v, want %q for %s", whisper, want, member)
	}
}

func (ws *slackWorkspace) approve(member string, m slacktest.Message, want string) {
	ws.T.Helper()
	ws.answered(member, ws.slack.Click(member, m, "approve"), want)
}

func (ws *slackWorkspace) reject(member string, m slacktest.Message, reason, want string) {
	ws.T.Helper()
	before := len(ws.record().Dialogs)
	ws.deliver(ws.slack.Click(member, m, "reject"))
	dialog := ws.await("a dialog", func(r slacktest.Record) bool { return len(r.Dialogs) > before }).Dialogs[before]
	ws.answered(member, ws.slack.Submit(dialog, reason), want)
}

func (ws *slackWorkspace) wantStatus(id, status string) *servertest.Response {
	ws.T.Helper()
	a := ws.Read(id)
	if a.Text("status") != status {
		ws.T.Fatalf("want the status %s: %s", status, a.Body)
	}
	return a
}

// events waits for an event of the last type, and then lists those with the entrance slack as "type actor".
func (ws *slackWorkspace) events(id, last string) (bySlack []string) {
	ws.T.Helper()
	var timeline *servertest.Response
	servertest.Eventually(ws.T, last, func() bool {
		timeline = ws.Admin.Get("/v1/approvals/" + id + "/events").Want(200)
		return bytes.Contains(timeline.Body, []byte(last))
	})
	for _, event := range timeline.At("items").Elements() {
		if event.Get("entrance").Text() == "slack" {
			bySlack = append(bySlack, fmt.Sprint(event.Get("type").Text(), " ", event.Get("actor").Text()))
		}
	}
	return bySlack
}

func wantButtons(t *testing.T, m slacktest.Message, want ...string) {
	t.Helper()
	if got := slices.Sorted(maps.Keys(m.Buttons)); !slices.Equal(got, want) {
		t.Errorf("got the buttons %v, want %v, under:\n%s", got, want, m.Shown)
	}
}
