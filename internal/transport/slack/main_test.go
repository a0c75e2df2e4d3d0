package slack_test

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/internal/transport/slack"
	"github.com/approvald/approvald/test/kit/servertest"
	"github.com/approvald/approvald/test/kit/slacktest"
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

// office is a replica with the policy above, whose default channel is in a stand-in of its own.
type office struct {
	*servertest.Server
	t            *testing.T
	slack        *slacktest.Slack
	log          *logBuffer
	wiring       servertest.Option
	admin, agent *servertest.Client
	people       map[string]*servertest.Client
	asked        int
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

func newOffice(t *testing.T, config slack.Config, options ...servertest.Option) *office {
	t.Parallel()
	o := &office{t: t, slack: newStandIn(t), log: new(logBuffer), people: map[string]*servertest.Client{}}
	o.wiring = func(c *server.Config) {
		c.Senders = map[notify.Type]notify.Sender{slack.Type: newApp(o.slack, config)}
		c.Logger = slog.New(slog.NewTextHandler(o.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	}
	o.Server = servertest.Start(t, append(options, o.wiring)...)
	if config.SigningSecret != "" {
		o.slack.SetRequestURL(o.URL + slack.InteractionsPath)
	}
	o.admin = o.As(auth.Admin, "root")
	o.agent = o.AsPrincipal(auth.DefaultWorkspace, auth.Principal{Role: auth.Agent, Name: "bot", Owner: "owen"})
	o.link(auth.Reviewer, "dana", dana, "finance")
	o.link(auth.Reviewer, "femi", femi, "finance")
	o.link(auth.Reviewer, "omar", omar, "ops")
	o.admin.Do(http.MethodPut, "/v1/policy", policy).Want(200)
	o.admin.Post("/v1/channels", `{"name": "team", "type": "slack", "to": ["`+slacktest.Channel+`"], "default": true}`).Want(201)
	return o
}

func (o *office) link(role auth.Role, name, member string, groups ...string) {
	o.people[member] = o.As(role, name, groups...)
	o.admin.Do(http.MethodPatch, "/v1/principals/"+name, `{"slack_user": "`+member+`"}`).Want(200)
}

func call(tool, args string) string { return fmt.Sprintf(`{"name": %q, "args": %s}`, tool, args) }

// create asks for these actions, each of which allows approve, edit and reject.
func (o *office) create(extra string, actions ...string) string {
	o.t.Helper()
	var configs []string
	for _, action := range actions {
		configs = append(configs, fmt.Sprintf(`{"action_name": %s, "allowed_decisions": ["approve", "edit", "reject"]}`, servertest.At([]byte(action), "name")))
	}
	o.asked++
	return o.agent.Post("/v1/approvals", fmt.Sprintf(`{%s"thread_id": "t%d", "interrupt_id": "i", "action_requests": [%s], "review_configs": [%s]}`,
		extra, o.asked, strings.Join(actions, ","), strings.Join(configs, ","))).Want(201).Text("id")
}

// ask also waits for the message.
func (o *office) ask(actions ...string) (string, slacktest.Message) {
	o.t.Helper()
	id := o.create("", actions...)
	return id, o.message(id, "")
}

func (o *office) await(what string, done func(slacktest.Record) bool) slacktest.Record {
	o.t.Helper()
	ctx, cancel := context.WithTimeout(o.t.Context(), servertest.Patience)
	defer cancel()
	record, err := o.slack.Await(ctx, done)
	if err != nil {
		o.t.Fatalf("gave up waiting for %s; Slack saw %+v\n%s", what, record.Calls, o.log)
	}
	return record
}

func (o *office) record() slacktest.Record {
	return o.await("", func(slacktest.Record) bool { return true })
}

// message waits until the approval's message shows these words.
func (o *office) message(id, words string) (found slacktest.Message) {
	o.t.Helper()
	o.await("a message with "+words, func(r slacktest.Record) bool {
		for _, found = range r.Messages {
			if strings.Contains(strings.Join(found.Live, " "), id) && strings.Contains(found.Shown, words) {
				return true
			}
		}
		return false
	})
	return found
}

func (o *office) deliver(payload slacktest.Payload) {
	o.t.Helper()
	if err := o.slack.Deliver(o.t.Context(), payload); err != nil {
		o.t.Fatal(err)
	}
}

// answered delivers a payload, and checks what the member alone is told.
func (o *office) answered(member string, payload slacktest.Payload, want string) {
	o.t.Helper()
	before := len(o.record().Whispers)
	o.deliver(payload)
	whisper := o.await("an answer", func(r slacktest.Record) bool { return len(r.Whispers) > before }).Whispers[before]
	if whisper.To != member || whisper.Live != nil || !strings.Contains(whisper.Shown, want) {
		o.t.Fatalf("got the answer %+v, want %q for %s", whisper, want, member)
	}
}

func (o *office) approve(member string, m slacktest.Message, want string) {
	o.t.Helper()
	o.answered(member, o.slack.Click(member, m, "approve"), want)
}

func (o *office) reject(member string, m slacktest.Message, reason, want string) {
	o.t.Helper()
	before := len(o.record().Dialogs)
	o.deliver(o.slack.Click(member, m, "reject"))
	dialog := o.await("a dialog", func(r slacktest.Record) bool { return len(r.Dialogs) > before }).Dialogs[before]
	o.answered(member, o.slack.Submit(dialog, reason), want)
}

func (o *office) wantStatus(id, status string) *servertest.Response {
	o.t.Helper()
	a := o.agent.Get("/v1/approvals/" + id).Want(200)
	if a.Text("status") != status {
		o.t.Fatalf("want the status %s: %s", status, a.Body)
	}
	return a
}

// events waits for an event of the last type, and then lists those with the entrance slack as "type actor".
func (o *office) events(id, last string) (bySlack []string) {
	o.t.Helper()
	var timeline *servertest.Response
	servertest.Eventually(o.t, last, func() bool {
		timeline = o.admin.Get("/v1/approvals/" + id + "/events").Want(200)
		return bytes.Contains(timeline.Body, []byte(last))
	})
	for _, event := range timeline.At("items").Elements() {
		if event.Get("entrance").Text() == "slack" {
			bySlack = append(bySlack, fmt.Sprint(event.Get("type").Text(), " ", event.Get("actor").Text()))
		}
	}
	return bySlack
}

func wantWords(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is missing from:\n%s", word, text)
		}
	}
}

func wantNone(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if strings.Contains(text, word) {
			t.Errorf("%q is in:\n%s", word, text)
		}
	}
}

func wantButtons(t *testing.T, m slacktest.Message, want ...string) {
	t.Helper()
	if got := slices.Sorted(maps.Keys(m.Buttons)); !slices.Equal(got, want) {
		t.Errorf("got the buttons %v, want %v, under:\n%s", got, want, m.Shown)
	}
}

type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *logBuffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(line)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
