package web

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/incident"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/platform/shellquote"
)

type queuePage struct {
	Filter       listFilter
	Mine, Others []row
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
}

func (in *Inbox) showQueue(v *pageRequest) error {
	filter, filterErr := readListFilter(v)
	request, pageErr := readPage(v)
	// This comes first, so that a change made while the page is read is not missed.
	change, changeErr := in.Service.Events.LatestChange(v.ctx, v.Caller)
	if err := cmp.Or(filterErr, pageErr, changeErr); err != nil {
		return err
	}
	queue, err := in.Service.Approvals.Queue(v.ctx, v.Caller, filter.forService(), request, v.query("part") == "others")
	if err != nil {
		return err
	}
	page := queuePage{
		Filter: filter, Mine: rowsOf(queue.Mine.Items, filter), Others: rowsOf(queue.Others.Items, filter),
		Decides: v.may(auth.Decide), Change: change, Failing: in.failingChannels(v), Manages: v.may(auth.Manage),
		Workspace: shellquote.Word(v.Caller.Workspace.Name), Address: shellquote.Word(in.origin(v) + "/v1/approvals"),
	}
	if page.MoreMine = queue.Mine.Next != nil; page.MoreMine {
		page.More = filter.Link("/", "cursor", queue.Mine.Next.String())
	} else if queue.Others.Next != nil {
		page.More = filter.Link("/", "cursor", queue.Others.Next.String(), "part", "others")
	}
	if page.Freezes, err = in.Service.Incidents.Freezes(v.ctx, v.Caller); err != nil {
		return err
	}
	if len(page.Mine)+len(page.Others) == 0 && !filter.Narrows() {
		ever, err := in.Service.Approvals.List(v.ctx, v.Caller, approval.Filter{}, paging.Request{Limit: 1})
		if page.Unused = len(ever.Items) == 0; err != nil {
			return err
		}
	}
	return v.render(http.StatusOK, "queue", frame{Title: "Queue", Section: "queue", Notice: in.doneNotice(v)}, page)
}

// failingChannels never fails, since the queue is worth showing without the warning.
func (in *Inbox) failingChannels(v *pageRequest) []string {
	failing, _ := in.Service.Channels.Failing(v.ctx, v.Caller)
	return failing
}

// showLatestChange is what open pages poll, since it costs one small read.
func (in *Inbox) showLatestChange(v *pageRequest) error {
	change, err := in.Service.Events.LatestChange(v.ctx, v.Caller)
	if err == nil {
		v.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = fmt.Fprint(v, change) // A visitor who has left needs no error.
	}
	return err
}
