package rest

import (
	"net/http"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/incident"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

// Freeze stops an agent, a tool or the workspace.
func (a *API) Freeze(w http.ResponseWriter, r *http.Request) {
	wanted, err := readBody(w, r, auth.Manage, func(field jsonbody.Field) incident.Freeze {
		body := field.Object("agent", "tool", "everything", "reason")
		return incident.Freeze{
			Agent: body.Get("agent").Name(), Tool: body.Get("tool").Name(),
			Everything: body.Get("everything").Bool(), Reason: body.Get("reason").NameOrEmpty(),
		}
	})
	if err != nil {
		Fail(w, r, err)
		return
	}
	freeze, placed, err := a.service.Incidents.Freeze(r.Context(), callerOf(r), wanted)
	status := http.StatusOK
	if placed {
		status = http.StatusCreated
	}
	reply(w, r, status, viewFreeze(freeze), err)
}

// ListFreezes lists those in force.
func (a *API) ListFreezes(w http.ResponseWriter, r *http.Request) {
	freezes, err := a.service.Incidents.Freezes(r.Context(), callerOf(r))
	reply(w, r, http.StatusOK, oapi.FreezeList{Items: convertAll(freezes, viewFreeze)}, err)
}

// Thaw ends a freeze.
func (a *API) Thaw(w http.ResponseWriter, r *http.Request, id string) {
	replyEmpty(w, r, a.service.Incidents.Thaw(r.Context(), callerOf(r), id))
}

// RejectApprovals rejects by filter, or says what that would do.
func (a *API) RejectApprovals(w http.ResponseWriter, r *http.Request) {
	rejection, err := readBody(w, r, auth.Decide, readRejection)
	if err != nil {
		Fail(w, r, err)
		return
	}
	report, err := a.service.Incidents.Reject(r.Context(), callerOf(r), rejection)
	view := oapi.RejectionReport{DryRun: rejection.DryRun, Matched: report.Matched, HasMore: report.HasMore}
	view.Items = convertAll(report.Items, func(closed incident.Closed) oapi.RejectionItem {
		item := oapi.RejectionItem{ID: closed.ID, Agent: closed.Agent, Tools: closed.Tools, Result: approval.Reject.Past()}
		if closed.Cancelled {
			item.Result = string(approval.Cancelled)
			view.Cancelled++
		}
		return item
	})
	view.Rejected = len(view.Items) - view.Cancelled
	reply(w, r, http.StatusOK, view, err)
}

func readRejection(field jsonbody.Field) incident.Rejection {
	body := field.Object("agent", "tool", "thread_id", "labels", "created_after", "created_before", "everything", "message", "dry_run")
	return incident.Rejection{
		Everything: body.Get("everything").Bool(), Message: body.Get("message").Text(), DryRun: body.Get("dry_run").Bool(),
		Filter: approval.Filter{
			Agent: body.Get("agent").Name(), Tool: body.Get("tool").Name(), ThreadID: body.Get("thread_id").Name(),
			Labels:       convertAll(body.Get("labels").List(approval.MaxLabels), readLabel),
			CreatedAfter: readTime(body.Get("created_after")), CreatedBefore: readTime(body.Get("created_before")),
		},
	}
}

func readLabel(field jsonbody.Field) string {
	label := string(field.Required().Text())
	if !field.Failed() && (!strings.Contains(label, ":") || !utf8.ValidString(label) || strings.ContainsFunc(label, unicode.IsControl)) {
		field.Fail("must be written key:value, with no control characters")
	}
	return label
}

// readTime refuses an empty string, which would widen the filter.
func readTime(field jsonbody.Field) time.Time {
	parsed, err := parseTime("", string(field.Text()))
	if err != nil || field.Present() && !field.Failed() && parsed.IsZero() {
		field.Fail("must be an RFC 3339 time with its zone, such as 2030-01-31T09:00:00Z")
	}
	return parsed
}

func viewFreeze(f incident.Freeze) oapi.Freeze {
	return oapi.Freeze{
		ID: f.ID, Agent: f.Agent, Tool: f.Tool, Everything: f.Everything, Reason: f.FullReason(), Pending: f.Pending,
		CreatedBy: f.CreatedBy, CreatedAt: f.CreatedAt.UTC(),
	}
}
