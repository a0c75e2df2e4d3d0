package shorten

// Characters returns text whole if it has at most count code points, and else its head followed by "…",
// which together have that many.
func Characters[S ~string](text S, count int) S {
	seen := 0
	last := 0
	for start := range string(text) {
		if seen == count {
			return text[:last] + "…"
		}
		seen++
		last = start
	}
	return text
}
