package admin

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/incident"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/label"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/transport/web/site"
)

const rejectionsShown = 20

type rejectionPage struct {
	incident.Report
	DryRun              bool
	Rejected, Cancelled int
	Listed              []incident.Closed
	// Carried is the form that repeats the call.
	Carried url.Values
}

func (h handlers) renderRejection(v *site.Request, form formState) error {
	if err := v.Caller.Require(auth.Decide); err != nil {
		return err
	}
	return renderForm(v, "admin-reject", "Reject in bulk", form, form)
}

func (h handlers) tryRejection(v *site.Request) error {
	if v.Posted("step") == "back" {
		return h.renderRejection(v, formState{Values: v.HTTP.PostForm})
	}
	return h.runRejection(v, time.Now(), true)
}

// rejectInBulk leaves alone what was asked after the dry run, which nobody has seen.
func (h handlers) rejectInBulk(v *site.Request) error {
	tried, err := time.Parse(time.RFC3339Nano, v.Posted("tried"))
	if err != nil || tried.IsZero() {
		return showAgain(v, h.renderRejection, problem.New(problem.InvalidParameter, "nothing was rejected; see what matches first"))
	}
	return h.runRejection(v, tried, false)
}

func (h handlers) runRejection(v *site.Request, before time.Time, dryRun bool) error {
	rejection, err := readRejectionForm(v)
	if err != nil {
		return showAgain(v, h.renderRejection, err)
	}
	// The time is a filter too, and so takes the place of Everything.
	rejection.Filter.CreatedBefore, rejection.Everything, rejection.DryRun = before, false, dryRun
	report, err := h.Service.Incidents.Reject(v.Ctx, v.Caller, rejection)
	if err != nil {
		return showAgain(v, h.renderRejection, err)
	}
	page := rejectionPage{
		Report: report, DryRun: dryRun, Listed: report.Items[:min(len(report.Items), rejectionsShown)],
		Carried: url.Values{"tried": {before.UTC().Format(time.RFC3339Nano)}},
	}
	for _, name := range []string{"agent", "tool", "thread", "label", "everything", "message"} {
		page.Carried.Set(name, v.Typed(name))
	}
	for _, closed := range report.Items {
		if closed.Cancelled {
			page.Cancelled++
		} else {
			page.Rejected++
		}
	}
	return renderForm(v, "admin-reject-report", "Reject in bulk", formState{}, page)
}

func readRejectionForm(v *site.Request) (incident.Rejection, error) {
	rejection := incident.Rejection{
		Filter:     approval.Filter{Agent: v.Typed("agent"), Tool: v.Typed("tool"), ThreadID: v.Typed("thread")},
		Everything: v.Posted("everything") != "", Message: rawjson.Text(strings.ToValidUTF8(v.Typed("message"), "\uFFFD")),
	}
	if typed := v.Typed("label"); typed != "" {
		if !strings.ContainsAny(typed, "=:") {
			return rejection, problem.At("/label", "must be written key=value")
		}
		rejection.Filter.Labels = []string{label.ParseTyped(typed).String()}
	}
	return rejection, cmp.Or(checkNames(v, "agent", "tool", "thread", "label"), scopeInWords(rejection.Validate()))
}
