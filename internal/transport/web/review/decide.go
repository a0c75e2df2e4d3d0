package review

import (
	"errors"
	"net/http"
	"slices"
	"strconv"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/web/site"
	"github.com/approvald/approvald/internal/transport/wording"
)

// decide takes the review form, which always carries the version that the page showed. Going back, a form
// that is not filled in, and the preview of an edit or a grant are not yet attempts to decide.
func (h handlers) decide(req *site.Request) error {
	page, fault := h.pageOfForm(req)
	if page != nil && req.Posted("step") == "back" {
		return h.backToForm(req, page, fault != nil)
	}
	var ballot approval.Ballot
	if fault == nil {
		ballot = page.ballot()
		switch {
		case page.hasFaults():
			return h.renderReview(req, http.StatusUnprocessableEntity, page, notSent("See below."))
		case page.GrantForm == nil && wantsGrant(req) && has(ballot, approval.Approve):
			return h.renderReview(req, http.StatusConflict, page, notSent("A grant can no longer be given with this. You can still decide it without one."))
		case req.Posted("step") != "confirm" && (has(ballot, approval.Edit) || ballot.Grant != nil):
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
	if page.GrantForm != nil {
		page.GrantForm.fill(req)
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
	case placeFaults(page.Cards, known.Fields), page.GrantForm != nil && page.GrantForm.placeFaults(known.Fields):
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
