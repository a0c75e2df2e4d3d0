package review

import (
	"maps"
	"net/http"
	"net/url"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/transport/web/site"
)

// confirmPage shows an edit as a diff, and a grant as its sentence, before they are sent. Posted is the
// form, to be sent again.
type confirmPage struct {
	*reviewPage
	Heading string
	Items   []confirmItem
	Posted  url.Values
	Edits   bool
	// Terms is nil unless the ballot gives grants.
	Terms *grant.Terms
	// Cut means that not all of the changes are shown.
	Cut bool
}

type confirmItem struct {
	*card
	Said    decisionContent
	Label   Badge
	Changes *changesView
	// Sentence is the grant that goes with it, if one does. Gist tells apart the calls of one tool.
	Sentence, Gist string
}

func (h handlers) preview(req *site.Request, page *reviewPage, ballot approval.Ballot) error {
	if err := h.Service.Approvals.CheckBallot(req.Ctx, req.Caller, page.ID, ballot); err != nil {
		return h.refused(req, page, err)
	}
	confirm, err := confirming(req, page, ballot)
	if err != nil {
		return h.refused(req, page, err)
	}
	return req.Render(http.StatusOK, "confirm", site.Frame{Title: confirm.Heading, Section: "queue"}, confirm)
}

func confirming(req *site.Request, page *reviewPage, ballot approval.Ballot) (confirm confirmPage, err error) {
	confirm = confirmPage{reviewPage: page, Posted: maps.Clone(req.HTTP.PostForm), Edits: has(ballot, approval.Edit), Terms: ballot.Grant}
	confirm.Posted.Del("step")
	confirm.Posted.Del(site.FormOwner)
	switch {
	case ballot.Grant == nil:
		confirm.Heading = "Check your changes"
	case confirm.Edits:
		confirm.Heading = "Check your changes and the grant"
	default:
		confirm.Heading = "Check the grant"
	}
	for i, decision := range ballot.Decisions {
		if decision.Type == "" {
			continue
		}
		item := page.Cards[i].confirmItem(decision)
		if ballot.Grant != nil && decision.Type == approval.Approve {
			item.Gist = gistOf(item.Review)
			if item.Sentence, err = item.grantSentence(page.Agent, *ballot.Grant); err != nil {
				return confirm, err
			}
		}
		confirm.Cut = confirm.Cut || item.Changes != nil && item.Changes.Cut
		confirm.Items = append(confirm.Items, item)
	}
	return confirm, nil
}

func (c *card) confirmItem(decision approval.Decision) confirmItem {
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
	return item
}
