package argschema

import (
	"hash/maphash"
	"slices"
	"strconv"
)

// A changed element is looked for this far on either side of its place among the changed ones.
const pairingReach = 16

// pair is one part of the edited arguments, with the part of the earlier ones that it came from.
type pair struct {
	before, after any
	// origin is the path of before.
	origin []string

	children map[string]*pair
	// sources has, for each element of a list, its earlier position or -1.
	sources []int
}

// at returns nil for a part that the edit added.
func (p *pair) at(path []string, b *budget) *pair {
	if p == nil || len(path) == 0 {
		return p
	}
	child, known := p.children[path[0]]
	if !known {
		child = p.child(path[0], b)
		if p.children == nil {
			p.children = map[string]*pair{}
		}
		p.children[path[0]] = child
	}
	return child.at(path[1:], b)
}

func (p *pair) child(key string, b *budget) *pair {
	switch before := p.before.(type) {
	case object:
		after, isObject := p.after.(object)
		if old, had := before[key]; had && isObject {
			return &pair{before: old, after: after[key], origin: slices.Concat(p.origin, []string{key})}
		}
	case []any:
		after, isList := p.after.([]any)
		if !isList {
			return nil
		}
		if p.sources == nil {
			p.sources = findSources(before, after, b)
		}
		position, _ := strconv.Atoi(key) // The validator wrote it.
		if source := p.sources[position]; source >= 0 {
			return &pair{before: before[source], after: after[position], origin: slices.Concat(p.origin, []string{strconv.Itoa(source)})}
		}
	}
	return nil
}

// findSources follows elements that moved. No earlier element is the source of two, so a copy is new.
func findSources(before, after []any, b *budget) []int {
	b.spend((comparisons(before) + comparisons(after)) / comparisonsPerStep)
	seed := maphash.MakeSeed()
	sources := slices.Repeat([]int{-1}, len(after))
	taken := make([]bool, len(before))
	moved := map[uint64][]int{}
	for i, element := range before {
		if i < len(after) && equal(element, after[i]) {
			sources[i] = i
			taken[i] = true
		} else {
			sum := fingerprint(seed, element)
			moved[sum] = append(moved[sum], i)
		}
	}
	var changed, gone []int
	for i, element := range after {
		if sources[i] >= 0 {
			continue
		}
		sum := fingerprint(seed, element)
		if alike := moved[sum]; len(alike) > 0 && equal(before[alike[0]], element) {
			sources[i] = alike[0]
			taken[alike[0]] = true
			moved[sum] = alike[1:]
		} else {
			changed = append(changed, i)
		}
	}
	for i := range before {
		if !taken[i] {
			gone = append(gone, i)
		}
	}
	for _, match := range likeliestFirst(before, after, gone, changed, b) {
		if sources[match.position] < 0 && !taken[match.source] {
			sources[match.position] = match.source
			taken[match.source] = true
		}
	}
	return sources
}

type candidate struct{ source, position, shared, distance int }

// likeliestFirst orders the ways to pair a changed element with one that is gone, by how much they share.
func likeliestFirst(before, after []any, gone, changed []int, b *budget) (candidates []candidate) {
	for rank, position := range changed {
		for other := max(rank-pairingReach, 0); other < min(rank+pairingReach+1, len(gone)); other++ {
			shared, compared := sharedParts(before[gone[other]], after[position])
			b.spend(compared / 64)
			candidates = append(candidates, candidate{gone[other], position, shared, max(rank-other, other-rank)})
		}
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int {
		return slices.Compare([]int{y.shared, x.distance}, []int{x.shared, y.distance})
	})
	return candidates
}

// sharedParts counts the strings, numbers and such that two values have in the same place.
func sharedParts(before, after any) (shared, compared int) {
	add := func(old, part any) {
		s, c := sharedParts(old, part)
		shared += s
		compared += c
	}
	switch before := before.(type) {
	case object:
		after, _ := after.(object)
		for key, member := range after {
			if old, had := before[key]; had {
				add(old, member)
			}
		}
	case []any:
		after, _ := after.([]any)
		for i := range min(len(before), len(after)) {
			add(before[i], after[i])
		}
	default:
		if equal(before, after) {
			shared = 1
		}
	}
	return shared, compared + 1
}
