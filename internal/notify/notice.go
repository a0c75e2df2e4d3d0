package notify

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/shorten"
)

// Kind is why a notice is sent.
type Kind string

// The kinds.
const (
	Asked Kind = "asked"
	// Edited is for the channels of a rule that an edit brought in.
	Edited     Kind = "edited"
	Reminder   Kind = "reminder"
	Escalation Kind = "escalation"
	// Digest stands for many notices about one agent.
	Digest Kind = "digest"
	Test   Kind = "test"
)

// A notice must stay short, whatever the agent sent.
const (
	maxToolsNamed = 5
	maxNameRunes  = 80
)

// Notice is one message to one channel, as its Sender gets it. Most say that an approval needs somebody:
// it is new, was edited, or is still waiting. A digest stands for many of those from one agent, and a test
// for none.
//
// It is put together just before each attempt, so it shows the approval as it is then. Headline and Facts give
// every type of channel the same words, and leave only the layout to the sender.
type Notice struct {
	// ID stays the same across attempts, except for a digest, whose content does not.
	ID        string
	Kind      Kind
	Workspace auth.Workspace
	Channel   Channel
	// Link leads to the inbox.
	Link string
	// Agent, Tools and Deadline are zero for a test. A digest has the earliest deadline.
	Agent    string
	Tools    []string
	Deadline time.Time
	// Approval is masked, and as it is now. It has content only for a type that ShowsContent, and is nil for a digest and a test.
	Approval *approval.View
	// Count is how many approvals a digest stands for, and Escalated how many of them have escalated.
	Count, Escalated int
}

// Fact is one line of a notice. Its Value may be an agent's text, with hidden characters shown.
type Fact struct {
	Label, Value string
}

// Closed reports a notice about an approval that needs nobody any more.
func (n Notice) Closed() bool { return n.Approval != nil && n.Approval.Status != approval.Pending }

// Headline is one line of plain text. It holds nothing that an agent wrote: an agent's name is an admin's choice.
func (n Notice) Headline() string {
	agent := Shorten(n.Agent)
	switch n.Kind {
	case Edited:
		return "An edited request from " + agent + " needs approval"
	case Reminder:
		return "Reminder: " + agent + " is still waiting for approval"
	case Escalation:
		return "Escalated: " + agent + " is still waiting for approval"
	case Digest:
		if n.Count == 1 {
			return agent + " has 1 more request waiting for approval"
		}
		return fmt.Sprintf("%s has %d more requests waiting for approval", agent, n.Count)
	case Test:
		return "Test of the approvald channel " + Shorten(n.Channel.Name)
	case Asked:
	}
	return agent + " is asking for approval"
}

// Facts are what every channel says. They hold no argument.
func (n Notice) Facts() []Fact {
	workspace := Fact{"Workspace", Shorten(n.Workspace.Name)}
	if n.Kind == Test {
		return []Fact{workspace}
	}
	tools := Fact{"Tool", n.toolList()}
	deadline := Fact{"Deadline", n.Deadline.UTC().Format("Mon 2 Jan 2006, 15:04 UTC")}
	if len(n.DistinctTools()) > 1 {
		tools.Label = "Tools"
	}
	if n.Kind == Digest {
		deadline.Label = "Earliest deadline"
	}
	facts := []Fact{{"Agent", Shorten(n.Agent)}, tools, deadline}
	if n.Escalated > 0 {
		facts = append(facts, Fact{"Escalated", fmt.Sprint(n.Escalated)})
	}
	if n.Workspace.Name != auth.DefaultWorkspace {
		facts = append(facts, workspace)
	}
	return facts
}

// HasHidden reports that the reader must be warned: a tool's name holds hidden characters.
func (n Notice) HasHidden() bool {
	return slices.ContainsFunc(n.Tools, func(tool string) bool { return display.Line(tool).HasHidden() })
}

// DistinctTools lists each tool once, in order.
func (n Notice) DistinctTools() []string {
	distinct := []string{}
	for _, tool := range n.Tools {
		if !slices.Contains(distinct, tool) {
			distinct = append(distinct, tool)
		}
	}
	return distinct
}

func (n Notice) toolList() string {
	tools := n.DistinctTools()
	var named []string
	for _, tool := range tools[:min(len(tools), maxToolsNamed)] {
		named = append(named, Shorten(tool))
	}
	if len(tools) > len(named) {
		named = append(named, "and more")
	}
	return strings.Join(named, ", ")
}

// Shorten makes a name fit on a line, with its hidden characters shown.
func Shorten(name string) string {
	return shorten.Characters(display.Line(name).String(), maxNameRunes)
}
