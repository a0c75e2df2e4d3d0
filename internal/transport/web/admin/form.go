package admin

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/transport/web/site"
	"github.com/approvald/approvald/internal/transport/wording"
)

// formState is what was typed and why it was refused. The zero one is a form not yet sent.
type formState struct {
	url.Values
	refusal *problem.Error
	// theirs holds what somebody else has meanwhile stored in the fields that were edited.
	theirs map[string]string
}

// renderer writes a page that has a form.
type renderer func(*site.Request, formState) error

func showBlank(render renderer) site.Handler {
	return func(req *site.Request) error { return render(req, formState{}) }
}

// showAgain shows a refused form with what was typed. A fault of ours gets the error page.
func showAgain(req *site.Request, render renderer, err error) error {
	refusal := refusalOf(err)
	if refusal == nil || refusal.Code == problem.Internal {
		return err
	}
	return render(req, formState{Values: req.HTTP.PostForm, refusal: refusal})
}

func refusalOf(err error) *problem.Error {
	refusal, _ := errors.AsType[*problem.Error](err)
	return refusal
}

func renderForm(req *site.Request, page, title string, form formState, data any) error {
	status := http.StatusOK
	said := doneNotice(req)
	if form.refusal != nil {
		status = form.refusal.Code.Status()
		said = site.Notice{Tone: "bad", Text: wording.Sentence(form.refusal.Detail)}
		if len(form.refusal.Fields) > 0 {
			said.Text = "Nothing was done. Mend what is marked below."
		}
	}
	return req.Render(status, page, site.Frame{Title: title, Section: "admin", Notice: said}, data)
}

// formField is one input of a form.
type formField struct {
	Name, Label, Hint, Value, Fault string
	// Overtaken means that somebody else has changed it, to Theirs.
	Overtaken bool
	Theirs    string
}

// Field finds its faults by name, so inputs are named as the API's members are.
func (f formState) Field(name, label, hint string) formField {
	field := formField{Name: name, Label: label, Hint: hint, Value: f.Get(name)}
	field.Theirs, field.Overtaken = f.theirs[name]
	if f.refusal != nil {
		for _, fault := range f.refusal.Fields {
			if strings.HasPrefix(fault.Pointer+"/", "/"+name+"/") {
				field.Fault = cmp.Or(field.Fault, wording.Sentence(fault.Detail))
			}
		}
	}
	return field
}

// checkNames does for optional names what reading a body does in the API.
func checkNames(req *site.Request, fields ...string) error {
	var faults problem.Faults
	for _, field := range fields {
		if err := ids.CheckName(req.Typed(field)); err != nil && req.Typed(field) != "" {
			faults.Add("/"+field, "%v", err)
		}
	}
	return faults.Err()
}
