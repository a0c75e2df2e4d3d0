package expr

import (
	"errors"
	"strings"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

// The causes of an expression giving no answer. They are stored in the audit log, so none quotes the call.
// The words of an inspect.Unclear are a cause too.
const (
	CauseMissingKey   = "missing key"
	CauseWrongType    = "wrong type"
	CauseNotBoolean   = "result is not a boolean"
	CauseOutOfRange   = "number out of range"
	CauseCostLimit    = "cost limit"
	CauseInvalidValue = "invalid value"
)

// causeError is a failure that this package raised, rather than CEL.
type causeError string

func (e causeError) Error() string { return string(e) }

// fail makes a new value each time, since CEL writes to the errors that pass through it.
func fail(cause string) ref.Val { return types.WrapErr(causeError(cause)) }

func failed(value ref.Val) bool {
	_, is := value.(*types.Err)
	return is
}

// causeOf has to sort CEL's own errors by their words, since CEL exports no type or value for them.
// That only picks the label: every cause fails closed alike. It reads only how a message begins, as
// the rest may quote the arguments.
func causeOf(err error) string {
	if own, ok := errors.AsType[causeError](err); ok {
		return string(own)
	}
	message := err.Error()
	begins := func(starts ...string) bool {
		for _, start := range starts {
			if strings.HasPrefix(message, start) {
				return true
			}
		}
		return false
	}
	switch {
	case begins("no such key", "index out of bounds", "optional.none() dereference"):
		return CauseMissingKey
	case begins("no such overload", "unsupported index", "invalid qualifier type", "got '"):
		return CauseWrongType
	case begins("integer overflow", "unsigned integer overflow", "duration overflow", "timestamp overflow"):
		return CauseOutOfRange
	}
	return CauseInvalidValue
}
