package web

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

func (in *Inbox) renderRejection(v *pageRequest, form adminForm) error {
	if err := v.Caller.Require(auth.Decide); err != nil {
		return err
	}
	return v.renderAdmin("admin-reject", "Reject in bulk", form, form)
}

func (in *Inbox) tryRejection(v *pageRequest) error {
	if v.posted("step") == "back" {
		return in.renderRejection(v, adminForm{Values: v.request.PostForm})
	}
	return in.runRejection(v, time.Now(), true)
}

// rejectInBulk leaves alone what was asked after the dry run, which nobody has seen.
func (in *Inbox) rejectInBulk(v *pageRequest) error {
	tried, err := time.Parse(time.RFC3339Nano, v.posted("tried"))
	if err != nil || tried.IsZero() {
		return v.showAgain(in.renderRejection, problem.New(problem.InvalidParameter, "nothing was rejected; see what matches first"))
	}
	return in.runRejection(v, tried, false)
}

func (in *Inbox) runRejection(v *pageRequest, before time.Time, dryRun bool) error {
	rejection, err := readRejectionForm(v)
	if err != nil {
		return v.showAgain(in.renderRejection, err)
	}
	// The time is a filter too, and so takes the place of Everything.
	rejection.Filter.CreatedBefore, rejection.Everything, rejection.DryRun = before, false, dryRun
	report, err := in.Service.Incidents.Reject(v.ctx, v.Caller, rejection)
	if err != nil {
		return v.showAgain(in.renderRejection, err)
	}
	page := rejectionPage{
		Report: report, DryRun: dryRun, Listed: report.Items[:min(len(report.Items), rejectionsShown)],
		Carried: url.Values{"tried": {before.UTC().Format(time.RFC3339Nano)}},
	}
	for _, name := range []string{"agent", "tool", "thread", "label", "everything", "message"} {
		page.Carried.Set(name, v.typed(name))
	}
	for _, closed := range report.Items {
		if closed.Cancelled {
			page.Cancelled++
		} else {
			page.Rejected++
		}
	}
	return v.renderAdmin("admin-reject-report", "Reject in bulk", adminForm{}, page)
}

func readRejectionForm(v *pageRequest) (incident.Rejection, error) {
	rejection := incident.Rejection{
		Filter:     approval.Filter{Agent: v.typed("agent"), Tool: v.typed("tool"), ThreadID: v.typed("thread")},
		Everything: v.posted("everything") != "", Message: rawjson.Text(strings.ToValidUTF8(v.typed("message"), "\uFFFD")),
	}
	if typed := v.typed("label"); typed != "" {
		if !strings.ContainsAny(typed, "=:") {
			return rejection, problem.At("/label", "must be written key=value")
		}
		rejection.Filter.Labels = []string{label.ParseTyped(typed).String()}
	}
	return rejection, cmp.Or(v.checkNames("agent", "tool", "thread", "label"), scopeInWords(rejection.Validate()))
}
