package problem

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/approvald/approvald/internal/platform/shorten"
)

// These keep a reply small, whatever the size of the request.
const (
	MaxFaults          = 20
	maxQuoteCharacters = 80
	maxPointerSize     = 2048
)

// Faults gathers what is wrong with a body, so that one reply can name all of it.
type Faults struct {
	fields []Field
}

// Add records a fault at a JSON pointer.
func (f *Faults) Add(pointer, format string, args ...any) {
	if !f.Full() {
		f.AddField(Field{Pointer: pointer, Detail: fmt.Sprintf(format, args...)})
	}
}

// AddField is Add for a fault that is already worded.
func (f *Faults) AddField(field Field) {
	if f.Full() {
		return
	}
	for len(field.Pointer) > maxPointerSize {
		field.Pointer = field.Pointer[:strings.LastIndexByte(field.Pointer, '/')]
	}
	f.fields = append(f.fields, field)
}

// Any reports whether there is a fault.
func (f *Faults) Any() bool { return len(f.fields) > 0 }

// Full reports that further faults would be dropped, so looking for them can stop.
func (f *Faults) Full() bool { return len(f.fields) >= MaxFaults }

// Err returns the faults as an InvalidBody error, or nil if there are none.
func (f *Faults) Err() error { return f.As(InvalidBody) }

// As is Err with another code.
func (f *Faults) As(code Code) error { return f.summarise(code, "the body ") }

// About is Err with other words before a fault that has no pointer.
func (f *Faults) About(subject string) error { return f.summarise(InvalidBody, subject) }

func (f *Faults) summarise(code Code, subject string) error {
	if !f.Any() {
		return nil
	}
	first := f.fields[0]
	detail := subject + first.Detail
	if first.Pointer != "" {
		detail = first.Pointer + ": " + first.Detail
	}
	if more := len(f.fields) - 1; more > 0 {
		detail += fmt.Sprintf(" (and %d more)", more)
	}
	return &Error{Code: code, Detail: detail, Fields: f.fields}
}

// Quote shows the start of a caller's text in a detail, with unprintable characters escaped.
func Quote[S ~string](text S) string {
	return strconv.Quote(string(shorten.Characters(text, maxQuoteCharacters)))
}

// Suggest ends a detail about an unknown word with the nearest known one, or else with them all.
func Suggest[S ~string](unknown S, known []S) string {
	if len(known) == 0 {
		return "none is expected here"
	}
	word := strings.ToLower(shorten.Head(string(unknown), maxQuoteCharacters))
	nearest := known[0]
	least := len(word) + maxQuoteCharacters
	for _, candidate := range known {
		if distance := levenshtein.ComputeDistance(word, string(candidate)); distance < least {
			nearest, least = candidate, distance
		}
	}
	if least <= max(len(word), len(nearest))/2 {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "use one of " + List(known)
}

// List joins words with commas.
func List[S ~string](words []S) string {
	plain := make([]string, len(words))
	for i, word := range words {
		plain[i] = string(word)
	}
	return strings.Join(plain, ", ")
}
