package dialect_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/dialect"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Each dialect has three tables, whose rows are of these three types. A body in them is the part of
// POST /v1/approvals that a dialect reads.

// reading is a body, with the dialect and the actions, in their stored form, that it must be read as.
type reading struct{ rule, body, dialect, actions string }

// refusal is a malformed body, with the JSON pointer that its first fault must have.
type refusal struct{ rule, body, pointer string }

// resuming is a body and how its approval ends, with the exact resume. An empty one means that there is none.
type resuming struct {
	rule, body string
	ending     ending
	resume     string
}

type ending func(*approval.Approval) (approval.Change, error)

// decide takes decisions as the API spells them.
func decide(decisions ...string) ending {
	return func(a *approval.Approval) (approval.Change, error) {
		var ballot approval.Ballot
		if err := json.Unmarshal([]byte("["+strings.Join(decisions, ",")+"]"), &ballot.Decisions); err != nil {
			return approval.Change{}, err
		}
		return a.Decide(approval.Person{Name: "ann"}, ballot, approval.DecisionContext{})
	}
}

const (
	approve = `{"type":"approve"}`
	reject  = `{"type":"reject","message":"Too large"}`
	edit    = `{"type":"edit","edited_action":{"args":{"order":"A-1","amount":2100}}}`
	respond = `{"type":"respond","message":"Leipzig"}`
	// respondWithValue is a response that is not text.
	respondWithValue = `{"type":"respond","value":{"count":2}}`

	args       = `{"order":"A-1","amount":4200}`
	editedArgs = `{"order":"A-1","amount":2100}`

	expiredMessage = `"The request for approval expired before anyone decided. The tool did not run."`
)

func expire(a *approval.Approval) (approval.Change, error) {
	expired := *a
	expired.Status = approval.Expired
	return approval.Change{To: &expired}, nil
}

func cancel(a *approval.Approval) (approval.Change, error) { return a.Cancel("ann", "") }

func stayPending(a *approval.Approval) (approval.Change, error) { return approval.Change{To: a}, nil }

// interrupt is the body for a LangGraph interrupt with the id i1. More keys may go beside it.
func interrupt(value string, keys ...string) string {
	return bare(`{"id":"i1","value":`+value+`}`, keys...)
}

// bare is the body for a pause that has no id around it.
func bare(pause string, keys ...string) string {
	return `{` + strings.Join(append(keys, `"interrupt":`+pause), ",") + `}`
}

func named(name string) string { return `"dialect":"` + name + `"` }

// keyed is a resume for the interrupt i1.
func keyed(answer string) string { return `{"i1":` + answer + `}` }

func parse(t *testing.T, document string) rawjson.Value {
	t.Helper()
	value, err := rawjson.Parse([]byte(document))
	if err != nil {
		t.Fatalf("%v in %s", err, document)
	}
	return value
}

// read takes a body with no interrupt to be Promptise's, which has a route of its own.
func read(t *testing.T, document string) (approval.Request, error) {
	field := jsonbody.Body(parse(t, document))
	if field.Value.Get("interrupt") == nil {
		request, _ := dialect.ReadPromptise(field)
		return request, field.Err()
	}
	body := field.Object("interrupt", "dialect", "options", "response_schema", "approve_value", "reject_value")
	pause := dialect.ReadInterrupt(body.Get("interrupt"), jsonbody.OneOf(body.Get("dialect"), dialect.Names()))
	pause.ReadQuestionKeys(body)
	id := cmp.Or(string(pause.ID.Value.Text()), pause.DefaultID)
	return approval.Request{InterruptID: id, Dialect: pause.Dialect, Actions: pause.Actions, Wrapped: pause.Wrapped}, field.Err()
}

func mustRead(t *testing.T, body string) approval.Request {
	t.Helper()
	request, err := read(t, body)
	if err != nil {
		t.Fatal(err)
	}
	return request
}

func sameJSON(t *testing.T, got rawjson.Value, want string) {
	t.Helper()
	if want == "" && got != nil || want != "" && !rawjson.Equal(got, parse(t, want)) {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func checkReadings(t *testing.T, rows []reading) {
	for _, row := range rows {
		t.Run("reads/"+row.rule, func(t *testing.T) {
			request := mustRead(t, row.body)
			if request.Dialect != row.dialect {
				t.Errorf("got the dialect %s, want %s", request.Dialect, row.dialect)
			}
			actions, err := rawjson.Marshal(request.Actions)
			if err != nil {
				t.Fatal(err)
			}
			sameJSON(t, actions, "["+row.actions+"]")
		})
	}
}

func checkRefusals(t *testing.T, rows []refusal) {
	for _, row := range rows {
		t.Run("refuses/"+row.rule, func(t *testing.T) {
			_, err := read(t, row.body)
			refused, ok := errors.AsType[*problem.Error](err)
			if !ok || refused.Code != problem.InvalidBody || refused.Fields[0].Pointer != row.pointer {
				t.Errorf("got %v, want a fault at %s", err, row.pointer)
			}
		})
	}
}

func checkResumes(t *testing.T, rows []resuming) {
	for _, row := range rows {
		t.Run("resumes/"+row.rule, func(t *testing.T) {
			sameJSON(t, resumeAfter(t, mustRead(t, row.body), row.ending), row.resume)
		})
	}
}

func resumeAfter(t *testing.T, request approval.Request, ending ending) rawjson.Value {
	t.Helper()
	change, err := ending(&approval.Approval{Request: request, Status: approval.Pending, Version: 1})
	if err != nil {
		t.Fatal(err)
	}
	resume, err := dialect.Resume(change.To.ForAgent())
	if err != nil {
		t.Fatal(err)
	}
	return resume
}

// list is a JSON array of so many copies of an item.
func list(item string, count int) string {
	return "[" + strings.Join(slices.Repeat([]string{item}, count), ",") + "]"
}
