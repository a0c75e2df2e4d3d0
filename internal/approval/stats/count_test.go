package stats

import (
	"maps"
	"strconv"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/audit"
)

var noon = time.Date(2030, 1, 31, 12, 0, 0, 0, time.UTC)

// approvalBy is a reviewer's approval, at a time, of what was asked a minute before noon.
func approvalBy(reviewer string, at time.Time) *Event {
	asked := noon.Add(-time.Minute)
	return &Event{
		Type: approval.EventDecided, At: at, Actor: audit.Actor{Name: reviewer, Entrance: audit.API},
		Details: Details{DecisionTypes: []approval.DecisionType{approval.Approve}},
		Agent:   "billing", Tools: []string{"refund"}, AskedAt: asked, ShownAt: asked,
	}
}

// count puts each event in a batch of its own.
func count(events ...*Event) map[Key]Tally {
	tallies, pace := map[Key]Tally{}, Pace{}
	for _, event := range events {
		batch := Batch{Pace: pace}
		batch.Add(event)
		batch.AddTo(tallies)
		pace = batch.Pace.Recent()
	}
	return tallies
}

func TestWhichApprovalsAreTooQuick(t *testing.T) {
	shown := func(before time.Duration) *Event {
		e := approvalBy("dana", noon)
		e.ShownAt = noon.Add(-before)
		return e
	}
	rejection := shown(0)
	rejection.Details.DecisionTypes[0] = approval.Reject
	after := func(reviewer string, seconds time.Duration) *Event {
		return approvalBy(reviewer, noon.Add(seconds*time.Second))
	}
	for name, test := range map[string]struct {
		events []*Event
		want   int
	}{
		"just inside the limit":      {[]*Event{shown(QuickWithin - 1)}, 1},
		"at the limit":               {[]*Event{shown(QuickWithin)}, 0},
		"a quick rejection":          {[]*Event{rejection}, 0},
		"one after another":          {[]*Event{after("dana", 0), after("dana", 1), after("dana", 2), after("dana", 4)}, 2},
		"just after somebody else":   {[]*Event{after("erin", 0), after("dana", 1)}, 0},
		"sealed out of order":        {[]*Event{after("dana", 1), after("dana", 0)}, 1},
		"sealed far out of order":    {[]*Event{after("dana", 9), after("dana", 0)}, 0},
		"with somebody else between": {[]*Event{after("dana", 0), after("erin", 1), after("dana", 1)}, 1},
	} {
		if got := count(test.events...)[Key{dayOf(noon), ByReviewer, "dana"}][TooQuick]; got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
}

func TestAGrantsUseIsNobodysDecision(t *testing.T) {
	decider := grant.Decider("grt_1")
	alone := approvalBy(decider, noon)
	alone.Actor.Entrance = audit.Policy
	alone.ShownAt = noon
	alone.Details.Grants = []grant.Use{{GrantID: "grt_1", GivenBy: "dana"}}

	// A person and a rule had each settled a part of this batch before the grant closed it.
	mixed := *alone
	mixed.Tools = []string{"refund", "wire", "read"}
	mixed.Details.DecisionTypes = []approval.DecisionType{approval.Approve, approval.Approve, approval.Approve}
	mixed.Details.DecidedBy = [][]string{{decider}, {"erin"}, {"rule:reads"}}

	tallies := count(alone, &mixed)
	day := tallies[Key{dayOf(noon), ByDay, "2030-01-31"}]
	if want := (Tally{Allowed: 3, SavedByGrants: 2, Approved: 1}); !maps.Equal(day, want) || day.SavedByRules() != 1 {
		t.Errorf("got %v, want %v", day, want)
	}
	for key := range tallies {
		if key.Dimension == ByReviewer {
			t.Errorf("%s is counted as a reviewer", key.Name)
		}
	}
}

func TestADayEndsAtMidnightInUTC(t *testing.T) {
	midnight := noon.Add(12 * time.Hour).In(time.FixedZone("west", -8*3600))
	tallies := count(approvalBy("dana", midnight.Add(-time.Microsecond)), approvalBy("dana", midnight))
	for name, day := range map[string]time.Time{"2030-01-31": dayOf(noon), "2030-02-01": midnight.UTC()} {
		if got := tallies[Key{day, ByDay, name}].Actions(); got != 1 {
			t.Errorf("%s has %d actions", name, got)
		}
	}
}

func TestAnAgentThatInventsToolsCrowdsOutNoOther(t *testing.T) {
	expiry := func(agent string, tools ...string) *Event {
		return &Event{Type: approval.EventExpired, At: noon, Agent: agent, Tools: tools}
	}
	var events []*Event
	for i := range MaxNewTools + 10 {
		events = append(events, expiry("inventor", strconv.Itoa(i)))
	}
	tallies := count(append(events, expiry("billing", "refund"), expiry("inventor", "refund", "0"))...)
	got := map[Dimension]int{}
	for key, tally := range tallies {
		got[key.Dimension] += tally.Actions()
	}
	if want := (map[Dimension]int{ByDay: MaxNewTools + 13, ByAgent: MaxNewTools + 13, ByTool: MaxNewTools + 3}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPaceForgetsReviewersWhoHaveStopped(t *testing.T) {
	if got := (Pace{"dana": noon, "erin": noon.Add(-time.Hour)}).Recent(); !maps.Equal(got, Pace{"dana": noon}) {
		t.Errorf("got %v", got)
	}
}
