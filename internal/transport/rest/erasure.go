package rest

import (
	"net/http"

	"github.com/approvald/approvald/internal/approval/erasure"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/label"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

// EraseApprovals erases content, or says what that would do.
func (a *API) EraseApprovals(w http.ResponseWriter, r *http.Request) {
	var dryRun bool
	selector, err := readBody(w, r, auth.Manage, func(field jsonbody.Field) erasure.Selector {
		body := field.Object("approval_ids", "thread_id", "label", "dry_run")
		dryRun = body.Get("dry_run").Bool()
		return readSelector(body)
	})
	if err != nil {
		Fail(w, r, err)
		return
	}
	report, err := a.service.Erasures.Erase(r.Context(), callerOf(r), selector, dryRun)
	reply(a.patient(w), r, http.StatusOK, ErasureReport(report), err)
}

// PlaceHold keeps content from erasure.
func (a *API) PlaceHold(w http.ResponseWriter, r *http.Request) {
	wanted, err := readBody(w, r, auth.Manage, func(field jsonbody.Field) erasure.LegalHold {
		body := field.Object("approval_ids", "thread_id", "label", "everything", "reason")
		hold := erasure.LegalHold{Selector: readSelector(body), Reason: body.Get("reason").Required().Name()}
		hold.Everything = body.Get("everything").Bool()
		return hold
	})
	if err != nil {
		Fail(w, r, err)
		return
	}
	hold, err := a.service.Erasures.PlaceHold(r.Context(), callerOf(r), wanted)
	reply(w, r, http.StatusCreated, viewHold(hold), err)
}

// ListHolds lists the holds.
func (a *API) ListHolds(w http.ResponseWriter, r *http.Request) {
	holds, err := a.service.Erasures.Holds(r.Context(), callerOf(r))
	reply(w, r, http.StatusOK, HoldList(holds), err)
}

// ReleaseHold ends a hold.
func (a *API) ReleaseHold(w http.ResponseWriter, r *http.Request, id string) {
	replyEmpty(w, r, a.service.Erasures.ReleaseHold(r.Context(), callerOf(r), id))
}

// readSelector refuses an empty field. Passing over it would select more than the caller meant.
func readSelector(body jsonbody.Object) erasure.Selector {
	for _, key := range []string{"approval_ids", "label"} {
		if field := body.Get(key); string(field.Value) == `[]` || string(field.Value) == `""` {
			field.Fail("must not be empty")
		}
	}
	return erasure.Selector{
		ApprovalIDs: convertAll(body.Get("approval_ids").List(erasure.MaxListed), func(id jsonbody.Field) string { return id.Required().Name() }),
		ThreadID:    body.Get("thread_id").Name(),
		Label:       label.Parse(string(body.Get("label").Text())),
	}
}

// ErasureReport is the API's form of a report, which commands print too.
func ErasureReport(report erasure.Report) any {
	return oapi.ErasureReport{
		DryRun: report.DryRun, Erased: report.Counts[erasure.Erased], Held: report.Counts[erasure.Held], Pending: report.Counts[erasure.Pending],
		Items: convertAll(report.Items, func(item erasure.Item) oapi.ErasureItem {
			return oapi.ErasureItem{ID: item.ID, Agent: item.Agent, Result: string(item.Result)}
		}),
	}
}

// HoldList is the API's form of a list of holds, which commands print too.
func HoldList(holds []erasure.LegalHold) any {
	return oapi.HoldList{Items: convertAll(holds, viewHold)}
}

func viewHold(hold erasure.LegalHold) oapi.Hold {
	return oapi.Hold{
		ID: hold.ID, ApprovalIds: hold.ApprovalIDs, ThreadID: hold.ThreadID, Label: hold.Label.String(), Everything: hold.Everything,
		Approvals: hold.Approvals, Reason: hold.Reason, CreatedBy: hold.CreatedBy, CreatedAt: hold.CreatedAt.UTC(),
	}
}
