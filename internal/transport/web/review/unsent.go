package review

import (
	"strconv"
	"strings"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/transport/web/site"
)

// typed is something that the person wrote, and that could not be sent.
type typed struct{ Label, Text string }

// unsent finds what was typed into a form that has been overtaken.
func unsent(req *site.Request, page *reviewPage) (found []typed) {
	add := func(label, text string) {
		if strings.TrimSpace(text) != "" {
			found = append(found, typed{label, text})
		}
	}
	for _, shown := range page.Cards {
		// Most forms were made from the request as it was asked. Against a later one, this only lists more.
		c := &card{Review: approval.Review{Action: shown.Action, Args: shown.Action.Args, Result: shown.Action.Result}, Prefix: shown.Prefix, room: shown.room}
		if req.Posted("version") == strconv.Itoa(page.Version) && page.Version > 1 {
			c.Args = shown.Args
			c.Result = shown.Result
		}
		c.Edit = c.newEditForm(nil)
		c.Form = c.newAnswerForm()
		c.fill(req)
		add("Reason", c.Reason)
		add("Response", c.Reply)
		for _, field := range append(c.Edit.Changed(), c.Form.Changed()...) {
			add(field.Label, field.Shown())
		}
	}
	return found
}
