package review

import (
	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/transport/web/site"
	"github.com/approvald/approvald/internal/transport/wording"
)

// goOn leads to the next approval that is waiting for this person, or else to the queue.
func (h handlers) goOn(req *site.Request, filter listFilter, done string) error {
	// The decision is made, so failing to find the next must not look as if it were not.
	if next, _ := h.Service.Approvals.NextFor(req.Ctx, req.Caller, filter.forService()); next != "" {
		return req.Redirect(pathOf(next), filter.with("done", done))
	}
	return req.Redirect("/", filter.with("done", done))
}

// lastDone says what became of the last approval, and what the person granted with it. The address holds
// only its id, so a link cannot put words on the page.
func (h handlers) lastDone(req *site.Request) (site.Notice, *grantList) {
	if req.Query("done") == "" {
		return site.Notice{}, nil
	}
	a, err := h.read(req, req.Query("done"))
	if err != nil {
		return site.Notice{}, nil
	}
	text := wording.Title(a) + ": " + wording.WhatHappened(a)
	if a.Status == approval.Pending && len(a.Votes) > 0 {
		text = wording.WhatHappened(a) + " It still needs somebody else."
	}
	var own []string
	for _, given := range a.GrantsGiven {
		if given.By == req.Caller.Name {
			own = append(own, given.ID)
		}
	}
	granted, _ := h.listGrants(req, "What you granted with "+wording.Title(a), own) // The approval's own page has them too.
	return site.Notice{Tone: "good", Text: text, Link: pathOf(a.ID), LinkText: "View"}, granted
}
