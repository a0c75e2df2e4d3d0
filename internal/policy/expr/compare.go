package expr

import (
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// operation stands in for one of CEL's binary operators. Neither operand is a failure.
type operation func(m *Meter, left, right ref.Val) ref.Val

// comparison returns the exact and strict form of an operator, or nil for any other function.
func comparison(function string, namesNull bool) operation {
	strict := equality{namesNull}
	switch function {
	case operators.Less:
		return ordering(-1, -1)
	case operators.LessEquals:
		return ordering(-1, 0)
	case operators.Greater:
		return ordering(1, 1)
	case operators.GreaterEquals:
		return ordering(0, 1)
	case operators.Equals:
		return strict.equal
	case operators.NotEquals:
		return strict.unequal
	case operators.In:
		return strict.within
	}
	return nil
}

// ordering holds where the operands' order (-1, 0 or 1) is from least to most.
func ordering(least, most int) operation {
	return func(m *Meter, left, right ref.Val) ref.Val {
		order, numbers := compareNumbers(left, right)
		if !numbers {
			comparer, ok := left.(traits.Comparer)
			if !ok || left.Type() != right.Type() {
				return fail(CauseWrongType)
			}
			if !m.spend(min(textSize(left), textSize(right)) / bytesPerUnit) {
				return fail(CauseCostLimit)
			}
			result, ok := comparer.Compare(right).(types.Int)
			if !ok {
				return fail(CauseWrongType)
			}
			order = int(result)
		}
		return types.Bool(least <= order && order <= most)
	}
}

// equality fails on values of different kinds, which CEL calls unequal: an agent could otherwise
// get past args.env == "prod" with ["prod"]. Null is such a kind, unless the comparison names it.
type equality struct {
	namesNull bool
}

func (e equality) equal(m *Meter, left, right ref.Val) ref.Val {
	// A number out of range fails wherever it lies, even if the two differ before it.
	if _, nested := left.(traits.Iterable); nested && right != types.NullValue {
		if failure := inspectBoth(m, left, right); failure != nil {
			return failure
		}
	}
	return e.same(m, left, right)
}

func (e equality) unequal(m *Meter, left, right ref.Val) ref.Val {
	result := e.equal(m, left, right)
	if same, ok := result.(types.Bool); ok {
		return !same
	}
	return result
}

func (e equality) within(m *Meter, item, collection ref.Val) ref.Val {
	if members, ok := collection.(*object); ok {
		key, ok := item.(types.String)
		if !ok {
			return fail(CauseWrongType)
		}
		if !m.spend(textSize(item) / bytesPerUnit) {
			return fail(CauseCostLimit)
		}
		_, found := members.members[string(key)]
		return types.Bool(found)
	}
	candidates, ok := collection.(traits.Iterable)
	if !ok {
		return fail(CauseWrongType)
	}
	if failure := inspectBoth(m, item, collection); failure != nil {
		return failure
	}
	var result ref.Val = types.False
	for each := candidates.Iterator(); each.HasNext() == types.True; {
		switch same := e.same(m, item, each.Next()); same {
		case types.True:
			return same
		case types.False:
		default:
			result = same
		}
	}
	return result
}

func inspectBoth(m *Meter, left, right ref.Val) ref.Val {
	if failure := m.inspect(left); failure != nil {
		return failure
	}
	return m.inspect(right)
}

func (e equality) same(m *Meter, left, right ref.Val) ref.Val {
	if order, numbers := compareNumbers(left, right); numbers {
		return types.Bool(order == 0)
	}
	if !m.spend(min(textSize(left), textSize(right)) / bytesPerUnit) {
		return fail(CauseCostLimit)
	}
	switch {
	case failed(left):
		return left
	case failed(right):
		return right
	case left.Type() == right.Type():
	case e.namesNull && (left.Type() == types.NullType || right.Type() == types.NullType):
		return types.False
	default:
		return fail(CauseWrongType)
	}
	switch left := left.(type) {
	case traits.Lister:
		return e.sameLists(m, left, right.(traits.Lister))
	case traits.Mapper:
		return e.sameMaps(m, left, right.(traits.Mapper))
	case *types.Optional:
		if right := right.(*types.Optional); left.HasValue() && right.HasValue() {
			return e.equal(m, left.GetValue(), right.GetValue())
		}
	}
	return left.Equal(right)
}

func (e equality) sameLists(m *Meter, left, right traits.Lister) ref.Val {
	if left.Size() != right.Size() {
		return types.False
	}
	result := types.True
	for lefts, rights := left.Iterator(), right.Iterator(); lefts.HasNext() == types.True; {
		same := e.same(m, lefts.Next(), rights.Next())
		if failed(same) {
			return same
		}
		result = result && same == types.True
	}
	return result
}

func (e equality) sameMaps(m *Meter, left, right traits.Mapper) ref.Val {
	if left.Size() != right.Size() {
		return types.False
	}
	result := types.True
	// It goes through the right one's keys, so that the work is no more than was paid for it.
	for keys := right.Iterator(); keys.HasNext() == types.True; {
		key := keys.Next()
		member, found := left.Find(key)
		if !found {
			result = types.False
			continue
		}
		same := e.same(m, member, right.Get(key))
		if failed(same) {
			return same
		}
		result = result && same == types.True
	}
	return result
}
