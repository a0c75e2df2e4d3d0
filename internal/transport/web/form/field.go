package form

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Kind is the control that edits a field.
type Kind string

// The kinds.
const (
	Line    Kind = "line"
	Prose   Kind = "prose"
	Number  Kind = "number"
	Choice  Kind = "choice"
	Choices Kind = "choices"
	JSON    Kind = "json"
	Long    Kind = "long"
)

// A longer line would hide its end on a phone.
const maxLineLength = 36

// Field is one input. Its Label and Help are the agent's text.
type Field struct {
	Name, Label, Help string
	Kind              Kind
	Required          bool
	// Text is what the input holds. For a choice, that is positions in Options, with spaces between.
	Text    string
	Options []rawjson.Value
	Fault   string
	// Parts are all those of a Long field, and Open has an input for some of them.
	Parts []display.Part
	Open  []*Field
	// Focus marks the part that has just been opened.
	Focus bool

	path    []string
	initial string
	// source is what a JSON field's Text was made from.
	source rawjson.Value
	// position is an open part's, in Parts.
	position int
}

func newField(name string, value, described rawjson.Value, root schema) *Field {
	field := &Field{Name: name, Help: string(described.Get("description").Text())}
	kind := value.Kind()
	text := string(value.Text())
	if value == nil {
		kind = kindOf(described)
	}
	switch options := choices(described, kind); {
	case options != nil:
		field.Kind = Choice
		field.Options = options
		field.choose(value)
	case value == nil && kind == rawjson.Array && choices(root.resolve(described.Get("items")), rawjson.String) != nil:
		field.Kind = Choices
		field.Options = choices(root.resolve(described.Get("items")), rawjson.String)
	case kind == rawjson.Number:
		field.Kind = Number
		field.Text = string(value)
	case kind != rawjson.String || strings.Contains(text, "\r") || display.StreamText(text).HasHidden():
		// A browser would drop or change what is hidden, and the person would not see it.
		field.Kind = JSON
		field.Text = display.Editable(value)
		field.source = value
	case strings.Contains(text, "\n") || utf8.RuneCountInString(text) > maxLineLength:
		field.Kind = Prose
		field.Text = text
	default:
		field.Kind = Line
		field.Text = text
	}
	field.initial = field.Text
	return field
}

func newJSONField(name, label string, value rawjson.Value, room int) *Field {
	if len(value) > room {
		return newLongField(name, label, value)
	}
	text := display.Editable(value)
	return &Field{Name: name, Label: label, Kind: JSON, Text: text, initial: text, source: value}
}

// choose selects a value, which becomes an option if the schema does not have it.
func (f *Field) choose(value rawjson.Value) {
	if value == nil {
		return
	}
	at := slices.IndexFunc(f.Options, func(option rawjson.Value) bool { return rawjson.Equal(option, value) })
	if at < 0 {
		at = len(f.Options)
		f.Options = append(f.Options, value)
	}
	f.Text = strconv.Itoa(at)
}

// Chosen reports whether an option is selected.
func (f *Field) Chosen(option int) bool {
	return slices.Contains(strings.Fields(f.Text), strconv.Itoa(option))
}

// Shown is the input's content as the person saw it.
func (f *Field) Shown() string {
	if changed := f.changedParts(); changed != nil {
		shown := f.Text
		for _, part := range changed {
			shown += "\n" + part.Label + ":\n" + part.Text
		}
		return strings.TrimPrefix(shown, "\n")
	}
	if f.Options == nil {
		return f.Text
	}
	var chosen []string
	for at, option := range f.Options {
		if f.Chosen(at) {
			chosen = append(chosen, string(option))
		}
	}
	return strings.Join(chosen, ", ")
}

// StartsEmpty reports whether the field can be left without a value.
func (f *Field) StartsEmpty() bool { return f.initial == "" }

// Changed reports whether the input no longer holds what it began with.
func (f *Field) Changed() bool { return f.Text != f.initial || f.changedParts() != nil }

func (f *Field) fill(posted url.Values) {
	if values, sent := posted[f.Name]; sent {
		f.Text = strings.ReplaceAll(strings.Join(values, " "), "\r\n", "\n") // Browsers send every line break as CRLF.
	}
	f.fillParts(posted)
}

func (f *Field) read() (value rawjson.Value, ok bool) {
	if f.changedParts() != nil {
		return f.readParts()
	}
	switch f.Kind {
	case Line, Prose:
		if !utf8.ValidString(f.Text) {
			return f.fail("This is not valid text.")
		}
		value, _ = rawjson.Text(f.Text).MarshalJSON() // It never fails.
		return value, true
	case Choice, Choices:
		return f.readChoices()
	default:
		value, err := rawjson.Parse([]byte(f.Text))
		if f.Kind == Number && (err != nil || value.Kind() != rawjson.Number) {
			return f.fail("Write a number, such as 1250 or 12.5, with no separators or units.")
		} else if err != nil {
			return f.fail("This is not JSON: " + err.Error() + ".")
		}
		return display.UndoEscapes(string(value), f.source), true
	}
}

func (f *Field) readChoices() (rawjson.Value, bool) {
	chosen := []rawjson.Value{}
	for at, option := range f.Options {
		if f.Chosen(at) {
			chosen = append(chosen, option)
		}
	}
	switch {
	case len(chosen) != len(strings.Fields(f.Text)), f.Kind == Choice && len(chosen) != 1:
		return f.fail("Choose among the options.")
	case f.Kind == Choice:
		return chosen[0], true
	}
	list, err := rawjson.Marshal(chosen)
	return list, err == nil
}

func (f *Field) fail(fault string) (rawjson.Value, bool) {
	f.Fault = fault
	return nil, false
}
