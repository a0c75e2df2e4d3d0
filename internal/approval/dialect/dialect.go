// Package dialect translates between agent frameworks and approvals. It reads a framework's pause into
// actions, and writes the decisions back as the value that the framework resumes with.
//
// Several frameworks run the tool when they get an answer that they do not understand. So each gets
// exactly its own shape, and a pause that is clearly a framework's but is malformed is refused, and never
// guessed at. Everything here is a pure function.
//
// To add a dialect, write a file with a function that returns one, and list that function in registry.go.
package dialect

import (
	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// A dialect is one framework's pair of formats: the JSON in which it says that it has paused, and the
// JSON that it must be handed to go on. The rest of the program knows only the name, which is stored with
// each approval so that the answer is written in the same dialect, however much later it comes.
type dialect struct {
	// name is also part of the request's digest, so a released one never changes.
	name string

	// detect recognises a pause whose caller named no dialect. A new dialect leaves it nil, and has to be
	// named: a value that one release read as a question must not turn into something else in the next.
	detect func(value rawjson.Value) bool
	// read turns a pause into actions. It reports what is wrong through Field.Fail, so that each fault has
	// its JSON pointer. It is nil for a dialect that has a route of its own.
	read func(source) Pause
	// answer makes the value to resume with, from one checked decision for each action. An approval that
	// expired or was withdrawn comes as rejections, and every rejection has a message.
	answer func(*approval.View, []approval.Decision) any

	// keyed marks the LangGraph family, whose pauses come as {"id": ..., "value": ...}. The answer then goes
	// under that id, because a bare value could answer an interrupt that nobody saw.
	keyed bool
	// takesLists means that action_requests and review_configs may be sent in place of a whole interrupt.
	takesLists bool
}

// source is a pause as it arrived.
type source struct {
	// value is the framework's own, without any {"id": ..., "value": ...} around it.
	value jsonbody.Field
	// responseSchema is what LangGraph may send beside the value.
	responseSchema jsonbody.Field
	// named is the dialect that the caller asked for, or is empty.
	named string
}
