package rest

import (
	"math"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/dialect"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/service"
)

// ParseAsk reads a body for POST /v1/approvals that came by another way.
func ParseAsk(value rawjson.Value) (service.Ask, error) {
	body := jsonbody.Body(value)
	ask := readAsk(body)
	return ask, body.Err()
}

func readAsk(field jsonbody.Field) service.Ask {
	body := field.Object("thread_id", "interrupt_id", "action_requests", "review_configs", "interrupt", "dialect",
		"expires_in", "valid_for", "requested_for", "labels", "metadata", "context", "callback_url",
		"options", "response_schema", "approve_value", "reject_value")
	threadID := body.Get("thread_id").Required().Name()
	pause := readPause(body)
	pause.ReadQuestionKeys(body)
	return service.Ask{
		Lifetime: readSeconds(body.Get("expires_in")),
		ValidFor: readSeconds(body.Get("valid_for")),
		Request: approval.Request{
			ThreadID:     threadID,
			InterruptID:  readInterruptID(body.Get("interrupt_id"), pause),
			Dialect:      pause.Dialect,
			Actions:      pause.Actions,
			Wrapped:      pause.Wrapped,
			RequestedFor: body.Get("requested_for").NameOrEmpty(),
			Labels:       body.Get("labels").Names(approval.MaxLabels),
			Metadata:     body.Get("metadata").Raw(),
			Context:      body.Get("context").Text(),
			CallbackURL:  string(body.Get("callback_url").Text()),
		},
	}
}

func readSeconds(field jsonbody.Field) time.Duration {
	return time.Duration(field.Int(1, int64(approval.MaxLifetime/time.Second))) * time.Second
}

// readPause reads either form: the framework's whole interrupt, or LangChain's two lists.
func readPause(body jsonbody.Object) dialect.Pause {
	interrupt := body.Get("interrupt")
	dialectField := body.Get("dialect")
	named := jsonbody.OneOf(dialectField, dialect.Names())
	hasLists := body.Has("action_requests") || body.Has("review_configs")
	switch {
	case interrupt.Present() && hasLists:
		interrupt.Fail("cannot go with action_requests or review_configs; send one form or the other")
	case interrupt.Present():
		return dialect.ReadInterrupt(interrupt, named)
	case !hasLists:
		body.Get("action_requests").Fail("is required, with review_configs, unless the framework's whole interrupt is sent in `interrupt`")
	case named != "" && !dialect.TakesLists(named):
		dialectField.Fail("needs the framework's whole interrupt in `interrupt`")
	default:
		return dialect.ReadBatch(body, named)
	}
	return dialect.Pause{}
}

func readInterruptID(outer jsonbody.Field, pause dialect.Pause) string {
	inner := pause.ID
	switch {
	case !inner.Present() && !outer.Present() && pause.DefaultID != "":
		return pause.DefaultID
	case !inner.Present():
		if !outer.Present() && !outer.Failed() {
			outer.Fail("is required, unless `interrupt` has an id")
		}
		return outer.Name()
	case outer.Present() && !rawjson.Equal(outer.Value, inner.Value):
		outer.Fail("disagrees with the interrupt's own id; leave it out")
	}
	return inner.Name()
}

func readBallot(field jsonbody.Field) approval.Ballot {
	body := field.Object(append(BallotKeys(), "grant")...)
	ballot := ReadBallotIn(body)
	ballot.Grant = readGrantTerms(body.Get("grant"))
	return ballot
}

// BallotKeys are the keys that ReadBallotIn reads.
func BallotKeys() []string { return []string{"decisions", "reply", "version"} }

// ReadBallotIn reads the decisions of a ballot that came by any way. It reads no grant.
func ReadBallotIn(body jsonbody.Object) approval.Ballot {
	if !body.Has("reply") {
		body.Get("decisions").Required()
	} else if body.Has("decisions") {
		body.Get("reply").Fail("cannot go with decisions; send one or the other")
	}
	return approval.Ballot{
		Decisions: convertAll(body.Get("decisions").List(approval.MaxActions), readDecision),
		Reply:     body.Get("reply").Raw(),
		Version:   int(body.Get("version").Int(1, math.MaxInt32)),
	}
}

func readDecision(field jsonbody.Field) approval.Decision {
	if !field.Present() {
		return approval.Decision{}
	}
	object := field.Object("type", "edited_action", "message", "edited_result", "value", "goto")
	decision := approval.Decision{
		Type:         jsonbody.OneOf(object.Get("type").Required(), approval.DecisionTypes()),
		Message:      object.Get("message").Text(),
		EditedResult: object.Get("edited_result").Raw(),
		Value:        object.Get("value").Raw(),
		Goto:         object.Get("goto").NameOrEmpty(),
	}
	if field := object.Get("edited_action"); field.Present() {
		edited := field.Object("name", "args")
		decision.EditedAction = &approval.EditedAction{
			Name: edited.Get("name").Name(),
			Args: edited.Get("args").Required().RawObject(),
		}
	}
	return decision
}

func readReason(field jsonbody.Field) rawjson.Text {
	return field.Object("reason").Get("reason").Text()
}
