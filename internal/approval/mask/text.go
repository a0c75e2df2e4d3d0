package mask

import "slices"

// maxLayers is how many times over a copy may have been escaped or percent-encoded, in any order.
// A repr of JSON inside JSON is three. Each layer can double the work.
const maxLayers = 4

// These cap the search of one text, which every read repeats. Beyond them all of it is masked.
const (
	maxCopies = 1 << 16
	// The work on escapes is counted in decoded bytes. Its cap grows with the text, so that
	// cutting a text into many gains little.
	baseWork    = 1 << 10
	workPerByte = 6
	maxWork     = 8 << 20
	workPerCopy = 16
)

// Text masks the copies of secrets in text, which may be WTF-8.
func (s *Secrets) Text(text string) string {
	return s.copiesIn(text).mask(text)
}

func (s *Secrets) copiesIn(text string) spans {
	if s.nothingToCopy() {
		return nil
	}
	search := search{secrets: s, workLeft: min(baseWork+workPerByte*len(text), maxWork)}
	copies := search.copiesUnder(reading{text, maxLayers})
	if search.gaveUp() {
		return spans{{0, len(text)}}
	}
	return copies
}

// reading is a text with some of its layers of escapes undone.
type reading struct {
	text       string
	layersLeft int
}

type search struct {
	secrets *Secrets
	// searched has room for every order of the layers, so that a search allocates nothing for it.
	searched [2 << maxLayers]reading
	count    int
	workLeft int
}

func (s *search) gaveUp() bool { return s.workLeft < 0 }

func (s *search) spend(work int) bool {
	s.workLeft -= work
	return !s.gaveUp()
}

// copiesUnder searches at every layer, and not only the innermost, since a secret may itself hold
// what looks like an escape.
func (s *search) copiesUnder(r reading) spans {
	copies := s.exactCopiesIn(r.text)
	if r.layersLeft < maxLayers {
		s.spend(workPerCopy * len(copies))
	}
	for _, layer := range []escaping{backslashes, percents} {
		if r.layersLeft == 0 || s.gaveUp() {
			break
		}
		inner := reading{layer.undo(r.text), r.layersLeft - 1}
		if len(inner.text) == len(r.text) || slices.Contains(s.searched[:s.count], inner) || !s.spend(len(inner.text)) {
			continue
		}
		s.searched[s.count] = inner
		s.count++
		if found := s.copiesUnder(inner); !s.gaveUp() {
			copies = union(copies, layer.trace(r.text, found))
		}
	}
	return copies
}

func (s *search) exactCopiesIn(text string) spans {
	var long, short spans
	if len(s.secrets.long) > 0 && len(text) >= longSecret {
		for match := range s.secrets.dictionary().matches(text) {
			long = long.with(overZeroFraction(text, match))
			if len(long) > maxCopies {
				break
			}
		}
	}
	if len(s.secrets.short.set) > 0 {
		for match := range s.secrets.short.matches(text) {
			short = short.with(overZeroFraction(text, match))
			if len(short) > maxCopies {
				break
			}
		}
	}
	if len(long)+len(short) > maxCopies {
		s.workLeft = -1
		return nil
	}
	return union(long, short)
}
