package ledger

import (
	"fmt"
	"slices"
	"time"

	"github.com/approvald/approvald/test/chaos/history"
)

// A Giving is one ballot with a grant, and the calls made around it. No other grant covers any of them.
type Giving struct {
	// Source is the call that the ballot approves. It is not among Calls.
	Source *Call
	Giver  string
	Terms  Terms
	Calls  []*Call

	// Sent is before the ballot's first attempt. Acknowledged is zero if it was refused.
	Sent, Acknowledged time.Time
	// Shown has the ids of the grants in the ballot's replies.
	Shown []string
	// EndAcknowledged is when a change that must end the grant was answered, if there was one.
	EndAcknowledged time.Time

	// Stored has the grants that the final read found for Source, and Events their events.
	Stored []Grant
	Events []Event
}

// Terms are what the ballot asks for.
type Terms struct {
	Covers  string `json:"covers"`
	Scope   string `json:"scope"`
	Seconds int    `json:"seconds"`
	Uses    int    `json:"uses,omitempty"`
	Waiting bool   `json:"waiting,omitempty"`
}

// A Grant is one as the API lists it.
type Grant struct {
	ID         string    `json:"id"`
	ApprovalID string    `json:"approval_id"`
	Used       int       `json:"used"`
	Status     string    `json:"status"`
	CreatedAt  time.Time `json:"created_at"`
	EndedAt    time.Time `json:"ended_at"`
}

// Check adds what the giving violates.
func (g *Giving) Check(found Findings) {
	g.Source.checkKept(found)
	g.checkKept(found)
	end := g.end()
	for _, call := range g.Calls {
		call.checkKept(found)
		switch {
		case g.approved(call):
			g.checkUse(call, found)
		case call.final().decider() != "":
			found.add(NotCovered, "%s in %s", call.Name, g)
		case g.wasDue(call, end):
			found.add(GrantPassedOver, "%s in %s", call.Name, g)
		}
	}
	uses := len(g.Uses())
	if g.Terms.Uses > 0 && uses > g.Terms.Uses {
		found.add(Overused, "%s", g)
	}
	if uses != g.grant().Used {
		found.add(Miscounted, "%s", g)
	}
	if !slices.EqualFunc(g.Events, g.impliedEvents(), func(e Event, want string) bool { return e.Type == want }) ||
		len(g.Events) > 0 && g.Events[0].Actor != g.Giver {
		found.add(history.WrongAuditTrail, "%s", g)
	}
}

// Uses returns the calls that the grant approved.
func (g *Giving) Uses() []*Call { return filter(g.Calls, g.approved) }

func (g *Giving) grant() Grant {
	if len(g.Stored) == 0 {
		return Grant{}
	}
	return g.Stored[0]
}

func (g *Giving) approved(call *Call) bool {
	return call.final().decider() == "rule:grant:"+g.grant().ID
}

func (g *Giving) checkKept(found Findings) {
	grant := g.grant()
	given := grant.ID != ""
	switch {
	case len(g.Stored) > 1:
		found.add(GivenTwice, "%s", g)
	case slices.ContainsFunc(g.Shown, func(id string) bool { return id != grant.ID }),
		!given && !g.Acknowledged.IsZero(),
		given != (g.Source.final().decider() == g.Giver),
		given && !g.EndAcknowledged.IsZero() && g.end().After(g.EndAcknowledged):
		found.add(history.Lost, "%s", g)
	}
}

func (g *Giving) checkUse(call *Call, found Findings) {
	shownWaiting := slices.ContainsFunc(call.Replies, func(reply Approval) bool { return reply.decider() == "" })
	if !g.covers(call.Request) || shownWaiting && !g.Terms.Waiting {
		found.add(NotCovered, "%s in %s", call.Name, g)
	}
	if call.final().ClosedAt.After(g.cutOff()) || !g.EndAcknowledged.IsZero() && call.Sent.After(g.EndAcknowledged) {
		found.add(UsedAfterEnd, "%s in %s", call.Name, g)
	}
	if len(call.Decided) != 1 || !slices.Equal(call.Decided[0].Details.Grants, []Use{{g.grant().ID, g.Giver}}) {
		found.add(history.WrongAuditTrail, "%s has the events %+v in %s", call.Name, call.Decided, g)
	}
}

// covers follows the manual: calls that name a file are similar if it is directly in the same folder.
func (g *Giving) covers(call Request) bool {
	source := g.Source.Request
	return call.Agent == source.Agent && call.Tool == source.Tool && call.Folder == source.Folder &&
		(call.Thread == source.Thread || g.Terms.Scope == "agent") &&
		(call.File == source.File || g.Terms.Covers == "similar")
}

// wasDue reports whether the grant was in force for the whole time in which it could have approved a call.
func (g *Giving) wasDue(call *Call, end time.Time) bool {
	switch {
	case g.Acknowledged.IsZero() || !g.covers(call.Request):
		return false
	case call.Answered.Before(g.Sent):
		return g.Terms.Waiting && g.Acknowledged.Before(end)
	}
	return call.Sent.After(g.Acknowledged) && call.final().CreatedAt.Before(end)
}

// cutOff is when the grant's time was up, or it was ended early.
func (g *Giving) cutOff() time.Time {
	grant := g.grant()
	expiry := grant.CreatedAt.Add(time.Duration(g.Terms.Seconds) * time.Second)
	if !grant.EndedAt.IsZero() && grant.EndedAt.Before(expiry) {
		return grant.EndedAt
	}
	return expiry
}

// end is cutOff, or the time of the last use if they ran out.
func (g *Giving) end() time.Time {
	uses := g.Uses()
	if g.Terms.Uses == 0 || len(uses) < g.Terms.Uses {
		return g.cutOff()
	}
	last := slices.MaxFunc(uses, func(a, b *Call) int { return a.final().ClosedAt.Compare(b.final().ClosedAt) })
	return last.final().ClosedAt
}

func (g *Giving) impliedEvents() (events []string) {
	if g.grant().ID != "" {
		events = append(events, "grant.given")
	}
	if !g.grant().EndedAt.IsZero() {
		events = append(events, "grant.ended")
	}
	return events
}

func (g *Giving) String() string {
	return fmt.Sprintf("%s's ballot %+v, sent %s and acknowledged %s with %v, its end acknowledged %s\n\tstored as %+v, with the events %+v%s",
		g.Giver, g.Terms, clock(g.Sent), clock(g.Acknowledged), g.Shown, clock(g.EndAcknowledged), g.Stored, g.Events,
		lines(append([]*Call{g.Source}, g.Calls...)))
}
