package client

import (
	"encoding/json"
	"strings"
	"testing"

	approvald "github.com/approvald/approvald/sdk/go"
)

func FuzzOnlyTheWordApproveApproves(f *testing.F) {
	for _, seed := range []string{"approve|goto=next|skip", `Edit|{"n":1.0}|reject=too much`, "respond|approve", `value=[1]|approve=no`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		words, approvals := strings.Split(line, "|"), 0
		decisions, err := parseDecisions(words)
		if err != nil {
			return
		}
		for _, word := range words {
			if strings.EqualFold(word, "approve") {
				approvals++
			}
		}
		for _, decision := range decisions {
			if decision.Type == approvald.Approve {
				approvals--
			}
			if decision.Type == approvald.Edit && !json.Valid(decision.EditedAction.Args) {
				t.Fatalf("the edit is %q", decision.EditedAction.Args)
			}
		}
		if approvals != 0 {
			t.Fatalf("got %+v", decisions)
		}
	})
}

func FuzzFlagValuesRoundTrip(f *testing.F) {
	for _, seed := range []string{"90", "7d", "1h30m", "2026-01-31", "a:b=c"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if moment, err := parseTime(text); err == nil && moment.IsZero() {
			t.Fatal("it would be no filter")
		}
		labels, _ := parseLabels([]string{text})
		for key, value := range labels {
			if key == "" || text != key+"="+value && text != key+":"+value {
				t.Fatalf("the label is %q and %q", key, value)
			}
		}
	})
}
