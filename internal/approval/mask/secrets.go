// Package mask hides chosen parts of a call's arguments from the people who review it, along with their
// copies in other text, and puts them back into an edit that was made from the masked form. Text that would
// cost too much to search is masked whole, and an edit whose masks cannot be told apart is refused.
package mask

import (
	"sync"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Mask stands where a secret was.
const Mask = "[redacted]"

const (
	// longSecret is the size in bytes from which a match is taken for a copy, not a coincidence.
	longSecret = 4
	// longInNumber is the same for part of a number, where ten digits make coincidence likelier.
	longInNumber = 8
)

// Secrets is the set of values that pointers picked out. The zero value is ready to use; after
// the last Add it is safe for concurrent use.
type Secrets struct {
	found bool
	long  []string
	short words
	// numbers has, in canonical form, those that a search for their plain spelling might miss.
	numbers map[string]struct{}
	// dictionary finds the long secrets. It is built on first use, so that many Adds cost one build.
	dictionary func() *dictionary
}

// Add takes as secrets the strings and numbers at or under RFC 6901 pointers into args. A segment
// "*" means every member or element. A pointer that finds nothing is ignored.
func (s *Secrets) Add(args rawjson.Value, pointers []string) {
	if s.numbers == nil {
		s.numbers = map[string]struct{}{}
	}
	s.addPointedAt(args, parsePointers(pointers))
	s.dictionary = sync.OnceValue(func() *dictionary { return newDictionary(s.long) })
}

// Any reports whether any pointer found a value.
func (s *Secrets) Any() bool { return s.found }

func (s *Secrets) addPointedAt(v rawjson.Value, ahead paths) {
	switch {
	case len(v) == 0 || len(ahead) == 0:
	case ahead.arrived():
		s.found = true
		s.addAll(v)
	default:
		for key, member := range v.Members() {
			s.addPointedAt(member, ahead.intoMember(key))
		}
		for index, element := range v.Elements() {
			s.addPointedAt(element, ahead.intoElement(index))
		}
	}
}

func (s *Secrets) addAll(v rawjson.Value) {
	switch v.Kind() {
	case rawjson.String:
		text := string(v.Text())
		s.addText(text)
		if number := digitsAsNumber(text); len(number) >= longSecret {
			s.addNumber(number)
		}
	case rawjson.Number:
		s.addNumber(v)
	case rawjson.Object:
		for _, member := range v.Members() {
			s.addAll(member)
		}
	case rawjson.Array:
		for _, element := range v.Elements() {
			s.addAll(element)
		}
	}
}

func (s *Secrets) addText(text string) {
	if len(text) >= longSecret {
		s.long = append(s.long, text)
	} else if text != "" {
		s.short.add(text)
	}
}

func (s *Secrets) addNumber(number rawjson.Value) {
	for _, spelling := range spellings(number) {
		s.addText(spelling)
		if len(spelling) >= longSecret && !isPlain(spelling) {
			s.numbers[string(rawjson.Value(spelling).Canonical())] = struct{}{}
		}
	}
}

// nothingToCopy is true also where pointers found only booleans, nulls and empty values.
func (s *Secrets) nothingToCopy() bool { return len(s.long) == 0 && len(s.short.set) == 0 }
