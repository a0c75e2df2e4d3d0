package mask

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
)

// maxCompared is how many bytes a search may compare for each byte of its text. Only a long secret that
// repeats itself, in a text that repeats it too, can use that up.
const maxCompared = 256

// dictionary finds any number of long secrets. It is only their sorted list, since a trie would take
// many times their size on every read.
//
// A plus sign and a space count as the same byte, since form encoding writes one for the other.
type dictionary struct {
	sorted []string
	// begins is set at the hash of each secret's first bytes, so that most places need no search.
	begins []bool
	shift  int
}

// newDictionary takes over secrets, none of which may be shorter than longSecret.
func newDictionary(secrets []string) *dictionary {
	size := max(bits.Len(uint(2*len(secrets))), 8)
	d := &dictionary{sorted: secrets, begins: make([]bool, 1<<size), shift: 32 - size}
	for i, secret := range secrets {
		secrets[i] = strings.ReplaceAll(secret, "+", " ")
		d.begins[d.hash(secrets[i])] = true
	}
	slices.Sort(secrets)
	return d
}

func (d *dictionary) hash(text string) uint32 {
	const goldenRatio = 0x9E3779B1
	return (uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24) * goldenRatio >> d.shift
}

// matches yields the longest secret that begins at each byte, which covers any shorter one. If that
// takes too long, it yields all of the text.
func (d *dictionary) matches(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		spaced := strings.ReplaceAll(text, "+", " ")
		workLeft := maxCompared * len(text)
		for start := 0; start+longSecret <= len(text); start++ {
			if !d.begins[d.hash(spaced[start:])] {
				continue
			}
			size, compared := d.longestAtStartOf(spaced[start:])
			workLeft -= compared
			if workLeft < 0 {
				yield(span{0, len(text)})
				return
			}
			if size > 0 && !yield(span{start, start + size}) {
				return
			}
		}
	}
}

// longestAtStartOf looks at the secret that sorts just before the text. If that is no match, any
// match lies within what the two share.
func (d *dictionary) longestAtStartOf(text string) (size, compared int) {
	for among := d.sorted; len(text) >= longSecret; {
		after, exact := slices.BinarySearch(among, text)
		if exact {
			return len(text), compared + len(text)
		}
		shared := 0
		if after > 0 {
			shared = sharedStart(among[after-1], text)
		}
		// The search compared no more with any secret than with these two.
		if after < len(among) {
			compared += max(shared, sharedStart(among[after], text))
		} else {
			compared += shared
		}
		if after > 0 && shared == len(among[after-1]) {
			return shared, compared
		}
		among = among[:after]
		text = text[:shared]
	}
	return 0, compared
}

func sharedStart(a, b string) (size int) {
	const block = 32
	limit := min(len(a), len(b))
	for size+block <= limit && a[size:size+block] == b[size:size+block] {
		size += block
	}
	for size < limit && a[size] == b[size] {
		size++
	}
	return size
}
