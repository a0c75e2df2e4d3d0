package expr

import (
	"cmp"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// The names of the variables.
const (
	VarArgs         = "args"
	VarTool         = "tool"
	VarAgent        = "agent"
	VarLabels       = "labels"
	VarRequestedFor = "requested_for"
	VarKind         = "kind"
	VarStage        = "stage"

	// varScope is no identifier, so only this package can ask for it.
	varScope = "#scope"
)

// Variables are what an expression can read of one call.
type Variables struct {
	Tool, Agent, RequestedFor string
	Kind, Stage               string
	Labels                    map[string]string
	Args                      rawjson.Value
}

// Scope is what all the expressions see of one call. Each part is converted at most once.
type Scope struct {
	meter                     *Meter
	frame                     interpreter.ExecutionFrame
	rawArgs                   rawjson.Value
	convertedArgs             ref.Val
	tool, agent, requestedFor ref.Val
	kind, stage               ref.Val
	rawLabels                 map[string]string
	labels                    *object
}

// NewScope makes the Scope of one call, whose expressions are paid for from the meter.
func NewScope(call Variables, meter *Meter) *Scope {
	s := &Scope{
		meter:        meter,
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

func (s *Scope) args() ref.Val {
	if s.convertedArgs == nil {
		s.convertedArgs = convert(s.rawArgs)
	}
	return s.convertedArgs
}

// scopeOf finds the scope from anywhere in an expression, the inside of a loop included.
func scopeOf(frame *interpreter.ExecutionFrame) *Scope {
	if s, ok := frame.Scope().(*Scope); ok {
		return s
	}
	found, _ := frame.ResolveName(varScope)
	return found.(*Scope)
}

// ResolveName gives CEL a variable.
func (s *Scope) ResolveName(name string) (any, bool) {
	switch name {
	case VarArgs:
		return s.args(), true
	case VarTool:
		return s.tool, true
	case VarAgent:
		return s.agent, true
	case VarRequestedFor:
		return s.requestedFor, true
	case VarKind:
		return s.kind, true
	case VarStage:
		return s.stage, true
	case VarLabels:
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
func (*Scope) Parent() interpreter.Activation { return nil }
