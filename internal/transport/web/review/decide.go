package review

import (
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/web/site"
	"github.com/approvald/approvald/internal/transport/wording"
)

// confirmPage shows an edit as a diff before it is sent. Posted is the form, to be sent again.
type confirmPage struct {
	*reviewPage
	Items  []confirmItem
	Posted url.Values
	// Cut means that not all of the changes are shown.
	Cut bool
}

type confirmItem struct {
	*card
	Said    decisionContent
	Label   Badge
	Changes *changesView
}

// decide takes the review form, which always carries the version that the page showed. Going back, a form
// that is not filled in, and the preview of an edit are not yet attempts to decide.
func (h handlers) decide(req *site.Request) error {
	page, fault := h.pageOfForm(req)
	if page != nil && req.Posted("step") == "back" {
		return h.backToForm(req, page, fault != nil)
	}
	var ballot approval.Ballot
	if fault == nil {
		ballot.Version = page.Version
		for _, c := range page.Cards {
			ballot.Decisions = append(ballot.Decisions, c.decision())
		}
		if slices.ContainsFunc(page.Cards, func(c *card) bool { return c.Faults != nil }) {
			return h.renderReview(req, http.StatusUnprocessableEntity, page, notSent("See below."))
		}
		isEdit := func(d approval.Decision) bool { return d.Type == approval.Edit }
		if req.Posted("step") != "confirm" && slices.ContainsFunc(ballot.Decisions, isEdit) {
			return h.preview(req, page, ballot)
		}
	}
	_, err := h.Service.Approvals.Decide(req.Ctx, req.Caller, req.HTTP.PathValue("id"), service.NewSubmission(ballot, fault))
	switch {
	case page == nil:
		return err
	case err != nil:
		return h.refused(req, page, err)
	}
	return h.goOn(req, page.Filter, page.ID)
}

// pageOfForm returns the page with the form's answers in it. If the approval has closed or changed since
// the form was shown, it returns the page as it is now, with that fault.
func (h handlers) pageOfForm(req *site.Request) (*reviewPage, error) {
	if err := req.Caller.Require(auth.Decide); err != nil {
		return nil, err
	}
	page, err := h.readReview(req)
	switch {
	case err != nil:
		return nil, err
	case page.Status != approval.Pending:
		return page, problem.New(problem.AlreadyClosed, "the approval has closed")
	case req.Posted("version") != strconv.Itoa(page.Version):
		return page, problem.New(problem.StaleVersion, "the approval has changed")
	}
	for _, c := range page.Cards {
		c.fill(req)
	}
	return page, nil
}

func (h handlers) backToForm(req *site.Request, page *reviewPage, overtaken bool) error {
	var notice site.Notice
	if overtaken {
		page.Unsent = unsent(req, page)
		notice = site.Notice{Tone: "warn", Text: page.Happened}
	}
	return h.renderReview(req, http.StatusOK, page, notice)
}

func (h handlers) preview(req *site.Request, page *reviewPage, ballot approval.Ballot) error {
	if err := h.Service.Approvals.CheckBallot(req.Ctx, req.Caller, page.ID, ballot); err != nil {
		return h.refused(req, page, err)
	}
	return req.Render(http.StatusOK, "confirm", site.Frame{Title: "Check your changes", Section: "queue"}, confirming(req, page, ballot))
}

func confirming(req *site.Request, page *reviewPage, ballot approval.Ballot) confirmPage {
	confirm := confirmPage{reviewPage: page, Posted: maps.Clone(req.HTTP.PostForm)}
	confirm.Posted.Del("step")
	confirm.Posted.Del(site.FormOwner)
	for i, decision := range ballot.Decisions {
		c := page.Cards[i]
		item := confirmItem{card: c, Label: Badge{c.labelOf(decision.Type), decisionBadge(decision.Type).Tone}}
		item.Said = decisionContent{showWithin(content{text: decision.Message}, c.room, ""), showWithin(content{value: decision.Value}, c.room, ""), decision.Goto}
		switch {
		case decision.EditedAction != nil && c.Action.Kind == approval.KindNode:
			item.Changes = viewChanges(c.Args, rawjson.Merge(c.Args, decision.EditedAction.Args), c.room)
		case decision.EditedAction != nil:
			item.Changes = viewChanges(c.Args, decision.EditedAction.Args, c.room)
		case decision.EditedResult != nil:
			item.Changes = viewChanges(c.Result, decision.EditedResult, c.room)
		}
		confirm.Cut = confirm.Cut || item.Changes != nil && item.Changes.Cut
		if decision.Type != "" {
			confirm.Items = append(confirm.Items, item)
		}
	}
	return confirm
}

func notSent(why string) site.Notice {
	return site.Notice{Tone: "bad", Text: "Nothing was sent. " + why}
}

// refused shows the form again, with all that was typed.
func (h handlers) refused(req *site.Request, page *reviewPage, err error) error {
	known, ok := errors.AsType[*problem.Error](err)
	switch {
	case !ok:
		return err
	case known.Code == problem.AlreadyClosed || known.Code == problem.StaleVersion || known.Code == problem.AlreadySettled:
		if page, err = h.readReview(req); err != nil {
			return err
		}
		return h.showTooLate(req, page)
	case known.Code == problem.Unavailable:
		return h.renderReview(req, known.Code.Status(), page, site.Notice{Tone: "bad", Text: "The service could not say whether this was sent. Send it again."})
	case placeFaults(page.Cards, known.Fields):
		return h.renderReview(req, known.Code.Status(), page, notSent("See below."))
	}
	return h.renderReview(req, known.Code.Status(), page, notSent(whyRefused(known)))
}

// whyRefused names the form, where the API would point at the list of decisions.
func whyRefused(refusal *problem.Error) string {
	if len(refusal.Fields) == 1 && refusal.Fields[0].Pointer == "/decisions" {
		return wording.Sentence("the form " + refusal.Fields[0].Detail)
	}
	return wording.Sentence(refusal.Detail)
}

func (h handlers) showTooLate(req *site.Request, page *reviewPage) error {
	page.Unsent = unsent(req, page)
	n := site.Notice{Tone: "warn", Text: "Somebody got there first, so yours was not sent. " + page.Happened, Link: page.Filter.Link("/"), LinkText: "Back to the queue"}
	switch {
	case page.Status == approval.Pending:
		n.Text = "This changed while you were reading, so yours was not sent. " + page.Happened + " Read it again."
		n.Link = ""
	case slices.Contains(page.DecidedBy, req.Caller.Name):
		n.Text = "You had already decided this, so nothing more was sent. " + page.Happened
	case page.Status == approval.Expired || page.Status == approval.Superseded:
		n.Text = "Yours was not sent. " + page.Happened
	}
	return h.renderReview(req, http.StatusConflict, page, n)
}

// goOn leads to the next approval that is waiting for this person, or else to the queue.
func (h handlers) goOn(req *site.Request, filter listFilter, done string) error {
	// The decision is made, so failing to find the next must not look as if it were not.
	if next, _ := h.Service.Approvals.NextFor(req.Ctx, req.Caller, filter.forService()); next != "" {
		return req.Redirect(pathOf(next), filter.with("done", done))
	}
	return req.Redirect("/", filter.with("done", done))
}

// doneNotice says what became of the last approval. The address holds only its id, so a link cannot put words on the page.
func (h handlers) doneNotice(req *site.Request) site.Notice {
	if req.Query("done") == "" {
		return site.Notice{}
	}
	a, err := h.read(req, req.Query("done"))
	if err != nil {
		return site.Notice{}
	}
	text := wording.Title(a) + ": " + wording.WhatHappened(a)
	if a.Status == approval.Pending && len(a.Votes) > 0 {
		text = wording.WhatHappened(a) + " It still needs somebody else."
	}
	return site.Notice{Tone: "good", Text: text, Link: pathOf(a.ID), LinkText: "View"}
}
