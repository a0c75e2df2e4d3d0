package dialect

import (
	"github.com/approvald/approvald/internal/approval"
)

// Breakpoint is LangGraph's pause before or after a node. It is asked in LangChain's lists, by an action of the kind node.
const Breakpoint = "breakpoint"

func breakpoint() dialect {
	return dialect{name: Breakpoint, read: readBatchValue, answer: breakpointAnswer, keyed: true, takesLists: true}
}

// breakpointAnswer has only the keys of the state that changed, since a reducer would add the rest again.
func breakpointAnswer(a *approval.View, decisions []approval.Decision) any {
	decision := decisions[0]
	answer := object{}
	if decision.Type == approval.Edit {
		answer["update"] = changedArgs(a.Actions[0], decision)
	}
	if decision.Goto != "" {
		answer["goto"] = decision.Goto
	}
	return answer
}
