package policy

import (
	"cmp"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// The variables of an expression.
const (
	varArgs         = "args"
	varTool         = "tool"
	varAgent        = "agent"
	varLabels       = "labels"
	varRequestedFor = "requested_for"
	varKind         = "kind"
	varStage        = "stage"

	// varScope is no identifier, so only this package can ask for it.
	varScope = "#scope"
)

// scope is what all the expressions see of one call. Each part is converted at most once.
type scope struct {
	*budget
	frame                     interpreter.ExecutionFrame
	rawArgs                   rawjson.Value
	convertedArgs             ref.Val
	tool, agent, requestedFor ref.Val
	kind, stage               ref.Val
	rawLabels                 map[string]string
	labels                    *object
}

func newScope(call Call, budget *budget) *scope {
	s := &scope{
		budget:       budget,
		rawArgs:      call.Args,
		tool:         types.String(call.Tool),
		agent:        types.String(call.Agent),
		requestedFor: types.String(call.RequestedFor),
		kind:         types.String(cmp.Or(call.Kind, "tool")),
		stage:        types.String(cmp.Or(call.Stage, "before")),
		rawLabels:    call.Labels,
	}
	if call.Args == nil {
		s.rawArgs = rawjson.Value("{}")
	}
	s.frame.SetScope(s)
	return s
}

func (s *scope) args() ref.Val {
	if s.convertedArgs == nil {
		s.convertedArgs = convert(s.rawArgs)
	}
	return s.convertedArgs
}

// scopeOf finds the scope from anywhere in an expression, the inside of a loop included.
func scopeOf(frame *interpreter.ExecutionFrame) *scope {
	if s, ok := frame.Scope().(*scope); ok {
		return s
	}
	found, _ := frame.ResolveName(varScope)
	return found.(*scope)
}

// ResolveName gives CEL a variable.
func (s *scope) ResolveName(name string) (any, bool) {
	switch name {
	case varArgs:
		return s.args(), true
	case varTool:
		return s.tool, true
	case varAgent:
		return s.agent, true
	case varRequestedFor:
		return s.requestedFor, true
	case varKind:
		return s.kind, true
	case varStage:
		return s.stage, true
	case varLabels:
		if s.labels == nil {
			members := make(map[string]any, len(s.rawLabels))
			for key, text := range s.rawLabels {
				members[key] = types.String(text)
			}
			s.labels = newObject(types.DefaultTypeAdapter, members)
		}
		return s.labels, true
	case varScope:
		return s, true
	}
	return nil, false
}

// Parent tells CEL that there is no outer scope.
func (*scope) Parent() interpreter.Activation { return nil }
