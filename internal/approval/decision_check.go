package approval

import (
	"slices"

	"github.com/approvald/approvald/internal/approval/argschema"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// decisionCheck holds one decision against its action.
type decisionCheck struct {
	Decision
	review  Review
	pointer string
	// isReply means that it came as a short reply, whose keys have other names.
	isReply bool
	schemas *argschema.Checker
	faults  *problem.Faults
}

func (c decisionCheck) fail(key, format string, args ...any) {
	c.faults.Add(c.pointer+"/"+key, format, args...)
}

func (c decisionCheck) keyName(inDecision, inReply string) string {
	if c.isReply {
		return inReply
	}
	return inDecision
}

func (c decisionCheck) run() {
	action := c.review.Action
	switch allowed := c.review.Allowed(); {
	case c.Type == Reject && !slices.Contains(allowed, Reject):
		c.fail("type", "%s is not allowed for %s; use one of %s"+mayCancel, problem.Quote(c.Type), problem.Quote(action.Name), problem.List(allowed))
	case !slices.Contains(allowed, c.Type):
		c.fail("type", "%s is not allowed for %s; use one of %s", problem.Quote(c.Type), problem.Quote(action.Name), problem.List(allowed))
	case c.Type != Edit && c.EditedAction != nil:
		c.fail("edited_action", `belongs only to a decision of type "edit"`)
	case c.Type != Edit && c.EditedResult != nil:
		c.fail("edited_result", `belongs only to a decision of type "edit"`)
	case c.Type != Reject && c.Type != Respond && c.Message != "":
		c.fail("message", `belongs only to "reject" and "respond"; the agent would not see it here`)
	case c.Type != Respond && c.Value != nil:
		c.fail("value", `belongs only to a decision of type "respond"`)
	case c.Goto != "" && (!c.runs() || action.Routes == nil):
		c.fail("goto", `belongs only to "approve" and "edit", at a breakpoint that offers routes`)
	case c.Goto != "" && !slices.Contains(action.Routes, c.Goto):
		c.fail("goto", "%s is not one of the routes offered; %s", problem.Quote(c.Goto), problem.Suggest(c.Goto, action.Routes))
	case c.Type == Respond:
		c.answer()
	case c.Type == Edit && action.ReviewsResult():
		c.resultEdit()
	case c.Type == Edit:
		c.argsEdit()
	}
}

func (c decisionCheck) answer() {
	action := c.review.Action
	key := "value"
	if c.Value == nil {
		key = "message"
	}
	switch {
	case c.Value == nil && c.Message == "":
		c.fail(key, `is required for "respond" unless there is a value, and must not be blank`)
	case c.Value != nil && c.Message != "":
		c.fail(key, "cannot go with a message; the agent gets one answer")
	case action.Options != nil && !isAmong(c.Answer(), action.Options):
		c.fail(key, "must be exactly one of the action's options")
	case action.ResponseSchema != nil:
		c.answerSatisfies(key)
	}
}

func isAmong(answer, options rawjson.Value) bool {
	wanted := string(answer.Canonical())
	for _, option := range options.Elements() {
		if string(option.Canonical()) == wanted {
			return true
		}
	}
	return false
}

func (c decisionCheck) resultEdit() {
	switch {
	case c.EditedAction != nil:
		c.fail("edited_action", "cannot be used, since the call has already run; send %s", c.keyName("edited_result", "modified_result"))
	case c.EditedResult == nil:
		c.fail("edited_result", `is required for "edit" of a result, and must not be null`)
	}
}

func (c decisionCheck) argsEdit() {
	action := c.review.Action
	edited := c.EditedAction
	switch {
	case c.EditedResult != nil:
		c.fail("edited_result", "belongs only to the review of a result; send %s", c.keyName("edited_action", "modified_args"))
	case edited == nil:
		c.fail("edited_action", `is required for "edit"`)
	case edited.Name != action.Name:
		c.fail("edited_action/name", "an edit may not rename the tool; leave the name out, or send %s", problem.Quote(action.Name))
	case edited.Args.Kind() != rawjson.Object:
		c.fail("edited_action/args", "must be an object that holds all of the arguments")
	case action.EditMerges && c.refuseRemovedKeys(): // It has added a fault for each.
	case action.ArgsSchema != nil:
		c.editSatisfies("edited_action/args")
	}
}

func (c decisionCheck) refuseRemovedKeys() (found bool) {
	asked := c.review.Action.Args
	if c.review.masked != nil {
		asked = c.review.masked.Action.Args
	}
	_, removed := rawjson.Changes(asked, c.edit().Typed)
	for _, key := range removed {
		c.fail(rawjson.Pointer("edited_action/args", key), "cannot be removed: this framework merges an edit over the arguments, so it would still be used")
	}
	return removed != nil
}
