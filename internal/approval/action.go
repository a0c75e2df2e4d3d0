package approval

import (
	"slices"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Kind is what sort of thing an action is. The zero Kind is a tool call.
type Kind string

// The kinds.
const (
	KindTool  Kind = "tool"
	KindTask  Kind = "task"
	KindAgent Kind = "agent"
	// KindNode is a static breakpoint. Its arguments are the graph's state.
	KindNode Kind = "node"
	// KindQuestion only wants an answer.
	KindQuestion Kind = "question"
)

// Kinds lists every kind.
func Kinds() []Kind { return []Kind{KindTool, KindTask, KindAgent, KindNode, KindQuestion} }

// Stage says whether the agent paused before the action or after it. The zero Stage is before.
type Stage string

// The stages.
const (
	Before Stage = "before"
	After  Stage = "after"
)

// Stages lists every stage.
func Stages() []Stage { return []Stage{Before, After} }

// Action is one thing to decide. Most are a tool call that is about to run: a Name, its Args, and the
// decisions that the agent is able to act on. Kind and Stage mark the others: a question, a breakpoint in
// a graph, or a call that has already run and whose Result is to be checked.
//
// A kind or stage at its default is stored as zero, so that spelling it out does not change the digest.
type Action struct {
	Name        string        `json:"name"`
	Args        rawjson.Value `json:"args"`
	Description rawjson.Text  `json:"description,omitempty"`
	ToolCallID  string        `json:"tool_call_id,omitempty"`
	Kind        Kind          `json:"kind,omitempty"`
	Question    rawjson.Value `json:"question,omitempty"`
	// Allowed is what the agent accepts. Rules can narrow it, so see Review.Allowed for what a person may send.
	Allowed []DecisionType `json:"allowed_decisions"`
	// ArgsSchema is a JSON Schema that an edit must satisfy.
	ArgsSchema rawjson.Value `json:"args_schema,omitempty"`

	Stage  Stage         `json:"stage,omitempty"`
	Result rawjson.Value `json:"result,omitempty"`
	// An answer must be one of Options, which is an array, and satisfy ResponseSchema.
	Options        rawjson.Value `json:"options,omitempty"`
	ResponseSchema rawjson.Value `json:"response_schema,omitempty"`
	// Routes are where a breakpoint may be sent on to.
	Routes []string `json:"routes,omitempty"`
	// ApproveValue and RejectValue are what a yes-or-no question is resumed with.
	ApproveValue rawjson.Value `json:"approve_value,omitempty"`
	RejectValue  rawjson.Value `json:"reject_value,omitempty"`
	// EditMerges means that the framework merges an edit over the arguments, so no key can be removed.
	EditMerges bool `json:"edit_merges,omitempty"`
	// BareName is Name without its namespace, if it has one. Rules that restrict hold for both.
	BareName string `json:"bare_name,omitempty"`
	// Echo is an object of what the framework needs back in its answer, beyond the call's id.
	Echo rawjson.Value `json:"echo,omitempty"`
}

// Allows reports whether the agent accepts this decision for the action.
func (a Action) Allows(decision DecisionType) bool {
	return slices.Contains(a.Allowed, decision)
}

// ReviewsResult reports whether an edit replaces the result, and not the arguments.
func (a Action) ReviewsResult() bool { return a.Stage == After && a.Kind != KindNode }

// canResumeRejected is false at a breakpoint, past which any resume continues.
func (a Action) canResumeRejected() bool { return a.Allows(Reject) && a.Kind != KindNode }

// consequence tells the model what a rejection means.
func (a Action) consequence() rawjson.Text {
	if a.ReviewsResult() {
		return "The call ran, and its result is withheld"
	}
	return "The tool did not run"
}

// finalConsequence also tells it not to try again.
func (a Action) finalConsequence() rawjson.Text {
	if a.ReviewsResult() {
		return a.consequence() + ". It should not be retried."
	}
	return a.consequence() + " and should not be retried."
}

func (a Action) isNonExecutable() bool { return a.Kind == KindQuestion || a.Stage == After }

// NonExecutableActions lists the positions of the actions that no decision lets run: questions, and what has run already.
func (r Request) NonExecutableActions() (positions []int) {
	for i, action := range r.Actions {
		if action.isNonExecutable() {
			positions = append(positions, i)
		}
	}
	return positions
}
