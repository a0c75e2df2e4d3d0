package mask

import "github.com/approvald/approvald/internal/platform/rawjson"

// originsOf says which element each edited one was made from. Elements have no names, and a wrong
// guess would give one element another's secret, so any that is in doubt gets no origin. The function
// that it returns must be called once for each element, in order.
func (f fingerprints) originsOf(edited listing, array origin) func(index int) origin {
	before := elementOrigins{elementsOf(array.shown), elementsOf(array.current)}
	if f.stayedInPlace(edited, before) {
		return before.at
	}
	groups := f.lookAlikes(edited, before)
	return func(index int) origin {
		element := edited.at(index)
		if !mayHoldMask(element) {
			return origin{} // It stays as it was typed, since a look-alike may be spelt differently.
		}
		switch group := groups[f.of(element)]; {
		case group != nil && group.certain:
			first := group.positions[0]
			group.positions = group.positions[1:]
			return before.at(int(first))
		case !array.nothingMasked():
			return origin{inDoubt: true}
		case index < before.len():
			return before.at(index) // With no secret here, a wrong guess does no harm.
		}
		return origin{inDoubt: array.inDoubt}
	}
}

func mayHoldMask(v rawjson.Value) bool {
	return len(v) >= len(quotedMask) && holdsMask(string(v.Unescaped()))
}

// elementOrigins are the elements of an array that was shown.
type elementOrigins struct{ shown, current listing }

func (e elementOrigins) len() int { return e.shown.len() }

// at is the zero origin past the end.
func (e elementOrigins) at(index int) origin {
	if index >= e.len() {
		return origin{}
	}
	return origin{shown: e.shown.at(index), current: e.current.at(index)}
}

// stayedInPlace reports whether the edit only changed one element, or only added some at the end.
// An element that now looks like a masked one might be a copy of it, and rules that out.
func (f fingerprints) stayedInPlace(edited listing, before elementOrigins) bool {
	if before.len() == 0 || edited.len() < before.len() {
		return false
	}
	looks := map[string]bool{}
	for index := before.len(); index < edited.len(); index++ {
		looks[f.of(edited.at(index))] = true
	}
	for index := range before.len() {
		if !f.equal(edited.at(index), before.shown.at(index)) {
			if len(looks) > 0 {
				return false
			}
			looks[f.of(edited.at(index))] = true
		}
	}
	for index := range before.len() {
		if was := before.at(index); !was.nothingMasked() && looks[f.of(was.shown)] {
			return false
		}
	}
	return true
}

// group holds the elements with a mask that were shown alike.
type group struct {
	positions []int32
	hidden    rawjson.Value // the first one's current value
	sent      int
	// certain means that they all hide the same bytes, and that the edit has no more of them.
	certain bool
}

func (f fingerprints) lookAlikes(edited listing, before elementOrigins) map[string]*group {
	groups := map[string]*group{}
	for index := range before.len() {
		was := before.at(index)
		if !mayHoldMask(was.shown) {
			continue
		}
		look := f.of(was.shown)
		g := groups[look]
		if g == nil {
			g = &group{hidden: was.current, certain: true}
			groups[look] = g
		}
		g.positions = append(g.positions, int32(index)) //nolint:gosec // It is a place in a body.
		g.certain = g.certain && string(was.current) == string(g.hidden)
	}
	for index := range edited.len() {
		if g := groups[f.of(edited.at(index))]; g != nil {
			g.sent++
			g.certain = g.certain && g.sent <= len(g.positions)
		}
	}
	return groups
}
