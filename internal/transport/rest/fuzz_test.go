package rest

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/dialect"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
	"github.com/approvald/approvald/test/kit/jsontest"
)

// wantClearRefusal fails for what would be a 500, or would not say what to mend.
func wantClearRefusal(t *testing.T, err error) {
	t.Helper()
	known, ok := errors.AsType[*problem.Error](err)
	if !ok || known.Code.Status() >= http.StatusInternalServerError || known.Detail == "" || len(known.Fields) > problem.MaxFaults {
		t.Fatalf("refused with %#v", err)
	}
}

// addRecordedInterrupts seeds with every object in the frameworks' recordings that ParseAsk takes as an interrupt.
func addRecordedInterrupts(f *testing.F) {
	files, _ := filepath.Glob("../../../test/api/approvals/testdata/pauses/*.json")
	more, _ := filepath.Glob("../../../test/api/approvals/testdata/*.json")
	perDialect := map[string]int{}
	var visit func(rawjson.Value)
	visit = func(value rawjson.Value) {
		body := rawjson.Value(`{"thread_id":"t"}`).With("interrupt", value)
		if value.Get("id") == nil {
			body = body.With("interrupt_id", rawjson.Value(`"i"`))
		}
		if ask, err := ParseAsk(body); err == nil && perDialect[ask.Dialect] < 2 {
			perDialect[ask.Dialect]++
			f.Add([]byte(body))
		}
		for _, member := range value.Members() {
			visit(member)
		}
		for _, element := range value.Elements() {
			visit(element)
		}
	}
	for _, file := range append(files, more...) {
		document, err := os.ReadFile(file)
		recorded, parseErr := rawjson.Parse(document)
		if err != nil || parseErr != nil {
			f.Fatal(err, parseErr)
		}
		visit(recorded)
	}
	if len(perDialect) < 8 {
		f.Fatalf("the recordings gave only %v", perDialect)
	}
}

// It covers input, each dialect's reading and answer, and the digest.
func FuzzAnAskIsRefusedClearlyOrKeepsItsDigest(f *testing.F) {
	addRecordedInterrupts(f)
	f.Add([]byte(`{"threadId":"t","interrupt_id":"i","labels":{"a":"b"},"expires_in":6e1,"actionRequests":[{"name":"pay","args":{"n":1.0}}],` +
		`"reviewConfigs":[{"actionName":"pay","allowedDecisions":["approve","edit"],"argsSchema":{"required":["n"]}}]}`))
	f.Fuzz(func(t *testing.T, document []byte) {
		body, err := ParseJSON(http.Header{}, document)
		var ask service.Ask
		if err == nil {
			ask, err = ParseAsk(body)
		}
		if err != nil {
			wantClearRefusal(t, err)
			jsonbody.Respell(err.(*problem.Error), body) //nolint:errorlint,errcheck // It must not panic.
			return
		}
		if len(ask.Actions) == 0 || len(ask.Actions) > approval.MaxActions || ask.ThreadID == "" || ask.InterruptID == "" {
			t.Fatalf("accepted %+v", ask)
		}
		var stored approval.Request
		encoded, err := rawjson.Marshal(ask.Request)
		if err = errors.Join(err, json.Unmarshal(encoded, &stored)); err != nil {
			t.Fatal(err)
		}
		digest, err := ask.Digest()
		if again, _ := stored.Digest(); err != nil || again != digest {
			t.Fatalf("storing it as %s changed its digest: %v", encoded, err)
		}
		wantAnswerable(t, stored)
	})
}

func wantAnswerable(t *testing.T, request approval.Request) {
	a := &approval.Approval{Request: request, Status: approval.Decided}
	for _, action := range request.Actions {
		if len(action.Allowed) == 0 {
			t.Fatalf("%s allows no decision", action.Name)
		}
		decision := approval.Decision{Type: action.Allowed[0], Message: "why"}
		if decision.Type == approval.Edit {
			return // What fits depends on the action.
		}
		a.Decisions = append(a.Decisions, decision)
	}
	if resume, err := dialect.Resume(a.ForAgent()); err != nil || resume != nil && !json.Valid(resume) {
		t.Fatalf("its resume is %s, %v", resume, err)
	}
}

func FuzzOtherBodiesAreReadTheSameInAnySpelling(f *testing.F) {
	for _, seed := range append(jsontest.Seeds(),
		`{"decisions":[{"type":"edit","editedAction":{"name":"a","args":{}}},null,{"type":"reject","message":"no"}],"version":1}`,
		`{"reply":true,"grant":{"covers":"similar","scope":"agent","seconds":60,"uses":5,"waiting":true}}`,
		`{"reply":"yes"}`, `{"reason":"why"}`, `{"holder":"h","outcomes":[{"action":0,"status":"failed","detail":"d"}]}`,
		`{"receipt":"a.b.c","name":"pay","args":{}}`, `{"name":"ops","type":"email","to":["a@example.com"],"default":true}`,
		`{"name":"erin","role":"reviewer","email":"e@example.com","groups":["ops"]}`, `{"add_groups":["a"],"disabled":true}`,
		`{"url":"https://example.com/hook","events":["approval.decided"]}`, `{"label":"a:b","created_before":"2030-01-31","reason":"r"}`,
		`{"request_id":"r","tool_name":"pay","arguments":{"n":1},"timeout":30.5}`,
	) {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, document []byte) {
		body, err := ParseJSON(http.Header{}, document)
		if err != nil {
			wantClearRefusal(t, err)
			return
		}
		for i, read := range []func(rawjson.Value) error{
			reading(readBallot), reading(readReason), reading(readHolder), reading(readOutcomes), reading(readCall),
			reading(func(field jsonbody.Field) notify.Channel { return readChannel(field, []notify.Type{"email", "slack"}) }),
			reading(readChannelUpdate), reading(readKeyRequest), reading(readPrincipalUpdate),
			reading(readEndpoint), reading(readRejection),
			reading(func(field jsonbody.Field) approval.Request {
				request, _ := dialect.ReadPromptise(field)
				return request
			}),
		} {
			err := read(body)
			if err != nil {
				wantClearRefusal(t, err)
			}
			if respelt := read(body.Canonical()); (err == nil) != (respelt == nil) {
				t.Fatalf("reader %d gave %v, but %v for %s", i, err, respelt, body.Canonical())
			}
		}
	})
}

func reading[T any](read func(jsonbody.Field) T) func(rawjson.Value) error {
	return func(value rawjson.Value) error {
		body := jsonbody.Body(value)
		read(body)
		return body.Err()
	}
}

func FuzzQueriesYieldOnlyWhatTheDatabaseCanHold(f *testing.F) {
	f.Add("wait=30s&status=pending,Decided&label=a:b&after=2030-01-31+09:00:00+01:00&order=desc&tool=")
	f.Add("wait=1e400&after=0001-01-01&label=%00;")
	f.Fuzz(func(t *testing.T, raw string) {
		tidy, err := tidied(raw)
		if err != nil {
			wantClearRefusal(t, err)
			return
		}
		query, err := url.ParseQuery(tidy)
		if again, _ := tidied(tidy); err != nil || again != tidy {
			t.Fatalf("%q became %q, %v", tidy, again, err)
		}
		for _, values := range query {
			if text := strings.Join(values, ","); slices.Contains(values, "") || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
				t.Fatalf("kept %q", values)
			}
		}
		if wait, err := parseWait(query.Get("wait")); err != nil {
			wantClearRefusal(t, err)
		} else if wait < 0 || wait > service.MaxWait {
			t.Fatalf("it would wait %s", wait)
		}
		filter, err := parseFilter(oapi.ListApprovalsParams{
			Status: query["status"], Label: query["label"], CreatedAfter: query.Get("after"), Order: query.Get("order"),
		})
		if err != nil {
			wantClearRefusal(t, err)
		} else if again, _ := parseTime("", filter.CreatedAfter.Format(time.RFC3339Nano)); query.Has("after") && !again.Equal(filter.CreatedAfter) {
			t.Fatalf("the time %s became %s", filter.CreatedAfter, again)
		}
	})
}
