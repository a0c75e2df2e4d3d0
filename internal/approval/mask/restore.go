package mask

import (
	"strconv"
	"strings"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const (
	maskInValue = "holds the mask " + Mask + ", which is never stored; " +
		"send the value exactly as shown and in its place to keep it, or type the whole new value"
	maskInKey = "has the mask " + Mask + " in its key, which is never stored; " +
		"send the key exactly as shown to keep it, or type the whole new key"
	maskInUnknownElement = "holds the mask " + Mask + " in an array element that cannot be matched to one that was shown; " +
		"send the array exactly as shown or change only one element in its place, or type the whole new value"
	keyBesideMasked = "is a new key beside one that is masked, and could be the same key; keep only one of the two"
)

// Restore undoes the masks in an edit that was made from shown, which is current with masks in it.
// Whatever is still as it was shown gets its current bytes back. Any other mask is a fault, added
// under the pointer at, and the result must then not be used. The edit is compared only with what
// was shown, so neither the faults nor Typed can tell whether it holds a secret.
func Restore(edited, shown, current rawjson.Value, at string, faults *problem.Faults) Edit {
	if len(edited) == 0 {
		return Edit{}
	}
	r := restorer{prints: fingerprints{}, faults: faults, at: at}
	r.out = Edit{make(rawjson.Value, 0, len(edited)), make(rawjson.Value, 0, len(current))}
	r.value(edited, origin{shown: shown, current: current})
	return r.out
}

// origin is what a part of the edit was made from. A new part has neither value.
type origin struct {
	shown, current rawjson.Value
	// inDoubt marks a part of an array element that could have come from several, or from none.
	inDoubt bool
}

func (o origin) nothingMasked() bool { return string(o.shown) == string(o.current) }

type restorer struct {
	prints fingerprints
	faults *problem.Faults
	at     string
	path   []string // from at to the value in hand
	out    Edit
}

func (r *restorer) write(typed, intact rawjson.Value) {
	r.out.Typed = append(r.out.Typed, typed...)
	r.out.Intact = append(r.out.Intact, intact...)
}

func (r *restorer) punctuate(sign byte) {
	r.out.Typed = append(r.out.Typed, sign)
	r.out.Intact = append(r.out.Intact, sign)
}

func (r *restorer) value(edited rawjson.Value, from origin) {
	switch {
	case r.prints.equal(edited, from.shown):
		r.write(from.shown, from.current)
	case edited.Kind() == rawjson.Object:
		r.object(edited, from)
	case edited.Kind() == rawjson.Array:
		r.array(edited, from)
	default:
		// A mask can pass for the agent's own text only where the form wrote none beside it.
		if holdsMask(string(edited.Text())) && (!from.nothingMasked() || !holdsMask(string(from.current.Text()))) {
			r.strayMask(maskInValue, from)
		}
		r.write(edited, edited)
	}
}

func (r *restorer) array(edited rawjson.Value, from origin) {
	elements := elementsOf(edited)
	originOf := r.prints.originsOf(elements, from)
	r.punctuate('[')
	for index := range elements.len() {
		if index > 0 {
			r.punctuate(',')
		}
		r.path = append(r.path, strconv.Itoa(index))
		r.value(elements.at(index), originOf(index))
		r.path = r.path[:len(r.path)-1]
	}
	r.punctuate(']')
}

func (r *restorer) object(edited rawjson.Value, from origin) {
	shown := membersOf(from.shown)
	current := membersOf(from.current)
	findShown := shown.finder()
	keepsMaskedKey := false
	for index, m := range eachMember(edited) {
		i, wasShown := findShown(m.key, index)
		keepsMaskedKey = keepsMaskedKey || wasShown && current.member(i).key != m.key
	}
	r.punctuate('{')
	for index, m := range eachMember(edited) {
		if index > 0 {
			r.punctuate(',')
		}
		r.path = append(r.path, m.key)
		source := origin{inDoubt: from.inDoubt}
		switch i, wasShown := findShown(m.key, index); {
		case wasShown:
			was := shown.member(i)
			intact := current.member(i)
			source = origin{shown: was.value, current: intact.value}
			r.write(was.literal, intact.literal)
		case holdsMask(m.key):
			r.strayMask(maskInKey, from)
		case keepsMaskedKey:
			r.fault(keyBesideMasked)
		default:
			r.write(m.literal, m.literal)
		}
		r.punctuate(':')
		r.value(m.value, source)
		r.path = r.path[:len(r.path)-1]
	}
	r.punctuate('}')
}

func (r *restorer) strayMask(detail string, from origin) {
	if from.inDoubt {
		detail = maskInUnknownElement
	}
	r.fault(detail)
}

func (r *restorer) fault(detail string) {
	if r.faults.Full() {
		return
	}
	r.faults.Add(rawjson.Pointer(r.at, r.path...), "%s", detail)
}

// holdsMask also knows the mask as a person might retype it: in another case, or with spaces.
func holdsMask(text string) bool {
	return strings.Contains(text, "[") && strings.Contains(strings.Join(strings.Fields(strings.ToLower(text)), ""), Mask)
}
