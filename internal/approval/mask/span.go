package mask

import "slices"

// span is a range of bytes, without its end.
type span struct{ start, end int }

// spans are in order, and no two overlap or touch.
type spans []span

// with adds a span, merging it with those that it reaches. It must not lie wholly before the last.
func (s spans) with(next span) spans {
	for len(s) > 0 && s[len(s)-1].end >= next.start {
		last := s[len(s)-1]
		s = s[:len(s)-1]
		next = span{min(last.start, next.start), max(last.end, next.end)}
	}
	if len(s) == cap(s) {
		s = slices.Grow(s, len(s)) // On its own, append grows a long slice by only a quarter.
	}
	return append(s, next)
}

func union(a, b spans) spans {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
	}
	both := make(spans, 0, max(len(a), len(b)))
	for len(a) > 0 || len(b) > 0 {
		if len(a) == 0 || len(b) > 0 && b[0].start < a[0].start {
			a, b = b, a
		}
		both = both.with(a[0])
		a = a[1:]
	}
	return both
}

// mask writes Mask in place of each span of text.
func (s spans) mask(text string) string {
	if len(s) == 0 {
		return text
	}
	out := make([]byte, 0, len(text)+len(s)*len(Mask))
	done := 0
	for _, hidden := range s {
		out = append(append(out, text[done:hidden.start]...), Mask...)
		done = hidden.end
	}
	return string(append(out, text[done:]...))
}
