package policy

import (
	"maps"
	"slices"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/approvald/approvald/internal/rawjson"
)

// lazyValue is JSON that becomes a CEL value when an expression first reads it. So a number
// that is out of range fails only the expressions that touch it.
type lazyValue struct {
	raw       rawjson.Value
	converted ref.Val
}

func (v *lazyValue) get() ref.Val {
	if v.converted == nil {
		v.converted = convert(v.raw)
	}
	return v.converted
}

func convert(raw rawjson.Value) ref.Val {
	switch raw.Kind() {
	case rawjson.Object:
		members := map[string]any{}
		for key, member := range raw.Members() {
			members[key] = &lazyValue{raw: member}
		}
		return newObject(members)
	case rawjson.Array:
		return newList(raw)
	case rawjson.String:
		return types.String(raw.Text())
	case rawjson.Number:
		return parseNumber(string(raw))
	case rawjson.Boolean:
		return types.Bool(raw[0] == 't')
	}
	return types.NullValue
}

// lazyAdapter lets CEL's own lists and maps hold lazy values.
type lazyAdapter struct{}

func (lazyAdapter) NativeToValue(native any) ref.Val {
	if lazy, ok := native.(*lazyValue); ok {
		return lazy.get()
	}
	return types.DefaultTypeAdapter.NativeToValue(native)
}

// list gives CEL the places where an array's elements begin, and converts each when it is read.
// A body may hold two million, and a lazyValue for each would take over 100 MB.
type list struct {
	raw rawjson.Value
	// starts has one more than there are elements.
	starts []elementStart
	// converted has the longer elements that were read, so that each is converted once.
	converted map[elementStart]ref.Val
}

type elementStart int32

// An element this short costs no more to convert again than to remember.
const shortElement = 24

func newList(raw rawjson.Value) ref.Val {
	l := &list{raw: raw, starts: []elementStart{1}, converted: map[elementStart]ref.Val{}}
	for index, element := range raw.Elements() {
		l.starts = append(l.starts, l.starts[index]+elementStart(len(element)+len(","))) //nolint:gosec // It is a place in a body.
	}
	return types.NewDynamicList(l, l.starts[:len(l.starts)-1])
}

// NativeToValue makes a list the adapter of its own elements.
func (l *list) NativeToValue(native any) ref.Val {
	start, ok := native.(elementStart)
	if !ok {
		return lazyAdapter{}.NativeToValue(native)
	}
	if known, found := l.converted[start]; found {
		return known
	}
	index, _ := slices.BinarySearch(l.starts, start)
	element := l.raw[start : l.starts[index+1]-1]
	value := convert(element)
	if len(element) > shortElement {
		l.converted[start] = value
	}
	return value
}

// object is a map whose keys come in sorted order, so that equal calls get equal answers.
type object struct {
	traits.Mapper
	members map[string]any // each a *lazyValue
	keys    traits.Lister
}

func newObject(members map[string]any) *object {
	return &object{Mapper: types.NewStringInterfaceMap(lazyAdapter{}, members), members: members}
}

func (o *object) Iterator() traits.Iterator {
	if o.keys == nil {
		o.keys = types.NewStringList(lazyAdapter{}, slices.Sorted(maps.Keys(o.members)))
	}
	return o.keys.Iterator()
}

// Find fails on a key that is no string, where CEL would say that it is absent.
func (o *object) Find(key ref.Val) (ref.Val, bool) {
	name, ok := key.(types.String)
	if !ok {
		return fail(CauseWrongType), false
	}
	return o.member(string(name))
}

func (o *object) member(name string) (ref.Val, bool) {
	lazy, found := o.members[name].(*lazyValue)
	if !found {
		return nil, false
	}
	return lazy.get(), true
}
