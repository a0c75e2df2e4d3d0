package approvald_test

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/netip"
	"testing"
	"time"

	approvald "github.com/approvald/approvald/sdk/go"
)

type address struct {
	City string `json:"city"`
}

type parcel struct {
	address
	Count  uint            `json:"count"`
	Floor  int8            `json:"floor,omitempty"`
	ID     int64           `json:"id,string"`
	Tags   []string        `json:"tags"`
	Flags  map[string]bool `json:"flags"`
	Label  []byte          `json:"label"`
	Size   [2]float64      `json:"size"`
	Due    *time.Time      `json:"due"`
	Host   netip.Addr      `json:"host"`
	Back   *address        `json:"back"`
	Inside *parcel         `json:"inside,omitempty"`
	Secret string          `json:"-"`
}

func TestAnEditMustFitTheArgumentsType(t *testing.T) {
	t.Parallel()
	s := startService(t)
	ship := must(approvald.Guard(s.agent, "ship", func(_ context.Context, p parcel) (parcel, error) { return p, nil }, approvald.Gate[parcel]{}))
	wait := begin(approvald.WithCall(t.Context(), approvald.Call{Subagent: "post"}), ship, parcel{})
	pending := s.pending(t)
	decide := func(change string) error {
		var args, changed map[string]json.RawMessage
		must(0, errors.Join(json.Unmarshal(pending.ActionRequests[0].Args, &args), json.Unmarshal([]byte(change), &changed)))
		maps.Copy(args, changed)
		_, err := s.reviewer.Decide(t.Context(), pending.ID, pending.Ballot(edit(string(must(json.Marshal(args))))))
		return err
	}
	for _, change := range []string{
		`{"city":1}`, `{"City":"Oslo"}`, `{"count":-1}`, `{"count":"lots"}`, `{"count":null}`, `{"floor":128}`, `{"tags":[1]}`,
		`{"flags":{"a":1}}`, `{"size":[1]}`, `{"back":{}}`, `{"Secret":"x"}`,
	} {
		if err := decide(change); !approvald.HasCode(err, "invalid_body") {
			t.Fatalf("%s: got %v", change, err)
		}
	}
	must(0, decide(`{"city":"Oslo","count":2,"floor":-128,"id":"7","tags":["a"],"flags":{"a":true},"label":"Yg==","size":[1,2.5],
		"due":"2030-01-02T00:00:00Z","host":"192.0.2.1","back":{"city":"Rome"}}`))
	if got := must(wait()); got.City != "Oslo" || got.ID != 7 || string(got.Label) != "b" || got.Due.Year() != 2030 {
		t.Errorf("got %+v", got)
	}
	if got := pending.Labels["approvald.subagent"]; got != "post" {
		t.Errorf("the subagent is %q", got)
	}
}

func TestAJSONToolKeepsItsFunctionsType(t *testing.T) {
	t.Parallel()
	s := startService(t)
	tools := must(approvald.GuardTools(s.agent, map[string]approvald.Tool{
		"pay": approvald.JSONTool(neverRuns(t)),
		"raw": func(context.Context, json.RawMessage) (any, error) { panic("guarding a tool called it") },
	}, map[string]any{"pay": true, "raw": true}))
	if _, err := begin(t.Context(), tools["pay"], json.RawMessage(`{"cents":"lots"}`))(); !errors.Is(err, approvald.ErrInexact) {
		t.Errorf("a call that cannot run: got %v", err)
	}

	wait := begin(t.Context(), tools["pay"], json.RawMessage(`{"cents":1}`))
	pending := s.pending(t)
	_, err := s.reviewer.Decide(t.Context(), pending.ID, pending.Ballot(edit(`{"cents":"lots"}`)))
	wantErrorSaying(t, err, "cents")
	s.answer(t, edit(`{"cents":9223372036854775808}`))
	if _, err := wait(); !errors.Is(err, approvald.ErrInexact) {
		t.Errorf("an edit that does not fit: got %v", err)
	}
	s.wantOutcome(t, pending.ID, approvald.OutcomeUnknown, "") // "failed" would say that it was called.
}
