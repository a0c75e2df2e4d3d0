package review

import (
	"bytes"
	"fmt"
	"html/template"
	"slices"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/approval/mask"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/web/form"
	"github.com/approvald/approvald/internal/transport/wording"
)

// card is one action on the review page, with the person's answer to it so far.
type card struct {
	approval.Review
	Index int
	// Prefix begins the names of its inputs.
	Prefix  string
	Heading string
	Needs   []need
	Earlier []approval.EarlierAsk
	Outcome *approval.Outcome
	// Changes are from what was asked to what is now under review, or was decided.
	Changes *changesView
	Verdict Badge
	// By says who or what settled it.
	By     string
	Masked bool
	// Cut means that some of its content is too long for the page.
	Cut bool

	// Choices is nil where the person cannot decide. WhyNot may then say why.
	Choices []choice
	WhyNot  string
	Voted   bool
	Options []rawjson.Value
	// Edit and Form are nil where they are not needed.
	Edit, Form *form.Form

	Chosen                       approval.DecisionType
	Reason, Reply, Option, Route string
	Faults                       []string
	// Discard is the person's word that an approval is meant in spite of an edit. AskDiscard asks for it.
	Discard, AskDiscard bool

	// grantOffer is nil where the person can give no grant with it.
	grantOffer *grant.Offer
	excerpts   *excerpts
	// room is its share of the page, for each form and for its changes.
	room int
}

// decisionContent is what came with a decision.
type decisionContent struct {
	Message, Value template.HTML
	Goto           string
}

type choice struct {
	Type  approval.DecisionType
	Label string
}

// need is one reason why a person is asked, with how far it is met.
type need struct {
	approval.Requirement
	// Pips has one for each vote of a quorum, true where it has been cast.
	Pips []bool
	Cast int
}

func prefixOf(action int) string { return fmt.Sprintf("a%d-", action) }

func cardsOf(a *approval.View, caller auth.Caller, shown *excerpts) (cards []*card) {
	outcomes := a.Outcomes()
	for i, review := range a.Reviews() {
		c := &card{Review: review, Index: i, Prefix: prefixOf(i), Heading: wording.Heading(a, i), Voted: review.HasVoted(caller.Name)}
		c.excerpts = shown
		c.room = pageRoom / len(a.Actions)
		for _, earlier := range a.Earlier {
			if earlier.Action == i {
				c.Earlier = append(c.Earlier, earlier)
			}
		}
		if i < len(outcomes) && outcomes[i].Status != approval.NotApproved && outcomes[i].Status != approval.NothingToRun {
			c.Outcome = &outcomes[i]
		}
		for _, option := range review.Action.Options.Elements() {
			c.Options = append(c.Options, option)
		}
		c.addState(a)
		if a.Status == approval.Pending && review.Open() && caller.Require(auth.Decide) == nil {
			c.addChoices(a, service.PersonOf(caller.Principal))
		}
		cards = append(cards, c)
	}
	return cards
}

// asDecided puts a deciding edit in place of what was reviewed, since that is what runs.
func asDecided(review approval.Review) approval.Review {
	switch decision := review.Decision; {
	case decision == nil:
	case decision.EditedAction != nil:
		review.Args = decision.EditedAction.Args
	case decision.EditedResult != nil:
		review.Result = decision.EditedResult
	}
	return review
}

func (c *card) addState(a *approval.View) {
	if !c.Open() {
		c.Verdict = decisionBadge(c.Decision.Type)
		c.By = wording.By(c.DecidedBy, a.GrantUses)
		c.Review = asDecided(c.Review)
	}
	c.Masked = a.Redacted() && bytes.Contains(c.Args, []byte(mask.Mask))
	c.Cut = c.excerpts.cutsAny(c.Prefix)
	c.addChanges()
	for position, requirement := range c.Requirements {
		if a.Status != approval.Pending || !c.Open() || requirement.Quorum == 0 {
			continue
		}
		n := need{Requirement: requirement, Cast: requirement.Quorum - c.VotesNeeded(position)}
		for vote := 0; requirement.Quorum > 1 && vote < requirement.Quorum; vote++ {
			n.Pips = append(n.Pips, vote < n.Cast)
		}
		c.Needs = append(c.Needs, n)
	}
}

func (c *card) addChanges() {
	name := "args"
	if c.Action.ReviewsResult() {
		name = "result"
	}
	c.Changes = viewChanges(c.excerpts.contents[c.Prefix+"asked-"+name].value, c.underEdit(), c.room)
	if c.Changes != nil && c.Changes.Cut {
		c.Changes.Was = c.excerpts.link(c.Prefix + "asked-" + name)
		c.Changes.Now = c.excerpts.link(c.Prefix + name)
	}
}

func (c *card) addChoices(a *approval.View, person approval.Person) {
	if err := a.CheckEligibility(person, c.Review); err != nil {
		c.WhyNot = wording.Sentence(err.Error())
		return
	}
	for _, decision := range approval.DecisionTypes() {
		if slices.Contains(c.Allowed(), decision) && (!a.Frozen || decision == approval.Reject) {
			c.Choices = append(c.Choices, choice{decision, c.labelOf(decision)})
		}
	}
	if a.Offers != nil {
		c.grantOffer = a.Offers[c.Index]
	}
	if c.Offers(approval.Edit) {
		c.Edit = c.newEditForm(a.MaskedKinds[c.Index])
	}
	if c.Offers(approval.Respond) && c.Options == nil && c.Action.ResponseSchema != nil {
		c.Form = c.newAnswerForm()
	}
	if c.OnlyAnswers() && !c.Voted {
		c.Chosen = approval.Respond
	}
}

func (c *card) newEditForm(masked map[string]rawjson.Kind) *form.Form {
	switch {
	case c.Action.ReviewsResult():
		return form.New(c.Prefix+"edit-", "Result", c.Result, nil, c.room)
	case c.Action.Kind == approval.KindNode:
		return form.New(c.Prefix+"edit-", "State", c.Args, c.Action.ArgsSchema, c.room).KeepKinds(masked)
	}
	return form.New(c.Prefix+"edit-", "Arguments", c.Args, c.Action.ArgsSchema, c.room).KeepKinds(masked)
}

func (c *card) newAnswerForm() *form.Form {
	return form.New(c.Prefix+"answer-", "Your answer", nil, c.Action.ResponseSchema, c.room)
}

func (c *card) labelOf(decision approval.DecisionType) string {
	labels := map[approval.DecisionType]string{}
	switch {
	case c.Action.ReviewsResult():
		labels[approval.Approve] = "Accept"
		labels[approval.Edit] = "Replace"
	case c.Action.Kind == approval.KindNode:
		labels[approval.Approve] = "Continue"
		labels[approval.Reject] = "Stop"
	case c.IsQuestion():
		labels[approval.Respond] = "Answer"
	}
	if label, special := labels[decision]; special {
		return label
	}
	return wording.Capital(string(decision))
}

// Show shows one of the action's contents, as far as it fits.
func (c *card) Show(name string) template.HTML { return c.excerpts.show(c.Prefix + name) }

// Fits reports whether Show shows all of it.
func (c *card) Fits(name string) bool { return c.excerpts.fits(c.Prefix + name) }

// Said shows a vote or the decision, by the name of its contents.
func (c *card) Said(name string, decision approval.Decision) decisionContent {
	return decisionContent{c.Show(name + "-message"), c.Show(name + "-value"), decision.Goto}
}

// Offers reports whether the person may choose this decision.
func (c *card) Offers(decision approval.DecisionType) bool {
	return slices.ContainsFunc(c.Choices, func(offered choice) bool { return offered.Type == decision })
}

// OnlyAnswers reports that there is nothing to choose, and only an answer to give.
func (c *card) OnlyAnswers() bool { return len(c.Choices) == 1 && c.Offers(approval.Respond) }

// IsQuestion reports whether a response is an answer, and not a tool's result.
func (c *card) IsQuestion() bool { return c.Action.Kind == approval.KindQuestion }

// HasArgs reports whether the arguments are worth a heading.
func (c *card) HasArgs() bool { return len(c.Args) > 2 || c.Action.Kind == "" }
