package rest

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

// ListApprovals returns one page.
func (a *API) ListApprovals(w http.ResponseWriter, r *http.Request, params oapi.ListApprovalsParams) {
	filter, filterErr := parseFilter(params)
	request, pageErr := ParsePage(params.Limit, params.Cursor, ids.Approval)
	if err := cmp.Or(filterErr, pageErr); err != nil {
		Fail(w, r, err)
		return
	}
	page, err := a.service.Approvals.List(r.Context(), callerOf(r), filter, request)
	views, viewErr := viewApprovals(page.Items)
	reply(w, r, http.StatusOK, oapi.ApprovalPage{Items: views, NextCursor: page.Next.String()}, cmp.Or(err, viewErr))
}

// GetThread returns one page of a thread's approvals, and which are open.
func (a *API) GetThread(w http.ResponseWriter, r *http.Request, threadID string, params oapi.GetThreadParams) {
	request, err := ParsePage(params.Limit, params.Cursor, ids.Approval)
	if err != nil {
		Fail(w, r, err)
		return
	}
	thread, err := a.service.Approvals.Thread(r.Context(), callerOf(r), params.Agent, threadID, request)
	views, viewErr := viewApprovals(thread.Items)
	reply(w, r, http.StatusOK, oapi.Thread{
		ThreadID: threadID, Approvals: views, Open: append([]string{}, thread.Open...), NextCursor: thread.Next.String(),
	}, cmp.Or(err, viewErr))
}

func viewApprovals(approvals []approval.View) (views []oapi.Approval, err error) {
	views = make([]oapi.Approval, len(approvals))
	for i := 0; i < len(views) && err == nil; i++ {
		views[i], err = ViewApproval(&approvals[i])
	}
	return views, err
}

func parseFilter(params oapi.ListApprovalsParams) (approval.Filter, error) {
	filter := approval.Filter{ThreadID: params.ThreadID, Agent: params.Agent, Tool: params.Tool, Labels: params.Label}
	for text := range strings.SplitSeq(strings.Join(params.Status, ","), ",") {
		status, err := parseWord("status", text, approval.Statuses())
		if err != nil {
			return filter, err
		}
		if status != "" {
			filter.Statuses = append(filter.Statuses, status)
		}
	}
	for _, label := range params.Label {
		if !strings.Contains(label, ":") {
			return filter, problem.New(problem.InvalidParameter, "the label %s must be written key:value", problem.Quote(label))
		}
	}
	after, afterErr := parseTime("created_after", params.CreatedAfter)
	before, beforeErr := parseTime("created_before", params.CreatedBefore)
	order, orderErr := parseWord("order", params.Order, []string{"asc", "desc"})
	filter.CreatedAfter = after
	filter.CreatedBefore = before
	filter.NewestFirst = order == "desc"
	execution, executionErr := parseWord("execution", params.Execution, approval.Executions())
	flagged, flaggedErr := parseWord("value of flagged", params.Flagged, []string{"true"})
	filter.Execution = execution
	filter.OnlyFlagged = flagged != ""
	return filter, cmp.Or(afterErr, beforeErr, orderErr, executionErr, flaggedErr)
}
