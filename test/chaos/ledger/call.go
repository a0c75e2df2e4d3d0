// Package ledger judges budgets and grants, which tie approvals to one another. It counts from what the
// clients saw, the final reads and the audit log. It shares no code with the service, and does no I/O.
//
// The clients and the database are on one machine, so their times can be compared.
package ledger

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/approvald/approvald/test/chaos/history"
)

// The ways in which a budget or a grant can break its promise, besides those of package history.
const (
	Overspent       history.Violation = "budget overspent"
	RoomUnused      history.Violation = "budget had room"
	Overused        history.Violation = "grant overused"
	NotCovered      history.Violation = "approved and not covered"
	UsedAfterEnd    history.Violation = "grant used after its end"
	GrantPassedOver history.Violation = "grant passed over"
	Miscounted      history.Violation = "uses miscounted"
	GivenTwice      history.Violation = "grant given twice"
	UnexpectedReply history.Violation = "unexpected reply"
)

// Violations lists this package's own kinds.
func Violations() []history.Violation {
	return []history.Violation{Overspent, RoomUnused, Overused, NotCovered, UsedAfterEnd, GrantPassedOver, Miscounted, GivenTwice, UnexpectedReply}
}

// Findings has the evidence for each violation that was found.
type Findings map[history.Violation][]string

func (f Findings) add(violation history.Violation, format string, args ...any) {
	f[violation] = append(f[violation], fmt.Sprintf(format, args...))
}

// A Call is one request of an agent's, however often it was sent.
type Call struct {
	// Name is its interrupt id, which no other has.
	Name string
	Request
	// Sent is before its first attempt, and Answered after its last.
	Sent, Answered time.Time
	Replies        []Approval
	// Stored has the approvals that the final read found for it. There should be one.
	Stored []Approval
	// Decided has its approval.decided events.
	Decided []Event
}

// A Request is what was asked. A budget's have an amount, and a grant's a folder and a file.
type Request struct {
	Agent, Thread, Tool string
	Amount              int
	Folder, File        string
}

// An Approval is the part of one that matters here.
type Approval struct {
	ID        string    `json:"id"`
	Name      string    `json:"interrupt_id"`
	DecidedBy []string  `json:"decided_by"`
	CreatedAt time.Time `json:"created_at"`
	ClosedAt  time.Time `json:"closed_at"`
}

func (a Approval) decider() string { return strings.Join(a.DecidedBy, ",") }

// An Event is a line of the audit log.
type Event struct {
	Type, Actor, Subject string
	Details              struct{ Grants []Use }
}

// A Use is what an event says of the grant that approved a call.
type Use struct {
	Grant   string `json:"grant"`
	GivenBy string `json:"given_by"`
}

func (c *Call) final() Approval {
	if len(c.Stored) == 0 {
		return Approval{}
	}
	return c.Stored[0]
}

// checkKept finds a call that is stored twice, or not as it was acknowledged.
func (c *Call) checkKept(found Findings) {
	final := c.final()
	differs := func(reply Approval) bool {
		return reply.ID != final.ID || reply.decider() != "" && reply.decider() != final.decider()
	}
	switch {
	case len(c.Stored) > 1:
		found.add(history.TwoOutcomes, "%s", c)
	case slices.ContainsFunc(c.Replies, differs):
		found.add(history.Lost, "%s", c)
	}
}

func (c *Call) String() string {
	text := fmt.Sprintf("%s %+v, sent %s and answered %s", c.Name, c.Request, clock(c.Sent), clock(c.Answered))
	for _, reply := range c.Replies {
		text += fmt.Sprintf(", shown as %s %v", reply.ID, reply.DecidedBy)
	}
	for _, a := range c.Stored {
		text += fmt.Sprintf(", stored as %s %v from %s to %s", a.ID, a.DecidedBy, clock(a.CreatedAt), clock(a.ClosedAt))
	}
	return text
}

func clock(t time.Time) string { return t.UTC().Format("15:04:05.000000") }

func lines(calls []*Call) string {
	var text strings.Builder
	for _, call := range calls {
		fmt.Fprint(&text, "\n\t", call)
	}
	return text.String()
}
