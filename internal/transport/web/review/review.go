package review

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"html/template"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/transport/web/site"
	"github.com/approvald/approvald/internal/transport/wording"
)

const maxThreadShown = 10

type reviewPage struct {
	Row
	Filter   listFilter
	Cards    []*card
	Happened string
	Progress string
	// Escalation is nil unless one is to come.
	Escalation *approval.Escalation
	Hidden     bool
	// Cut means that some content is too long for the page.
	Cut bool
	// Open means that there is a form to send.
	Open                 bool
	MayCancel, MayRevoke bool
	Timeline             []wording.Step
	Thread               []Row
	// Unsent is what the person had typed for a version that is gone.
	Unsent []typed
	// GrantForm is nil where no grant is offered.
	GrantForm *grantForm
	// GrantsUsed approved this, Granted came with it, and JustGranted came with the person's last decision.
	GrantsUsed, Granted, JustGranted *grantList

	excerpts *excerpts
}

// Show shows one of the approval's contents, as far as it fits.
func (p *reviewPage) Show(name string) template.HTML { return p.excerpts.show(name) }

func (h handlers) showReview(req *site.Request) error {
	page, err := h.readReview(req)
	if err != nil {
		return err
	}
	var done site.Notice
	done, page.JustGranted = h.lastDone(req)
	return h.renderReview(req, http.StatusOK, page, done)
}

func (h handlers) read(req *site.Request, id string) (*approval.View, error) {
	a, err := h.Service.Approvals.Get(req.Ctx, req.Caller, id)
	return a, err
}

func (h handlers) readReview(req *site.Request) (*reviewPage, error) {
	filter, err := readListFilter(req)
	if err != nil {
		return nil, err
	}
	a, err := h.read(req, req.HTTP.PathValue("id"))
	if err != nil {
		return nil, err
	}
	shown := excerptsOf(a)
	page := &reviewPage{
		Row: rowsOf([]approval.View{*a}, filter)[0], Filter: filter, Cards: cardsOf(a, req.Caller, shown), Happened: wording.WhatHappened(a),
		MayCancel: a.Status == approval.Pending && req.May(auth.Cancel), MayRevoke: a.Claimable() && req.May(auth.Revoke),
		Progress: progressOf(a), Escalation: a.NextEscalation(), Cut: shown.cutsAny(""), excerpts: shown,
	}
	page.Open = slices.ContainsFunc(page.Cards, func(c *card) bool { return c.Choices != nil })
	page.GrantForm = newGrantForm(a, page.Cards)
	page.Hidden, err = hasHidden(a)
	return page, err
}

// renderReview adds what surrounds the approval. A timeline that cannot be read just now must not stop a decision.
func (h handlers) renderReview(req *site.Request, status int, page *reviewPage, n site.Notice) error {
	briefly, cancel := context.WithTimeout(req.Ctx, time.Second)
	defer cancel()
	if events, _, err := h.Service.Events.TimelineOf(briefly, req.Caller, page.View, 0, maxSteps); err == nil {
		page.Timeline = wording.Timeline(events, page.Tools())
	}
	if page.ThreadID != "" && !page.Cut { // A long request only links to its thread, which may hold more like it.
		thread, err := h.Service.Approvals.List(req.Ctx, req.Caller,
			approval.Filter{ThreadID: page.ThreadID, Agent: page.Agent, NewestFirst: true}, paging.Request{Limit: maxThreadShown + 1})
		if err != nil {
			return err
		}
		page.Thread = rowsOf(slices.DeleteFunc(thread.Items, func(a approval.View) bool { return a.ID == page.ID }), page.Filter)
	}
	var usedErr, givenErr error
	page.GrantsUsed, usedErr = h.listGrants(req, "What approved this", grantsThatDecided(page.View))
	page.Granted, givenErr = h.listGrants(req, "What was granted with this", grantsGivenWith(page.View))
	if err := cmp.Or(usedErr, givenErr); err != nil {
		return err
	}
	return req.Render(status, "review", site.Frame{Title: page.Title, Section: sectionOf(page.View), Notice: n}, page)
}

func sectionOf(a *approval.View) string {
	if a.Status == approval.Pending {
		return "queue"
	}
	return "history"
}

// progressOf changes whenever there is news. While an approval is pending its revision will not do,
// since reminders and escalations raise that too.
func progressOf(a *approval.View) string {
	if a.Status == approval.Pending {
		return fmt.Sprint("votes-", len(a.Votes))
	}
	return fmt.Sprint("revision-", a.Revision)
}

// showNews tells an open page what has become of its approval.
func (h handlers) showNews(req *site.Request) error {
	a, err := h.read(req, req.HTTP.PathValue("id"))
	if err != nil {
		return err
	}
	req.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(req).Encode(map[string]any{ // A visitor who has left needs no error.
		"progress": progressOf(a), "version": a.Version, "pending": a.Status == approval.Pending, "text": site.PlainLine(wording.WhatHappened(a)),
	})
	return nil
}

// maxSteps cuts nothing off. Repeated refusals are folded, so a timeline grows only with what really happened.
const maxSteps = math.MaxInt32
