package web

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/service"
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
	Said    said
	Label   badge
	Changes *changesView
}

// decide takes the review form. It always carries the version that the page showed.
func (in *Inbox) decide(v *pageRequest) error {
	if err := v.Caller.Require(auth.Decide); err != nil {
		return in.submit(v, approval.Ballot{}, err)
	}
	page, err := in.readReview(v)
	if err != nil {
		return err
	}
	if page.Status != approval.Pending || v.posted("version") != strconv.Itoa(page.Version) {
		return in.tooLate(v, page)
	}
	ballot := approval.Ballot{Version: page.Version}
	for _, c := range page.Cards {
		c.fill(v)
	}
	if v.posted("step") == "back" {
		return in.renderReview(v, http.StatusOK, page, notice{})
	}
	for _, c := range page.Cards {
		ballot.Decisions = append(ballot.Decisions, c.decision())
	}
	if slices.ContainsFunc(page.Cards, func(c *card) bool { return c.Faults != nil }) {
		return in.renderReview(v, http.StatusUnprocessableEntity, page, notSent("See below."))
	}

	isEdit := func(d approval.Decision) bool { return d.Type == approval.Edit }
	if v.posted("step") != "confirm" && slices.ContainsFunc(ballot.Decisions, isEdit) {
		if err := in.Service.Approvals.CheckBallot(v.ctx, v.Caller, page.ID, ballot); err != nil {
			return in.refused(v, page, err)
		}
		return v.render(http.StatusOK, "confirm", frame{Title: "Check your changes", Section: "queue"}, confirming(v, page, ballot))
	}
	if err := in.submit(v, ballot, nil); err != nil {
		return in.refused(v, page, err)
	}
	return in.goOn(v, page.Filter, page.ID)
}

func (in *Inbox) submit(v *pageRequest, ballot approval.Ballot, fault error) error {
	_, err := in.Service.Approvals.Decide(v.ctx, v.Caller, v.request.PathValue("id"), service.Submit(ballot, fault))
	return err
}

func confirming(v *pageRequest, page *reviewPage, ballot approval.Ballot) confirmPage {
	confirm := confirmPage{reviewPage: page, Posted: maps.Clone(v.request.PostForm)}
	confirm.Posted.Del("step")
	confirm.Posted.Del(formOwner)
	for i, decision := range ballot.Decisions {
		c := page.Cards[i]
		item := confirmItem{card: c, Label: badge{c.labelOf(decision.Type), decisionBadge(decision.Type).Tone}}
		item.Said = said{showWithin(content{text: decision.Message}, c.room, ""), showWithin(content{value: decision.Value}, c.room, ""), decision.Goto}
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

func notSent(why string) notice { return notice{Tone: "bad", Text: "Nothing was sent. " + why} }

// refused shows the form again, with all that was typed.
func (in *Inbox) refused(v *pageRequest, page *reviewPage, err error) error {
	known, ok := errors.AsType[*problem.Error](err)
	switch {
	case !ok:
		return err
	case known.Code == problem.AlreadyClosed || known.Code == problem.StaleVersion || known.Code == problem.AlreadySettled:
		if page, err = in.readReview(v); err != nil {
			return err
		}
		return in.showTooLate(v, page)
	case known.Code == problem.Unavailable:
		return in.renderReview(v, known.Code.Status(), page, notice{Tone: "bad", Text: "The service could not say whether this was sent. Send it again."})
	case placeFaults(page.Cards, known.Fields):
		return in.renderReview(v, known.Code.Status(), page, notSent("See below."))
	}
	return in.renderReview(v, known.Code.Status(), page, notSent(sentence(strings.TrimPrefix(known.Detail, "/decisions: has "))))
}

// tooLate answers a form for an approval that has closed or changed since it was shown.
func (in *Inbox) tooLate(v *pageRequest, page *reviewPage) error {
	if v.posted("step") == "back" { // They were not trying to decide.
		page.Unsent = unsent(v, page)
		return in.renderReview(v, http.StatusOK, page, notice{Tone: "warn", Text: page.Happened})
	}
	code := problem.StaleVersion
	if page.Status != approval.Pending {
		code = problem.AlreadyClosed
	}
	refusal := problem.New(code, "the approval has changed")
	if err := in.submit(v, approval.Ballot{}, refusal); !errors.Is(err, refusal) {
		return err
	}
	return in.showTooLate(v, page)
}

func (in *Inbox) showTooLate(v *pageRequest, page *reviewPage) error {
	page.Unsent = unsent(v, page)
	n := notice{Tone: "warn", Text: "Somebody got there first, so yours was not sent. " + page.Happened, Link: page.Filter.Link("/"), LinkText: "Back to the queue"}
	switch {
	case page.Status == approval.Pending:
		n.Text, n.Link = "This changed while you were reading, so yours was not sent. "+page.Happened+" Read it again.", ""
	case slices.Contains(page.DecidedBy, v.Caller.Name):
		n.Text = "You had already decided this, so nothing more was sent. " + page.Happened
	case page.Status == approval.Expired || page.Status == approval.Superseded:
		n.Text = "Yours was not sent. " + page.Happened
	}
	return in.renderReview(v, http.StatusConflict, page, n)
}

// goOn leads to the next approval that is waiting for this person, or else to the queue.
func (in *Inbox) goOn(v *pageRequest, filter listFilter, done string) error {
	// The decision is made, so failing to find the next must not look as if it were not.
	if next, _ := in.Service.Approvals.NextFor(v.ctx, v.Caller, filter.forService()); next != "" {
		return v.redirect(pathOf(next), filter.with("done", done))
	}
	return v.redirect("/", filter.with("done", done))
}

// doneNotice says what became of the last approval. The address holds only its id, so a link cannot put words on the page.
func (in *Inbox) doneNotice(v *pageRequest) notice {
	if v.query("done") == "" {
		return notice{}
	}
	a, err := in.read(v, v.query("done"))
	if err != nil {
		return notice{}
	}
	text := titleOf(a) + ": " + whatHappened(a)
	if a.Status == approval.Pending && len(a.Votes) > 0 {
		text = whatHappened(a) + " It still needs somebody else."
	}
	return notice{Tone: "good", Text: text, Link: pathOf(a.ID), LinkText: "View"}
}

func (in *Inbox) cancel(v *pageRequest) error { return in.withdraw(v, in.Service.Approvals.Cancel) }

func (in *Inbox) revoke(v *pageRequest) error { return in.withdraw(v, in.Service.Approvals.Revoke) }

func (in *Inbox) withdraw(v *pageRequest, change func(context.Context, auth.Caller, string, rawjson.Text) (*approval.View, error)) error {
	_, refusal := change(v.ctx, v.Caller, v.request.PathValue("id"), rawjson.Text(strings.ToValidUTF8(v.posted("reason"), "\uFFFD")))
	known, _ := errors.AsType[*problem.Error](refusal)
	if refusal != nil && (known == nil || known.ApprovalStatus == "") {
		return refusal
	}
	page, err := in.readReview(v)
	switch {
	case err != nil:
		return err
	case refusal != nil:
		return in.renderReview(v, http.StatusConflict, page, notice{Tone: "warn", Text: "Nothing was changed. " + sentence(known.Detail)})
	case page.Status == approval.Revoked:
		return v.redirect(pathOf(page.ID), nil)
	}
	return in.goOn(v, page.Filter, page.ID)
}
