package admin

import (
	"net/url"
	"strings"

	"github.com/approvald/approvald/internal/transport/web/site"
)

// A form that edits something stored carries, beside each field, the value that it showed. Only a field
// that differs from that is saved, and the write is refused if the stored value differs from it too.
const seenPrefix = "seen_"

// seenValue returns what a field held when its form was shown.
func seenValue(req *site.Request, name string) string { return req.Posted(seenPrefix + name) }

// editedValue returns a field of one line, or nil if it was left alone.
func editedValue(req *site.Request, name string) *string {
	if !isEdited(req.HTTP.PostForm, name) {
		return nil
	}
	return new(req.Typed(name))
}

func isEdited(form url.Values, name string) bool {
	return form.Has(name) && !sameText(form.Get(name), form.Get(seenPrefix+name))
}

// sameText ignores what a browser or a stray key changes.
func sameText(a, b string) bool {
	tidy := func(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }
	return tidy(a) == tidy(b)
}

// showStored puts the stored value in a field, unless the person has edited it.
func (f *formState) showStored(name, stored string) {
	if f.Values == nil {
		f.Values = url.Values{}
	}
	if !isEdited(f.Values, name) {
		f.Set(name, stored)
		f.Set(seenPrefix+name, stored)
	}
}

// compareWithStored is showStored for a field that is saved whole. If somebody else has changed an
// editedValue one, the form says to what, and from then on may replace that.
func (f *formState) compareWithStored(name, stored string) {
	f.showStored(name, stored)
	if !sameText(stored, f.Get(seenPrefix+name)) && !sameText(stored, f.Get(name)) {
		if f.theirs == nil {
			f.theirs = map[string]string{}
		}
		f.theirs[name] = stored
	}
	f.Set(seenPrefix+name, stored)
}

// Seen returns the hidden fields that say what the form shows.
func (f formState) Seen() map[string]string {
	seen := map[string]string{}
	for name := range f.Values {
		if strings.HasPrefix(name, seenPrefix) {
			seen[name] = f.Get(name)
		}
	}
	return seen
}
