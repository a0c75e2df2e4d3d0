package shell

import (
	"slices"
	"strings"
)

const (
	maxBytes = 256 << 10
	// maxWork bounds the statements, words and expansions of a script, with those of the text it hands to shells.
	maxWork = 10_000
	// maxDepth bounds the nesting of statements, expansions and launchers together.
	maxDepth = 64
	// maxBraceWords bounds the words that brace expansion makes in one script.
	maxBraceWords = 1024
	// parseOverhead is what starting a parser counts for, in bytes.
	parseOverhead = 128
)

// Cost is what Parse costs on text, in steps of the CEL meter. It is cheap to work out, so that it can be
// paid first, and Parse does no more work than was paid for.
func Cost(text string) uint64 { return uint64(costOf(text)) }

// WordsCost is what FromWords costs on words.
func WordsCost(words []string) uint64 { return uint64(costOf(words...)) }

// MatchCost is what Only or Runs costs on the script.
func (s *Script) MatchCost(prefixes Prefixes) uint64 {
	words := 0
	for _, step := range s.Steps {
		words += 1 + len(step.Words) + len(step.code.text)/16
		for _, word := range step.Words {
			words += len(word.Text) / 256
		}
	}
	return uint64(1 + words*(1+prefixes.words)/4)
}

// costOf charges most for the first bytes. maxWork leaves room for little in a long command but
// here-documents and quoted text, which are cheap to read. Braces can make much out of little.
func costOf(texts ...string) int {
	size := min(sizeOf(texts), maxBytes)
	cost := 300 + size + 16*min(size, 8<<10)
	if size < maxBytes && slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, "{") }) {
		cost += 8000
	}
	return cost
}

func sizeOf(words []string) int {
	size := len(words)
	for _, word := range words {
		size += len(word)
	}
	return size
}

// An allowance is the work that a reader may still do. It keeps that in proportion to the text, which
// nested shells and brace expansion could otherwise multiply.
type allowance struct {
	work       int
	bytes      int // to be parsed again or copied
	braceWords int
}

func allowanceFor(texts ...string) allowance {
	cost := costOf(texts...)
	return allowance{work: min(maxWork, cost/4), bytes: cost + 2*sizeOf(texts), braceWords: maxBraceWords}
}

func (r *reader) spend(work int) bool { return r.take(&r.left.work, work) }

func (r *reader) spendBytes(size int) bool { return r.take(&r.left.bytes, size) }

func (r *reader) take(left *int, amount int) bool {
	*left -= amount
	if *left < 0 {
		r.doubt(errTooComplex)
	}
	return *left >= 0
}

// enter goes one level deeper, if the limits allow. If they do, the caller must leave.
func (r *reader) enter() bool {
	if r.depth >= maxDepth {
		r.doubt(errTooComplex)
		return false
	}
	if !r.spend(1) {
		return false
	}
	r.depth++
	return true
}

func (r *reader) leave() { r.depth-- }
