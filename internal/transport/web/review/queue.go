package review

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/incident"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/platform/shellquote"
	"github.com/approvald/approvald/internal/transport/web/site"
)

type queuePage struct {
	Filter       listFilter
	Mine, Others []Row
	More         string
	// MoreMine means that Mine is only the first of them.
	MoreMine bool
	Decides  bool
	Freezes  []incident.Freeze
	// Failing names channels, which only somebody who Manages can mend.
	Failing []string
	Manages bool
	Change  int64
	// Unused means that no agent has ever asked anything here.
	Unused bool
	// Workspace and Address are words of the sample commands.
	Workspace, Address string
	// JustGranted came with the person's last decision.
	JustGranted *grantList
}

func (h handlers) showQueue(req *site.Request) error {
	filter, filterErr := readListFilter(req)
	request, pageErr := readPage(req)
	// This comes first, so that a change made while the page is read is not missed.
	change, changeErr := h.Service.Events.LatestChange(req.Ctx, req.Caller)
	if err := cmp.Or(filterErr, pageErr, changeErr); err != nil {
		return err
	}
	queue, err := h.Service.Approvals.Queue(req.Ctx, req.Caller, filter.forService(), request, req.Query("part") == "others")
	if err != nil {
		return err
	}
	page := queuePage{
		Filter: filter, Mine: rowsOf(queue.Mine.Items, filter), Others: rowsOf(queue.Others.Items, filter),
		Decides: req.May(auth.Decide), Change: change, Failing: h.failingChannels(req), Manages: req.May(auth.Manage),
		Workspace: shellquote.Word(req.Caller.Workspace.Name), Address: shellquote.Word(h.Origin(req) + "/v1/approvals"),
	}
	if page.MoreMine = queue.Mine.Next != nil; page.MoreMine {
		page.More = filter.Link("/", "cursor", queue.Mine.Next.String())
	} else if queue.Others.Next != nil {
		page.More = filter.Link("/", "cursor", queue.Others.Next.String(), "part", "others")
	}
	if page.Freezes, err = h.Service.Incidents.Freezes(req.Ctx, req.Caller); err != nil {
		return err
	}
	if len(page.Mine)+len(page.Others) == 0 && !filter.Narrows() {
		ever, err := h.Service.Approvals.List(req.Ctx, req.Caller, approval.Filter{}, paging.Request{Limit: 1})
		if page.Unused = len(ever.Items) == 0; err != nil {
			return err
		}
	}
	frame := site.Frame{Title: "Queue", Section: "queue"}
	frame.Notice, page.JustGranted = h.lastDone(req)
	return req.Render(http.StatusOK, "queue", frame, page)
}

// failingChannels never fails, since the queue is worth showing without the warning.
func (h handlers) failingChannels(req *site.Request) []string {
	failing, _ := h.Service.Channels.Failing(req.Ctx, req.Caller)
	return failing
}

// showLatestChange is what open pages poll, since it costs one small read.
func (h handlers) showLatestChange(req *site.Request) error {
	change, err := h.Service.Events.LatestChange(req.Ctx, req.Caller)
	if err == nil {
		req.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = fmt.Fprint(req, change) // A visitor who has left needs no error.
	}
	return err
}
