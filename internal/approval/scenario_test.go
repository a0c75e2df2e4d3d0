package approval_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// A scenario is one rule of the manual: what an agent asked, what then happened, and what must come of it.
// Every step but the last must succeed. So must the last, unless the scenario wants a refusal.
type scenario struct {
	rule  string
	asked *approval.Approval
	steps steps
	want  want
}

type (
	step  func(*approval.Approval) (approval.Change, error)
	steps []step
	check func(*testing.T, *ending)
	want  []check
)

// ending is how a scenario stands after its last step. A refused step leaves the approval as it was.
type ending struct {
	*approval.Approval
	change        approval.Change
	err           error
	refusalWanted bool
}

func run(t *testing.T, scenarios []scenario) {
	for _, s := range scenarios {
		t.Run(s.rule, s.run)
	}
}

func (s scenario) run(t *testing.T) {
	end := &ending{Approval: s.asked}
	for i, step := range s.steps {
		if end.err != nil {
			t.Fatalf("step %d was refused: %v", i, end.err)
		}
		end = take(t, readBack(t, end.Approval), step)
	}
	for _, check := range s.want {
		check(t, end)
	}
	if end.err != nil && !end.refusalWanted {
		t.Errorf("the last step was refused: %v", end.err)
	}
}

// take also checks what holds for every transition: it leaves its approval alone, and the revision
// rises exactly when there is an event to record.
func take(t *testing.T, a *approval.Approval, step step) *ending {
	before := encode(t, a)
	change, err := step(a)
	if !bytes.Equal(encode(t, a), before) {
		t.Error("a step changed the approval that it was given")
	}
	if err != nil {
		return &ending{Approval: a, err: err}
	}
	revision := a.Revision
	if change.Event != "" {
		revision++
	}
	same(t, "the revision", change.To.Revision, revision)
	return &ending{Approval: change.To, change: change}
}

// readBack keeps only what can be stored, as the database does between two calls.
func readBack(t *testing.T, a *approval.Approval) *approval.Approval {
	var read approval.Approval
	if err := json.Unmarshal(encode(t, a), &read); err != nil {
		t.Fatal(err)
	}
	return &read
}

func encode(t *testing.T, value any) rawjson.Value {
	encoded, err := rawjson.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func sameJSON(t *testing.T, what string, got any, want string) {
	t.Helper()
	if encoded := encode(t, got); !rawjson.Equal(encoded, rawjson.Value(want)) {
		t.Errorf("%s: got %s, want %s", what, encoded, want)
	}
}

// is checks any one fact about the approval.
func is[T any](what string, read func(*approval.Approval) T, value T) check {
	return func(t *testing.T, end *ending) { same(t, what, read(end.Approval), value) }
}

func status(status approval.Status) check {
	return is("the status", func(a *approval.Approval) approval.Status { return a.Status }, status)
}

func version(version int) check {
	return is("the version", func(a *approval.Approval) int { return a.Version }, version)
}

func decidedBy(names ...string) check {
	return is("decided by", func(a *approval.Approval) []string { return a.DecidedBy }, names)
}

func expiresAfter(lifetime time.Duration) check {
	return is("the lifetime", func(a *approval.Approval) time.Duration { return a.ExpiresAt.Sub(a.CreatedAt) }, lifetime)
}

func next(next approval.Next) check { return is("next", (*approval.Approval).Next, next) }

// decided wants a closed approval with these decisions.
func decided(decisions ...approval.Decision) check {
	return func(t *testing.T, end *ending) {
		same(t, "the status", end.Status, approval.Decided)
		sameJSON(t, "the decisions", end.Decisions, string(encode(t, decisions)))
	}
}

// stillNeeds wants a pending approval whose first action is short of so many votes under each of its rules.
func stillNeeds(votes ...int) check {
	return func(t *testing.T, end *ending) {
		same(t, "the status", end.Status, approval.Pending)
		review := end.Reviews()[0]
		var needed []int
		for position := range review.Requirements {
			needed = append(needed, review.VotesNeeded(position))
		}
		same(t, "the votes needed", needed, votes)
	}
}

func records(event string) check {
	return func(t *testing.T, end *ending) { same(t, "the event", end.change.Event, event) }
}

// changesNothing wants success with nothing to write, as for the repeat of a call.
func changesNothing() check { return records("") }

func eventHas(key, value string) check {
	return func(t *testing.T, end *ending) { sameJSON(t, "the event's "+key, end.change.Details[key], value) }
}

// barredByFreeze says whether the store must refuse the change if a freeze has come in the meantime.
func barredByFreeze(barred bool) check {
	return func(t *testing.T, end *ending) { same(t, "barred by a freeze", end.change.Releases, barred) }
}

func refusal(t *testing.T, end *ending) *problem.Error {
	end.refusalWanted = true
	refusal, ok := errors.AsType[*problem.Error](end.err)
	if !ok {
		t.Fatalf("got the event %q and the error %v, want a refusal", end.change.Event, end.err)
	}
	return refusal
}

func refused(code problem.Code) check {
	return func(t *testing.T, end *ending) {
		same(t, "the refusal "+refusal(t, end).Detail, refusal(t, end).Code, code)
	}
}

func invalid(pointers ...string) check {
	return func(t *testing.T, end *ending) {
		refused(problem.InvalidBody)(t, end)
		var got []string
		for _, field := range refusal(t, end).Fields {
			got = append(got, field.Pointer)
		}
		same(t, "the faults", got, pointers)
	}
}

// advises wants a refusal that tells its reader how to go on.
func advises(words string) check {
	return func(t *testing.T, end *ending) {
		if detail := refusal(t, end).Detail; !strings.Contains(detail, words) {
			t.Errorf("the refusal %q does not say %q", detail, words)
		}
	}
}

// tells wants these channels, and no others, to be told of the last step.
func tells(channels ...string) check {
	return func(t *testing.T, end *ending) {
		told := approval.ToNotify(end.change.Event, encode(t, end.change.Details))
		same(t, "the channels told", slices.Sorted(slices.Values(told)), channels)
	}
}
