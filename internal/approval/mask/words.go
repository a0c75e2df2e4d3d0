package mask

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

// words holds the secrets that are so short that they count only where they stand alone.
type words struct {
	set    map[string]struct{}
	begins [256]bool
}

func (w *words) add(word string) {
	if w.set == nil {
		w.set = map[string]struct{}{}
	}
	w.set[word] = struct{}{}
	w.begins[word[0]] = true
}

func (w *words) matches(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		for start := range len(text) {
			if !w.begins[text[start]] {
				continue
			}
			if before, _ := utf8.DecodeLastRuneInString(text[:start]); continuesWord(before) {
				continue
			}
			for end := start + 1; end <= len(text) && end-start < longSecret; end++ {
				if after, _ := utf8.DecodeRuneInString(text[end:]); continuesWord(after) {
					continue
				}
				if _, found := w.set[text[start:end]]; found && !yield(span{start, end}) {
					return
				}
			}
		}
	}
}

// continuesWord leaves out the scripts that put no space between a word and a code or number.
func continuesWord(r rune) bool {
	if r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai) {
		return false
	}
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
}
