package dialect

import (
	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Pause is a framework's interrupt once it has been read. It is the part of an approval.Request that
// depends on the framework, and whoever reads the rest of the body joins the two.
type Pause struct {
	// Dialect is the one to answer in. One reader may serve several, as LangChain's does for its spellings.
	Dialect string
	// ID is the interrupt's own id, if it has one.
	ID jsonbody.Field
	// DefaultID stands in where a framework's pauses have no id, and the caller gives none.
	DefaultID string
	Actions   []approval.Action
	// Wrapped means that a pause from outside the LangGraph family came inside a LangGraph interrupt.
	Wrapped bool
}

// ReadInterrupt reads a framework's whole interrupt in the named dialect, which is one of Names, or else in
// the one that it is detected to be. Outside the LangGraph family there is no {id, value} around it.
func ReadInterrupt(field jsonbody.Field, named string) Pause {
	value := field.Member("value")
	if value.Value == nil {
		return readBare(field, named)
	}
	interrupt := field.FrameworkObject("id", "response_schema")
	d := choose(value.Value, named)
	pause := d.read(source{value: value, responseSchema: interrupt.Get("response_schema"), named: named})
	pause.ID = interrupt.Get("id")
	pause.Wrapped = !d.keyed
	return pause
}

func readBare(field jsonbody.Field, named string) Pause {
	switch d := choose(field.Value, named); {
	case !d.keyed:
		return d.read(source{value: field, named: named})
	case field.Value.Kind() == rawjson.Array:
		field.Fail("must be one interrupt, and is a list; post each interrupt in the list separately")
	case field.RawObject() != nil:
		field.Member("value").Fail(`is required; send the framework's interrupt as {"id": ..., "value": ...}`)
	}
	return Pause{}
}
