package shell

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

// braces returns the words that brace expansion makes of one. It fails past the limits, and on the
// sequences that shells count differently. The library's own expansion can be neither bounded by size
// nor charged for.
func (r *reader) braces(parts []syntax.WordPart) ([][]syntax.WordPart, bool) {
	if !r.enter() {
		return nil, false
	}
	defer r.leave()

	words := [][]syntax.WordPart{nil}
	for _, part := range parts {
		endings := [][]syntax.WordPart{{part}}
		if brace, ok := part.(*syntax.BraceExp); ok {
			if endings, ok = r.alternatives(brace); !ok {
				return nil, false
			}
			if !r.take(&r.left.braceWords, len(words)*(len(endings)-1)) {
				return nil, false
			}
		}
		var longer [][]syntax.WordPart
		for _, word := range words {
			for _, ending := range endings {
				joined := r.join(word, ending)
				if !r.spendBytes(weight(joined)) {
					return nil, false
				}
				longer = append(longer, joined)
			}
		}
		words = longer
	}
	return words, true
}

func (r *reader) alternatives(brace *syntax.BraceExp) ([][]syntax.WordPart, bool) {
	if brace.Sequence {
		return r.sequence(brace)
	}
	var all [][]syntax.WordPart
	for _, element := range brace.Elems {
		words, ok := r.braces(element.Parts)
		if !ok {
			return nil, false
		}
		all = append(all, words...)
	}
	return all, true
}

// sequence expands {1..9} and {a..z}.
func (r *reader) sequence(brace *syntax.BraceExp) ([][]syntax.WordPart, bool) {
	from, to := brace.Elems[0].Lit(), brace.Elems[1].Lit()
	first, _ := strconv.ParseInt(from, 10, 32)
	last, _ := strconv.ParseInt(to, 10, 32)
	format := func(n int64) string { return strconv.FormatInt(n, 10) }
	if len(from) == 1 && len(to) == 1 && !isDigits(from) {
		first, last = int64(from[0]), int64(to[0])
		format = func(n int64) string { return string(rune(n)) }
		if (first < 'a') != (last < 'a') {
			// Between Z and a lie a backslash and a backquote, which bash goes on to interpret.
			r.doubt(errDialect)
			return nil, false
		}
	}
	if len(brace.Elems) > 2 || format(first) != from || format(last) != to {
		if !isDigits(from) {
			r.doubt(errDialect)
		}
		return nil, false
	}
	low, high := min(first, last), max(first, last)
	if high-low > int64(r.left.braceWords) {
		r.doubt(errTooComplex)
		return nil, false
	}
	var words [][]syntax.WordPart
	for n := low; n <= high; n++ {
		words = append(words, []syntax.WordPart{&syntax.Lit{Value: format(n)}})
	}
	if first > last {
		slices.Reverse(words)
	}
	return words, true
}

// join puts two runs of parts together, as bash does with their text before it expands anything else.
func (r *reader) join(left, right []syntax.WordPart) []syntax.WordPart {
	joined := slices.Clone(left)
	for _, part := range right {
		text, isText := part.(*syntax.Lit)
		if isText && text.Value == "" {
			continue
		}
		if len(joined) > 0 {
			switch before := joined[len(joined)-1].(type) {
			case *syntax.Lit:
				if before.Value[len(before.Value)-1] == '$' {
					r.doubt(errDialect) // {$,}x is the variable x
				}
				if isText {
					joined[len(joined)-1] = &syntax.Lit{Value: before.Value + text.Value}
					continue
				}
			}
		}
		joined = append(joined, part)
	}
	return joined
}

// weight is roughly the bytes that parts stand for.
func weight(parts []syntax.WordPart) int {
	size := 0
	for _, part := range parts {
		if text, ok := part.(*syntax.Lit); ok {
			size += len(text.Value)
		} else {
			size += int(part.End().Offset() - part.Pos().Offset())
		}
	}
	return size
}

func hasBraces(word *syntax.Word) bool {
	split := *word
	return syntax.SplitBraces(&split)
}
