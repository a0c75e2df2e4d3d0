package form

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// newLongField stands for a value that is too long for the form to hold. The person opens the parts
// of its JSON that they want to change, or writes a new value for all of it. The form comes back with
// only the parts that were opened, and every other keeps its exact bytes.
func newLongField(name, label string, value rawjson.Value) *Field {
	return &Field{Name: name + "-all", Label: label, Kind: Long, Parts: display.Split(value, display.PartBytes)}
}

// OpenName is the name of the input that asks for a part, by its number from 1.
func (f *Field) OpenName() string { return f.Name + "-open" }

// fillParts keeps open the parts that were changed, and opens the one that is asked for.
func (f *Field) fillParts(posted url.Values) {
	for at, part := range f.Parts {
		number := strconv.Itoa(at + 1)
		name := f.Name + "-" + number
		asked := posted.Get(f.OpenName()) == number
		if !asked && !posted.Has(name) {
			continue
		}
		var source strings.Builder
		_ = part.WriteSource(&source) // A Builder never fails.
		open := &Field{
			Name: name, Label: fmt.Sprintf("Part %d of %d", at+1, len(f.Parts)), Kind: JSON,
			Text: source.String(), initial: source.String(), Focus: asked, position: at,
		}
		open.fill(posted)
		if asked || open.Changed() {
			f.Open = append(f.Open, open)
		}
	}
}

func (f *Field) changedParts() (changed []*Field) {
	for _, open := range f.Open {
		if open.Changed() {
			changed = append(changed, open)
		}
	}
	return changed
}

func (f *Field) readParts() (rawjson.Value, bool) {
	if f.Text != "" {
		return f.fail("You changed both a part and all of it. Undo one of the two.")
	}
	var joined []byte
	changed := f.changedParts()
	for at, part := range f.Parts {
		if len(changed) > 0 && changed[0].position == at {
			joined = append(joined, display.UndoEscapes(changed[0].Text, part.Source())...)
			changed = changed[1:]
		} else {
			joined = append(joined, part.Source()...)
		}
	}
	value, err := rawjson.Parse(joined)
	if err != nil {
		cause := cmp.Or(errors.Unwrap(err), err) // Its line and column count from a start that the person does not see.
		return f.fail("Joined to the rest, this is not JSON: " + cause.Error() + ".")
	}
	return value, true
}
