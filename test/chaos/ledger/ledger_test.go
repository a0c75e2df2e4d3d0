package ledger

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/approvald/approvald/test/chaos/history"
)

func at(second int) time.Time { return time.Unix(int64(second), 0) }

// callOf is sent and created at start, and closed and answered at end.
func callOf(request Request, start, end int, decidedBy ...string) *Call {
	stored := Approval{ID: "apr", DecidedBy: decidedBy, CreatedAt: at(start), ClosedAt: at(end)}
	return &Call{Request: request, Sent: at(start), Answered: at(end), Replies: []Approval{stored}, Stored: []Approval{stored}}
}

func expect(t *testing.T, check func(Findings), want []history.Violation) {
	t.Helper()
	found := Findings{}
	check(found)
	if got := slices.Sorted(maps.Keys(found)); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("got %q, want %q: %v", got, want, found)
	}
}

func only(violations ...history.Violation) []history.Violation { return violations }

func TestBudgets(t *testing.T) {
	allowed := func(amount, start, end int) *Call { return callOf(Request{Amount: amount}, start, end, "rule:small") }
	refused := func(amount, start int) *Call { return callOf(Request{Amount: amount}, start, start) }
	retried := refused(1, 30)
	retried.Sent = at(5)
	forgotten := refused(101, 0)
	forgotten.Replies[0].DecidedBy = []string{"rule:small"}
	doubled := allowed(1, 0, 0)
	doubled.Stored = append(doubled.Stored, Approval{ID: "other"})

	for name, c := range map[string]struct {
		calls []*Call
		want  []history.Violation
	}{
		"both limits reached":             {[]*Call{allowed(60, 0, 0), refused(41, 1), allowed(40, 2, 2), refused(0, 3)}, nil},
		"a window that slides":            {[]*Call{allowed(100, 0, 0), refused(1, 9), allowed(100, 10, 10)}, nil},
		"a spend that may have been late": {[]*Call{allowed(100, 0, 0), allowed(100, 1, 10), refused(1, 19)}, nil},
		"a refusal that was slow to land": {[]*Call{allowed(100, 0, 0), retried}, nil},
		"a call too many":                 {[]*Call{allowed(1, 0, 0), allowed(1, 20, 20), allowed(1, 21, 21), allowed(1, 29, 29)}, only(Overspent)},
		"a cent too many":                 {[]*Call{allowed(60, 0, 0), allowed(41, 9, 9)}, only(Overspent)},
		"a spend that counted twice":      {[]*Call{allowed(1, 0, 0), refused(1, 1)}, only(RoomUnused)},
		"a window that does not slide":    {[]*Call{allowed(100, 0, 0), refused(1, 11)}, only(RoomUnused)},
		"room that was taken only later":  {[]*Call{refused(1, 0), allowed(100, 1, 1)}, only(RoomUnused)},
		"an answer that is forgotten":     {[]*Call{forgotten}, only(history.Lost)},
		"a retry that is stored again":    {[]*Call{doubled}, only(history.TwoOutcomes)},
	} {
		t.Run(name, func(t *testing.T) {
			budget := Budget{Rule: "small", Within: 10 * time.Second, MaxCalls: 2, Max: 100, Calls: c.calls}
			expect(t, budget.Check, c.want)
		})
	}
}

// newGiving has a grant that lasts from second 10 to second 110.
func newGiving() *Giving {
	return &Giving{
		Source: callOf(Request{Agent: "a", Thread: "t", Tool: "write", Folder: "/srv", File: "x"}, 0, 10, "gil"),
		Giver:  "gil", Terms: Terms{Covers: "same", Scope: "thread", Seconds: 100},
		Sent: at(9), Acknowledged: at(11), Shown: []string{"grt", "grt"},
		Stored: []Grant{{ID: "grt", CreatedAt: at(10)}},
		Events: []Event{{Type: "grant.given", Actor: "gil"}},
	}
}

func (g *Giving) use(second int) *Call {
	call := callOf(g.Source.Request, second, second, "rule:grant:grt")
	call.Decided = make([]Event, 1)
	call.Decided[0].Details.Grants = []Use{{"grt", "gil"}}
	g.Calls = append(g.Calls, call)
	g.Stored[0].Used++
	return call
}

func (g *Giving) wait(second int) *Call {
	call := callOf(g.Source.Request, second, second)
	g.Calls = append(g.Calls, call)
	return call
}

func (g *Giving) revoke(second int) {
	g.Stored[0].EndedAt = at(second)
	g.EndAcknowledged = at(second + 2)
	g.Events = append(g.Events, Event{Type: "grant.ended"})
}

func TestGrants(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Giving)
		want   []history.Violation
	}{
		"until its time is up": {func(g *Giving) { g.wait(5); g.wait(10); g.use(20); g.wait(21).File = "y"; g.wait(111) }, nil},
		"until it is used up":  {func(g *Giving) { g.Terms.Uses = 1; g.use(20); g.wait(21); g.EndAcknowledged = at(30) }, nil},
		"until it is revoked":  {func(g *Giving) { g.use(20); g.revoke(30); g.wait(31) }, nil},
		"a similar call":       {func(g *Giving) { g.Terms.Covers = "similar"; g.use(20).File = "y" }, nil},
		"in any thread":        {func(g *Giving) { g.Terms.Scope = "agent"; g.use(20).Thread = "u" }, nil},
		"a call that waited":   {func(g *Giving) { g.Terms.Waiting = true; g.use(10).Replies[0].DecidedBy = nil }, nil},

		"a use too many":        {func(g *Giving) { g.Terms.Uses = 1; g.use(20); g.use(21) }, only(Overused)},
		"another file":          {func(g *Giving) { g.use(20).File = "y" }, only(NotCovered)},
		"another folder":        {func(g *Giving) { g.Terms.Covers = "similar"; g.use(20).Folder = "/srv/sub" }, only(NotCovered)},
		"another thread":        {func(g *Giving) { g.use(20).Thread = "u" }, only(NotCovered)},
		"another agent":         {func(g *Giving) { g.use(20).Agent = "b" }, only(NotCovered)},
		"another tool":          {func(g *Giving) { g.use(20).Tool = "append" }, only(NotCovered)},
		"another's grant":       {func(g *Giving) { g.wait(20).Stored[0].DecidedBy = []string{"rule:grant:other"} }, only(NotCovered)},
		"waiting, unasked":      {func(g *Giving) { g.use(10).Replies[0].DecidedBy = nil }, only(NotCovered)},
		"after its time":        {func(g *Giving) { g.use(111) }, only(UsedAfterEnd)},
		"after its revocation":  {func(g *Giving) { g.revoke(30); g.use(31) }, only(UsedAfterEnd)},
		"a lost revocation":     {func(g *Giving) { g.EndAcknowledged = at(30); g.use(31) }, only(history.Lost, UsedAfterEnd)},
		"a lost grant":          {func(g *Giving) { g.Stored = nil; g.Events = nil }, only(history.Lost)},
		"a covered call waits":  {func(g *Giving) { g.wait(20) }, only(GrantPassedOver)},
		"one is left waiting":   {func(g *Giving) { g.Terms.Waiting = true; g.wait(5) }, only(GrantPassedOver)},
		"a use counted twice":   {func(g *Giving) { g.use(20); g.Stored[0].Used++ }, only(Miscounted)},
		"a retry gives another": {func(g *Giving) { g.Stored = append(g.Stored, Grant{ID: "other"}) }, only(GivenTwice)},
		"a use with no giver":   {func(g *Giving) { g.use(20).Decided[0].Details.Grants[0].GivenBy = "" }, only(history.WrongAuditTrail)},
		"an end with no event":  {func(g *Giving) { g.revoke(30); g.Events = g.Events[:1] }, only(history.WrongAuditTrail)},
	} {
		t.Run(name, func(t *testing.T) {
			giving := newGiving()
			c.change(giving)
			expect(t, giving.Check, c.want)
		})
	}
}
