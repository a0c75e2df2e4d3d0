package approval_test

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/jsontest"
)

func TestMain(m *testing.M) {
	jsontest.FixSeed()
	m.Run()
}

func plainRequest(args string) approval.Request {
	return approval.Request{ThreadID: "t1", InterruptID: "i1", Dialect: "langchain", Actions: []approval.Action{
		{Name: "refund", Args: rawjson.Value(args), Allowed: []approval.DecisionType{approval.Reject, approval.Approve}},
	}}
}

// fullRequest sets every field that a tool call or a plain question has.
func fullRequest() approval.Request {
	return approval.Request{
		ThreadID: "t1", InterruptID: "i1", Dialect: "langchain-js", RequestedFor: "Zoë", Labels: map[string]string{"team": "<pay>", "env": ""},
		Metadata: rawjson.Value(`[1.0]`), Context: "nul:\x00", CallbackURL: "https://example.com/hook",
		Actions: []approval.Action{{
			Name: "refund", Args: rawjson.Value(`{"z":9007199254740993,"a":"\ud83d"}`), Description: rawjson.Value(`"lone:\ud83d"`).Text(),
			ToolCallID: "call_1", Kind: approval.KindQuestion, Question: rawjson.Value(`null`),
			Allowed: []approval.DecisionType{approval.Respond, approval.Edit}, ArgsSchema: rawjson.Value(`{"maxProperties":2.0}`),
		}},
	}
}

// fullPause also sets the fields that only other pauses than a tool call's have.
func fullPause() approval.Request {
	request := fullRequest()
	request.Wrapped = true
	action := &request.Actions[0]
	action.Stage, action.Result, action.Routes = approval.After, rawjson.Value(`null`), []string{"b", "a"}
	action.Options, action.ResponseSchema = rawjson.Value(`["b",1.0]`), rawjson.Value(`{}`)
	action.ApproveValue, action.RejectValue = rawjson.Value(`true`), rawjson.Value(`false`)
	action.EditMerges, action.Echo = true, rawjson.Value(`{"id":"a1"}`)
	return request
}

// everyField also sets those that later releases added, which leave fullPause's digest as it was.
func everyField() approval.Request {
	request := fullPause()
	request.Actions[0].Name, request.Actions[0].BareName = "shop.refund", "refund"
	return request
}

func digest(t interface{ Fatal(...any) }, request approval.Request) string {
	sum, err := request.Digest()
	if err != nil {
		t.Fatal(err)
	}
	return sum
}

// If these change, an agent that posts again after an upgrade loses its pending approval.
func TestDigestsArePinned(t *testing.T) {
	t.Parallel()
	for hashed, request := range map[string]approval.Request{
		`{"actions":[{"allowed_decisions":["approve","reject"],"args":{"amount":42e2},"name":"refund"}],` +
			`"dialect":"langchain"}`: plainRequest(`{"amount":4200}`),
		`{"actions":[{"allowed_decisions":["edit","respond"],"args":{"a":"\ud83d","z":9007199254740993},` +
			`"args_schema":{"maxProperties":2},"kind":"question","name":"refund","question":null,"tool_call_id":"call_1"}],` +
			`"dialect":"langchain-js","labels":{"env":"","team":"<pay>"},"requested_for":"Zoë"}`: fullRequest(),
		`{"actions":[{"allowed_decisions":["edit","respond"],"approve_value":true,"args":{"a":"\ud83d","z":9007199254740993},` +
			`"args_schema":{"maxProperties":2},"echo":{"id":"a1"},"edit_merges":true,"kind":"question","name":"refund","options":["b",1],` +
			`"question":null,"reject_value":false,"response_schema":{},"result":null,"routes":["b","a"],"stage":"after","tool_call_id":"call_1"}],` +
			`"dialect":"langchain-js","labels":{"env":"","team":"<pay>"},"requested_for":"Zoë","wrapped":true}`: fullPause(),
	} {
		if got, want := digest(t, request), fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(hashed))); got != want {
			t.Errorf("got %s, want the hash of %s", got, hashed)
		}
	}
}

// Going by the structs' fields makes whoever adds one say whether a decision rests on it.
func TestDigestCoversExactlyWhatADecisionRestsOn(t *testing.T) {
	t.Parallel()
	covered := map[string]bool{
		"Dialect": true, "Actions": true, "RequestedFor": true, "Labels": true, "Wrapped": true,
		"Name": true, "BareName": true, "Args": true, "ToolCallID": true, "Kind": true, "Question": true, "Allowed": true, "ArgsSchema": true,
		"Stage": true, "Result": true, "Options": true, "ResponseSchema": true, "Routes": true,
		"ApproveValue": true, "RejectValue": true, "EditMerges": true, "Echo": true,
		"ThreadID": false, "InterruptID": false, "Metadata": false, "Context": false, "CallbackURL": false, "Description": false,
	}
	for _, part := range []func(*approval.Request) reflect.Value{
		func(r *approval.Request) reflect.Value { return reflect.ValueOf(r).Elem() },
		func(r *approval.Request) reflect.Value { return reflect.ValueOf(&r.Actions[0]).Elem() },
	} {
		for field := range part(new(everyField())).Type().Fields() {
			request := everyField()
			value := part(&request).FieldByName(field.Name)
			want, listed := covered[field.Name]
			if !listed || value.IsZero() {
				t.Fatalf("add %s to this table and to everyField", field.Name)
			}
			value.SetZero()
			if got := digest(t, request) != digest(t, everyField()); got != want {
				t.Errorf("%s: covered is %t, want %t", field.Name, got, want)
			}
		}
	}
}

func TestDigestLeavesTheRequestAlone(t *testing.T) {
	t.Parallel()
	request := fullPause()
	if digest(t, request); !reflect.DeepEqual(request, fullPause()) {
		t.Errorf("the request became %+v", request)
	}
}

func TestDigestIgnoresSpelling(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		args, schema, question := jsontest.Object(t, 3), jsontest.Object(t, 2), jsontest.Any(t, 2)
		spell := func() string {
			request := plainRequest(args(t))
			action := &request.Actions[0]
			action.ArgsSchema, action.Question = rawjson.Value(schema(t)), rawjson.Value(question(t))
			action.Allowed = rapid.Permutation(approval.DecisionTypes()).Draw(t, "allowed")
			request.Labels = rapid.SampledFrom([]map[string]string{nil, {}}).Draw(t, "labels")
			return digest(t, request)
		}
		if one, other := spell(), spell(); one != other {
			t.Fatalf("got %s and %s", one, other)
		}
	})
}

func TestDigestNeverRounds(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		head := rapid.StringMatching(`-?[1-9]\.?[0-9]{16,40}`).Draw(t, "head")
		rest := jsontest.Any(t, 2)(t)
		seen := map[string]bool{}
		for last := range 10 {
			seen[digest(t, plainRequest(fmt.Sprintf(`{"n":%s%d,"rest":%s}`, head, last, rest)))] = true
		}
		if len(seen) != 10 {
			t.Fatalf("ten numbers gave %d digests", len(seen))
		}
	})
}

func TestDigestTellsArgumentsApartAndKeepsActionsInOrder(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		a, b := plainRequest(jsontest.Object(t, 2)(t)), plainRequest(jsontest.Object(t, 2)(t))
		same := rawjson.Equal(a.Actions[0].Args, b.Actions[0].Args)
		a.Actions, b.Actions = append(a.Actions, b.Actions[0]), append(b.Actions, a.Actions[0])
		if got := digest(t, a) == digest(t, b); got != same {
			t.Fatalf("equal digests: %t; equal arguments: %t", got, same)
		}
	})
}
