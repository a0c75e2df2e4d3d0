package expr

import (
	"cmp"
	"time"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/policy/inspect"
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
	VarThreadID     = "thread_id"
	VarOwner        = "owner"
	VarNow          = "now"

	// varScope is no identifier, so only this package can ask for it.
	varScope = "#scope"
)

// Variables are what an expression can read of one call.
type Variables struct {
	Tool, Agent, RequestedFor string
	Kind, Stage               string
	ThreadID, Owner           string
	Labels                    map[string]string
	Args                      rawjson.Value
	// Now is when the agent asked. If it is zero, an expression that reads it fails.
	Now time.Time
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
	threadID, owner           string
	now                       time.Time
	readings                  readings
	// unclear is the first text that the latest expression could not understand.
	unclear inspect.Unclear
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
		threadID:     call.ThreadID,
		owner:        call.Owner,
		now:          call.Now,
	}
	if call.Args == nil {
		s.rawArgs = rawjson.Value("{}")
	}
	s.frame.SetScope(s)
	return s
}

// SetTool gives the call's tool another of its names, and keeps what has been read of its arguments.
func (s *Scope) SetTool(name string) { s.tool = types.String(name) }

// Unclear says why the latest expression could not understand some text, and is empty if it met none such.
// The expression may have given an answer all the same, since || and && pass over a failure on one side.
func (s *Scope) Unclear() string { return string(s.unclear) }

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
	case VarThreadID:
		return types.String(s.threadID), true
	case VarOwner:
		return types.String(s.owner), true
	case VarNow:
		if s.now.IsZero() {
			return fail(CauseMissingKey), true
		}
		return types.Timestamp{Time: s.now.UTC()}, true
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
