package web

import (
	"context"
	"encoding/json"
	"fmt"
	"html/template"
	"net/http"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/paging"
)

const maxThreadShown = 10

type reviewPage struct {
	row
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
	Timeline             []step
	Thread               []row
	// Unsent is what the person had typed for a version that is gone.
	Unsent []typed

	excerpts *excerpts
}

// Show shows one of the approval's contents, as far as it fits.
func (p *reviewPage) Show(name string) template.HTML { return p.excerpts.show(name) }

func (in *Inbox) showReview(v *pageRequest) error {
	page, err := in.readReview(v)
	if err != nil {
		return err
	}
	return in.renderReview(v, http.StatusOK, page, in.doneNotice(v))
}

func (in *Inbox) read(v *pageRequest, id string) (*approval.View, error) {
	a, err := in.Service.Approvals.Get(v.ctx, v.Caller, id)
	return a, err
}

func (in *Inbox) readReview(v *pageRequest) (*reviewPage, error) {
	filter, err := readListFilter(v)
	if err != nil {
		return nil, err
	}
	a, err := in.read(v, v.request.PathValue("id"))
	if err != nil {
		return nil, err
	}
	shown := excerptsOf(a)
	page := &reviewPage{
		row: rowsOf([]approval.View{*a}, filter)[0], Filter: filter, Cards: cardsOf(a, v.Caller, shown), Happened: whatHappened(a),
		MayCancel: a.Status == approval.Pending && v.may(auth.Cancel), MayRevoke: a.Claimable() && v.may(auth.Revoke),
		Progress: progressOf(a), Escalation: a.NextEscalation(), Cut: shown.cutsAny(""), excerpts: shown,
	}
	page.Open = slices.ContainsFunc(page.Cards, func(c *card) bool { return c.Choices != nil })
	page.Hidden, err = hasHidden(a)
	return page, err
}

// renderReview adds what surrounds the approval. A timeline that cannot be read just now must not stop a decision.
func (in *Inbox) renderReview(v *pageRequest, status int, page *reviewPage, n notice) error {
	briefly, cancel := context.WithTimeout(v.ctx, time.Second)
	defer cancel()
	if events, _, err := in.Service.Events.TimelineOf(briefly, v.Caller, page.View, 0, maxSteps); err == nil {
		page.Timeline = stepsOf(events, page.View)
	}
	if page.ThreadID != "" && !page.Cut { // A long request only links to its thread, which may hold more like it.
		thread, err := in.Service.Approvals.List(v.ctx, v.Caller,
			approval.Filter{ThreadID: page.ThreadID, Agent: page.Agent, NewestFirst: true}, paging.Request{Limit: maxThreadShown + 1})
		if err != nil {
			return err
		}
		page.Thread = rowsOf(slices.DeleteFunc(thread.Items, func(a approval.View) bool { return a.ID == page.ID }), page.Filter)
	}
	return v.render(status, "review", frame{Title: page.Title, Section: sectionOf(page.View), Notice: n}, page)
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
func (in *Inbox) showNews(v *pageRequest) error {
	a, err := in.read(v, v.request.PathValue("id"))
	if err != nil {
		return err
	}
	v.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(v).Encode(map[string]any{ // A visitor who has left needs no error.
		"progress": progressOf(a), "version": a.Version, "pending": a.Status == approval.Pending, "text": plainLine(whatHappened(a)),
	})
	return nil
}
