package mask

import (
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Edit is a person's change to a masked value, in two forms that have the same shape.
type Edit struct {
	// Typed has the masks that they left in place.
	Typed rawjson.Value
	// Intact has what those masks stand for.
	Intact rawjson.Value
}

// Shown is the edit as people see it: as it was typed, but for the values that pointers lead to. It
// looks for no copies, since the place of a mask would tell the editor which guess was right.
func (e Edit) Shown(pointers []string) rawjson.Value {
	return e.appendShown(make([]byte, 0, len(e.Typed)), parsePointers(pointers))
}

func (e Edit) appendShown(out []byte, ahead paths) []byte {
	switch {
	case len(e.Typed) == 0 || len(ahead) == 0:
		return append(out, e.Typed...)
	case ahead.arrived():
		return append(out, quotedMask...)
	}
	members := membersOf(e.Intact)
	elements := elementsOf(e.Intact)
	return rebuild(out, e.Typed, func(out []byte, index int, _ string, part rawjson.Value) []byte {
		if e.Typed.Kind() == rawjson.Array {
			return Edit{part, elements.at(index)}.appendShown(out, ahead.intoElement(index))
		}
		// A pointer names the key as it really is, and that may be masked too.
		intact := members.member(index)
		return Edit{part, intact.value}.appendShown(out, ahead.intoMember(intact.key))
	})
}

// FollowsFrom reports whether each mask in the edit stands for what somebody would take it for, who
// compares it with how the original is shown. One edit always does. Several can swap two secrets.
func (e Edit) FollowsFrom(shown, original rawjson.Value) bool {
	var faults problem.Faults
	if direct := Restore(e.Typed, shown, original, "", &faults); !faults.Any() {
		return rawjson.Equal(direct.Intact, e.Intact)
	}
	return e.keepsInPlace(original)
}

func (e Edit) keepsInPlace(original rawjson.Value) bool {
	if string(e.Typed) == string(e.Intact) {
		return true
	}
	switch e.Typed.Kind() {
	case rawjson.Object:
		typed := membersOf(e.Typed)
		originals := membersOf(original)
		find := originals.finder()
		for index, m := range eachMember(e.Intact) {
			var was rawjson.Value
			if position, found := find(m.key, index); found {
				was = originals.member(position).value
			}
			shown := typed.member(index)
			if keyMoved := shown.key != m.key && was == nil; keyMoved || !(Edit{shown.value, m.value}).keepsInPlace(was) {
				return false
			}
		}
		return true
	case rawjson.Array:
		typed := elementsOf(e.Typed)
		originals := elementsOf(original)
		for index, element := range e.Intact.Elements() {
			var was rawjson.Value
			if index < originals.len() {
				was = originals.at(index)
			}
			if !(Edit{typed.at(index), element}).keepsInPlace(was) {
				return false
			}
		}
		return true
	}
	return rawjson.Equal(e.Intact, original)
}
