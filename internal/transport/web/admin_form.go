package web

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
)

// adminForm is what was typed and why it was refused. The zero one is a form not yet sent.
type adminForm struct {
	url.Values
	refusal *problem.Error
	// theirs holds what somebody else has meanwhile stored in the fields that were edited.
	theirs map[string]string
}

// adminRenderer writes a page that has a form.
type adminRenderer func(*pageRequest, adminForm) error

func showAdmin(render adminRenderer) handler {
	return func(v *pageRequest) error { return render(v, adminForm{}) }
}

// showAgain shows a refused form with what was typed. A fault of ours gets the error page.
func (v *pageRequest) showAgain(render adminRenderer, err error) error {
	refusal := refusalOf(err)
	if refusal == nil || refusal.Code == problem.Internal {
		return err
	}
	return render(v, adminForm{Values: v.request.PostForm, refusal: refusal})
}

func refusalOf(err error) *problem.Error {
	refusal, _ := errors.AsType[*problem.Error](err)
	return refusal
}

func (v *pageRequest) renderAdmin(page, title string, form adminForm, data any) error {
	status, said := http.StatusOK, adminDoneNotice(v)
	if form.refusal != nil {
		status, said = form.refusal.Code.Status(), notice{Tone: "bad", Text: sentence(form.refusal.Detail)}
		if len(form.refusal.Fields) > 0 {
			said.Text = "Nothing was done. Mend what is marked below."
		}
	}
	return v.render(status, page, frame{Title: title, Section: "admin", Notice: said}, data)
}

// adminField is one input of a form.
type adminField struct {
	Name, Label, Hint, Value, Fault string
	// Overtaken means that somebody else has changed it, to Theirs.
	Overtaken bool
	Theirs    string
}

// Field finds its faults by name, so inputs are named as the API's members are.
func (f adminForm) Field(name, label, hint string) adminField {
	field := adminField{Name: name, Label: label, Hint: hint, Value: f.Get(name)}
	field.Theirs, field.Overtaken = f.theirs[name]
	if f.refusal != nil {
		for _, fault := range f.refusal.Fields {
			if strings.HasPrefix(fault.Pointer+"/", "/"+name+"/") {
				field.Fault = cmp.Or(field.Fault, sentence(fault.Detail))
			}
		}
	}
	return field
}

// typed returns a field of one line.
func (v *pageRequest) typed(name string) string { return strings.TrimSpace(v.posted(name)) }

// typedLines returns a field that has one entry on each line.
func (v *pageRequest) typedLines(name string) (lines []string) {
	for line := range strings.Lines(v.posted(name)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// checkNames does for optional names what reading a body does in the API.
func (v *pageRequest) checkNames(fields ...string) error {
	var faults problem.Faults
	for _, field := range fields {
		if err := ids.CheckName(v.typed(field)); err != nil && v.typed(field) != "" {
			faults.Add("/"+field, "%v", err)
		}
	}
	return faults.Err()
}
