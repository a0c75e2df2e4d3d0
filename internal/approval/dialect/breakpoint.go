package dialect

import (
	"github.com/approvald/approvald/internal/approval"
)

// breakpointAnswer has only the keys of the state that changed, since a reducer would add the rest again.
func breakpointAnswer(action approval.Action, decision approval.Decision) object {
	answer := object{}
	if decision.Type == approval.Edit {
		answer["update"] = changedArgs(action, decision)
	}
	if decision.Goto != "" {
		answer["goto"] = decision.Goto
	}
	return answer
}
