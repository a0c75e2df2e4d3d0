package expr

import (
	"strings"

	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// A unit of cost is about one step of an expression. CEL's own tracking is not used: it is slow,
// and charges for a function only after it has run.
const (
	maxExpressionCost = 1_000_000
	maxBatchCost      = 5_000_000

	bytesPerUnit = 16
	timeZoneCost = 1000
)

// Meter is the work that may still be done for one batch of calls. Each expression has a limit of
// its own within that. Work is paid for before it is done.
type Meter struct {
	batchLeft      int64
	expressionLeft int64
}

// NewMeter makes the Meter of one batch.
func NewMeter() *Meter { return &Meter{batchLeft: maxBatchCost} }

// Spent is the work that has been done so far.
func (m *Meter) Spent() int64 { return maxBatchCost - m.batchLeft }

func (m *Meter) beginExpression() { m.expressionLeft = min(maxExpressionCost, m.batchLeft) }

func (m *Meter) exceeded() bool { return m.expressionLeft < 0 }

// spend reports whether the work may go ahead. A refusal holds for the rest of the expression,
// but costs the batch nothing, as the work is not done.
func (m *Meter) spend(units int64) bool {
	if units > m.expressionLeft {
		m.expressionLeft = -1
		return false
	}
	m.expressionLeft -= units
	m.batchLeft -= units
	return true
}

// inspect pays for reading all of a value. It returns the first failure in it, or else nil.
func (m *Meter) inspect(value ref.Val) ref.Val {
	if !m.spend(1 + textSize(value)/bytesPerUnit) {
		return fail(CauseCostLimit)
	}
	switch value := value.(type) {
	case *types.Err:
		return value
	case *types.Optional:
		if value.HasValue() {
			return m.inspect(value.GetValue())
		}
	case traits.Iterable:
		members, isMap := value.(traits.Mapper)
		for each := value.Iterator(); each.HasNext() == types.True; {
			item := each.Next()
			failure := m.inspect(item)
			if failure == nil && isMap {
				failure = m.inspect(members.Get(item))
			}
			if failure != nil {
				return failure
			}
		}
	}
	return nil
}

// payForCall pays for what a function will read and write. It returns a failure, or else nil.
func (m *Meter) payForCall(function string, args []ref.Val) ref.Val {
	var bytes, units int64
	for _, arg := range args {
		bytes += textSize(arg)
	}
	switch {
	case function == "format" || function == "join" || strings.HasSuffix(function, "unwrap") || function == "unwrapOpt":
		for _, arg := range args {
			if failure := m.inspect(arg); failure != nil {
				return failure
			}
		}
		bytes += listSize(args[0]) * textSize(args[len(args)-1]) // join's separators
	case len(args) < 2:
	case function == "startsWith" || function == "endsWith":
		bytes = textSize(args[1])
	case function == "indexOf" || function == "lastIndexOf":
		bytes += textSize(args[0]) * textSize(args[1]) // They search naively.
	case function == "split":
		units = occurrences(args[0], args[1], m)
	case function == "replace":
		units = occurrences(args[0], args[1], m)
		bytes += units * textSize(args[2])
	case function == operators.Add:
		units = listSize(args[1]) // The left list is not copied.
	case strings.HasPrefix(function, "get"):
		units = timeZoneCost
	}
	if !m.spend(units + bytes/bytesPerUnit) {
		return fail(CauseCostLimit)
	}
	return nil
}

// occurrences counts a part in a text, if the meter can pay for looking.
func occurrences(text, part ref.Val, m *Meter) int64 {
	whole, _ := text.(types.String)
	sought, _ := part.(types.String)
	if !m.spend(int64(len(whole)) / bytesPerUnit) {
		return 0
	}
	return int64(strings.Count(string(whole), string(sought)))
}

func textSize(value ref.Val) int64 {
	switch value := value.(type) {
	case types.String:
		return int64(len(value))
	case types.Bytes:
		return int64(len(value))
	}
	return 0
}

func listSize(value ref.Val) int64 {
	list, ok := value.(traits.Lister)
	if !ok {
		return 0
	}
	size, _ := list.Size().(types.Int)
	return int64(size)
}
