package wording

import (
	"testing"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/audit"
)

func TestTheTimelineSaysWhatWasDoneInSlack(t *testing.T) {
	t.Parallel()
	event := audit.Event{Type: approval.EventDecided, Actor: audit.Actor{Name: "dana", Entrance: audit.Slack}, Details: []byte(`{"decision_types":["approve"]}`)}
	if got := Timeline([]audit.Event{event}, nil)[0].Text; got != "dana approved (in Slack)" {
		t.Errorf("got %q", got)
	}
}

func TestTheTimelineSaysHowOftenARefusalHappened(t *testing.T) {
	t.Parallel()
	once := audit.Event{Type: approval.EventDecisionRefused, Actor: audit.Actor{Name: "billing"}, Details: []byte(`{"code":"forbidden"}`), Count: 1}
	often := once
	often.Count = 300
	steps := Timeline([]audit.Event{once, often}, nil)
	if want := steps[0].Text + " (300 times)"; steps[1].Text != want {
		t.Errorf("got %q, want %q", steps[1].Text, want)
	}
}
