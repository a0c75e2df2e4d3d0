package approvald_test

import (
	"strings"
	"testing"

	approvald "github.com/approvald/approvald/sdk/go"
)

func TestALongCallIDNamesItsOwnApproval(t *testing.T) {
	t.Parallel()
	s := startService(t)
	pay := must(approvald.Guard(s.agent, "pay", describeOrder, orderGate{}))
	var named []string
	for _, last := range []string{"a", "b", "a"} {
		id := strings.Repeat("x", 949) + last
		wait := begin(approvald.WithCall(t.Context(), approvald.Call{ID: id}), pay, order{})
		asked := s.answer(t, yes)
		must(wait())
		if got := asked.ActionRequests[0].ToolCallID; got != id {
			t.Errorf("the call's id is %q", got)
		}
		named = append(named, asked.InterruptID)
	}
	if named[0] == named[1] || named[0] != named[2] {
		t.Errorf("the interrupts are %q", named)
	}
}
