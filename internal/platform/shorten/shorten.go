// Package shorten cuts text to a size. It never cuts inside a character, and changes nothing that it
// keeps, not even bytes that are not UTF-8.
package shorten

import "unicode/utf8"

// Text returns text whole if it has at most size bytes, and else its head followed by "…".
func Text[S ~string](text S, size int) S {
	if len(text) <= size {
		return text
	}
	return Head(text, size) + "…"
}

// Head returns at most the first size bytes.
func Head[S ~string](text S, size int) S {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}

// Tail returns at most the last size bytes.
func Tail[S ~string](text S, size int) S {
	start := max(len(text)-size, 0)
	for start > 0 && start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return text[start:]
}
