//go:build e2e

package mcp

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

// A pairing is a client, the transport from it to the gate, and the transport from there to the server.
type pairing struct {
	client      string
	start       func(*testing.T) library
	front, back string
}

func (p pairing) run(t *testing.T, prepare func(*testing.T) comparison) {
	t.Run(p.client+","+p.front+","+p.back, func(t *testing.T) {
		t.Parallel()
		c := prepare(t)
		c.front = p.front
		c.run(t, p.start(t))
	})
}

// A comparison plays one script twice with the same client: against a server, and against a gate in front of it.
type comparison struct {
	// front is the transport between the client and the gate.
	front  string
	server endpoint
	// twin stands behind the gate in its place, if the first play would leave a trace in the server.
	twin *endpoint
	as   profile
	// A person approves the reviewed tool, and a rule every other one that is gated.
	reviewed string
	ungated  []string
	// unsteady marks the events whose number depends on timing, even without a gate.
	unsteady []string
	script   func(*play)
}

func (c comparison) run(t *testing.T, open library) {
	t.Helper()
	direct := c.play(t, open, c.server, nil)
	s := newService(t).allowAllBut(c.reviewed)
	gated := c.play(t, open, s.gate(c.front, *cmp.Or(c.twin, &c.server), gateSettings{wait: longWait, ungated: c.ungated}), s)

	for i, step := range direct.steps {
		expectSame(t, step.what, direct.steady(step.answer.String()), gated.steady(gated.steps[i].answer.String()))
	}
	expectSame(t, "the events", direct.steadyEvents(), gated.steadyEvents())
	gated.expectAsked()
}

func (c comparison) play(t *testing.T, open library, to endpoint, s *service) *play {
	t.Helper()
	if s != nil {
		t.Log("The script passed without the gate.")
	}
	p := &play{comparison: c, client: connect(t, open, to, c.as), service: s}
	c.script(p)
	return p
}

// A play is one run of a script, and its transcript.
type play struct {
	comparison
	*client
	// service is nil without the gate.
	service *service
	steps   []step
	// asked names the tool of each call that should have had an approval.
	asked   []string
	taskIDs []string
}

type step struct {
	what   string
	answer answer
}

func (p *play) gated() bool { return p.service != nil }

func (p *play) record(what string, got answer) answer {
	p.steps = append(p.steps, step{what, got})
	return got
}

// step performs an operation whose answer must be the same through the gate.
func (p *play) step(method string, params object) answer {
	return p.record(method+" "+encode(params), p.do(method, params))
}

// use is the step of calling a tool.
func (p *play) use(params object) answer {
	p.t.Helper()
	return p.record(encode(params), p.useUnrecorded(params))
}

func (p *play) useUnrecorded(params object) answer {
	p.t.Helper()
	name := params["name"].(string)
	if !slices.Contains(p.ungated, name) {
		p.asked = append(p.asked, name)
	}
	answers := make(chan answer, 1)
	go func() { answers <- p.call(params) }()
	if p.gated() && name == p.reviewed {
		p.service.decide(p.service.awaitOnlyPending(), harness.Approve())
	}
	return harness.Receive(p.t, "the call of "+name, answers)
}

// listsTools is the step of listing tools. Any gated one can be a task, for a client that knows tasks.
func (p *play) listsTools(count int) {
	p.t.Helper()
	listed := p.step("tools/list", nil)
	listed.expect(p.t)
	tools := listed.Result["tools"].([]any)
	if len(tools) != count {
		p.t.Fatalf("%d tools are listed, want %d: %v", len(tools), count, convert[[]struct{ Name string }](tools))
	}
	if p.gated() || !p.as.Tasks {
		return
	}
	for _, entry := range tools {
		entry := entry.(map[string]any)
		if !slices.Contains(p.ungated, entry["name"].(string)) && !strings.Contains(encode(entry["execution"]), "required") {
			entry["execution"] = object{"taskSupport": "optional"}
		}
	}
}

// callsAnUnknownTool differs on purpose: the gate refuses by itself, whatever the server would say.
func (p *play) callsAnUnknownTool() {
	p.t.Helper()
	got := p.call(tool("no-such-tool", nil))
	if p.gated() {
		got.expectError(p.t, `"code":-32602`, "no-such-tool")
	} else {
		got.expectToolError(p.t, "no-such-tool")
	}
}

func with(params, meta object) object {
	params = maps.Clone(params)
	params["_meta"] = meta
	return params
}

// expectAsked shows that the transcripts are not equal merely because nothing was gated.
func (p *play) expectAsked() {
	p.t.Helper()
	var claimed []string
	for _, approval := range p.service.approvals() {
		if approval.ClaimedAt == "" {
			p.t.Errorf("the approval for %s was never claimed", approval.Actions[0].Name)
		}
		claimed = append(claimed, approval.Actions[0].Name)
	}
	slices.Sort(claimed)
	if want := slices.Sorted(slices.Values(p.asked)); !slices.Equal(claimed, want) {
		p.t.Errorf("the gate asked about %q, want %q", claimed, want)
	}
}

// These are times, the lives of tasks, and the ids that the TypeScript SDK makes for sessions and tasks.
var random = regexp.MustCompile(`"ttl":\d+|\d{4}-\d\d-\d\dT[\d:.]+Z|\d+:\d\d:\d\d.[AP]M|[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}`)

// An empty params or _meta means the same as none.
var withoutEmpty = strings.NewReplacer(`,"params":{}`, "", `"_meta":{},`, "")

func (p *play) steady(text string) string {
	for _, id := range p.taskIDs {
		text = strings.ReplaceAll(text, id, "TASK")
	}
	return random.ReplaceAllString(withoutEmpty.Replace(text), "RANDOM")
}

// steadyEvents sorts the events, since those on different streams have no order.
func (p *play) steadyEvents() string {
	var events []string
	for _, e := range p.heard() {
		if len(missing(e, p.unsteady)) == len(p.unsteady) {
			events = append(events, p.steady(e))
		}
	}
	slices.Sort(events)
	// A server may repeat a task's state, and the gate tells only of changes.
	events = slices.CompactFunc(events, func(a, b string) bool { return a == b && strings.Contains(a, "notifications/tasks/status") })
	return strings.Join(events, " ")
}

func expectSame(t *testing.T, what, direct, gated string) {
	t.Helper()
	if direct == gated {
		return
	}
	same := 0
	for same < min(len(direct), len(gated)) && direct[same] == gated[same] {
		same++
	}
	from := max(0, same-200)
	t.Errorf("the gate changes %s, at byte %d:\ndirect: %.700s\ngated:  %.700s", what, same, direct[from:], gated[from:])
}
