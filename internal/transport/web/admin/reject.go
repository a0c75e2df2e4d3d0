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

func (h handlers) renderRejection(req *site.Request, form formState) error {
	if err := req.Caller.Require(auth.Decide); err != nil {
		return err
	}
	return renderForm(req, "admin-reject", "Reject in bulk", form, form)
}

func (h handlers) tryRejection(req *site.Request) error {
	if req.Posted("step") == "back" {
		return h.renderRejection(req, formState{Values: req.HTTP.PostForm})
	}
	return h.runRejection(req, time.Now(), true)
}

// rejectInBulk leaves alone what was asked after the dry run, which nobody has seen.
func (h handlers) rejectInBulk(req *site.Request) error {
	tried, err := time.Parse(time.RFC3339Nano, req.Posted("tried"))
	if err != nil || tried.IsZero() {
		return showAgain(req, h.renderRejection, problem.New(problem.InvalidParameter, "nothing was rejected; see what matches first"))
	}
	return h.runRejection(req, tried, false)
}

func (h handlers) runRejection(req *site.Request, before time.Time, dryRun bool) error {
	rejection, err := readRejectionForm(req)
	if err != nil {
		return showAgain(req, h.renderRejection, err)
	}
	// The time is a filter too, and so takes the place of Everything.
	rejection.Filter.CreatedBefore = before
	rejection.Everything = false
	rejection.DryRun = dryRun
	report, err := h.Service.Incidents.Reject(req.Ctx, req.Caller, rejection)
	if err != nil {
		return showAgain(req, h.renderRejection, err)
	}
	page := rejectionPage{
		Report: report, DryRun: dryRun, Listed: report.Items[:min(len(report.Items), rejectionsShown)],
		Carried: url.Values{"tried": {before.UTC().Format(time.RFC3339Nano)}},
	}
	for _, name := range []string{"agent", "tool", "thread", "label", "everything", "message"} {
		page.Carried.Set(name, req.Typed(name))
	}
	for _, closed := range report.Items {
		if closed.Cancelled {
			page.Cancelled++
		} else {
			page.Rejected++
		}
	}
	return renderForm(req, "admin-reject-report", "Reject in bulk", formState{}, page)
}

func readRejectionForm(req *site.Request) (incident.Rejection, error) {
	rejection := incident.Rejection{
		Filter:     approval.Filter{Agent: req.Typed("agent"), Tool: req.Typed("tool"), ThreadID: req.Typed("thread")},
		Everything: req.Posted("everything") != "", Message: rawjson.Text(strings.ToValidUTF8(req.Typed("message"), "\uFFFD")),
	}
	if typed := req.Typed("label"); typed != "" {
		if !strings.ContainsAny(typed, "=:") {
			return rejection, problem.At("/label", "must be written key=value")
		}
		rejection.Filter.Labels = []string{label.ParseTyped(typed).String()}
	}
	return rejection, cmp.Or(checkNames(req, "agent", "tool", "thread", "label"), scopeInWords(rejection.Validate()))
}
