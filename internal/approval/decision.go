package approval

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// DecisionType is what a reviewer says about one action.
type DecisionType string

// The decision types.
const (
	Approve DecisionType = "approve"
	Edit    DecisionType = "edit"
	Reject  DecisionType = "reject"
	Respond DecisionType = "respond"
)

// DecisionTypes lists every decision type.
func DecisionTypes() []DecisionType {
	return []DecisionType{Approve, Edit, Reject, Respond}
}

// Decision is the answer for one action. To approve lets it run as it was asked, and to edit lets it run
// with other arguments. To reject stops it, with a message for the model. To respond stops it too, and gives
// the model a person's answer as if it were the tool's result.
//
// The same type serves for what one person sends in a Ballot and for what is finally decided, which under
// a quorum may take several people. Which of its other fields may be set depends on the Type.
type Decision struct {
	Type         DecisionType  `json:"type"`
	EditedAction *EditedAction `json:"edited_action,omitempty"`
	Message      rawjson.Text  `json:"message,omitempty"`
	EditedResult rawjson.Value `json:"edited_result,omitempty"`
	// Value is a response that is not plain text.
	Value rawjson.Value `json:"value,omitempty"`
	// Goto is one of a breakpoint's routes.
	Goto string `json:"goto,omitempty"`
	// Typed is set for an edit of something that has masked values. It is the edit as its editor sent it, with
	// the masks still in place, while EditedAction or EditedResult has the real values. People are shown
	// this, and it is what later edits are compared with.
	Typed rawjson.Value `json:"typed,omitempty"`
}

// EditedAction replaces all of an action's arguments.
type EditedAction struct {
	Name string        `json:"name"`
	Args rawjson.Value `json:"args"`
}

// normalize fills in the tool name that an edit may leave out, and drops blank messages, which
// would reach the model as empty text.
func normalize(decisions []Decision, actions []Action) []Decision {
	decisions = slices.Clone(decisions)
	for i, decision := range decisions {
		if strings.TrimSpace(string(decision.Message)) == "" {
			decisions[i].Message = ""
		}
		if edited := decision.EditedAction; edited != nil && edited.Name == "" && i < len(actions) {
			decisions[i].EditedAction = &EditedAction{actions[i].Name, edited.Args}
		}
	}
	return decisions
}

// mergeEdits completes the edits that give only the keys to change: a short reply's, and a breakpoint's.
func mergeEdits(decisions []Decision, shown []Review, isReply bool) {
	for i := range min(len(decisions), len(shown)) {
		edited := decisions[i].EditedAction
		if edited != nil && edited.Args.Kind() == rawjson.Object && (isReply || shown[i].Action.Kind == KindNode) {
			decisions[i].EditedAction = &EditedAction{edited.Name, rawjson.Merge(shown[i].Args, edited.Args)}
		}
	}
}

func (d Decision) equal(other Decision) bool {
	if d.Type != other.Type || d.Message != other.Message || d.Goto != other.Goto ||
		!rawjson.Equal(d.Value, other.Value) || !rawjson.Equal(d.EditedResult, other.EditedResult) {
		return false
	}
	if d.EditedAction == nil || other.EditedAction == nil {
		return d.EditedAction == other.EditedAction
	}
	return d.EditedAction.Name == other.EditedAction.Name && rawjson.Equal(d.EditedAction.Args, other.EditedAction.Args)
}

// given is false for the null with which a ballot passes over an action.
func (d Decision) given() bool { return d.Type != "" }

// Answer is a response as JSON, whether it came as a value or as a message.
func (d Decision) Answer() rawjson.Value {
	if d.Value != nil {
		return d.Value
	}
	quoted, _ := d.Message.MarshalJSON() // It never fails.
	return quoted
}

// AnswerText is a response for a framework that takes only text.
func (d Decision) AnswerText() rawjson.Text {
	if answer := d.Answer(); answer.Kind() != rawjson.String {
		return rawjson.Text(answer)
	}
	return d.Answer().Text()
}

// runs reports whether the decision lets its action go ahead.
func (d Decision) runs() bool { return d.Type == Approve || d.Type == Edit }

// Past is the type as a thing that happened.
func (t DecisionType) Past() string {
	if t == Approve {
		return "approved"
	}
	return string(t) + "ed"
}

// ContentBytes counts what a decision says beyond its type.
func (d Decision) ContentBytes() int {
	size := len(d.Message) + len(d.Value) + len(d.EditedResult)
	if d.EditedAction != nil {
		size += len(d.EditedAction.Args)
	}
	return size
}
