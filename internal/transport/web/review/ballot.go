package review

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/transport/web/form"
	"github.com/approvald/approvald/internal/transport/web/site"
	"github.com/approvald/approvald/internal/transport/wording"
)

// ballot reads a filled page. A grant goes only with an approval, so it is left out of a ballot that has none.
func (p *reviewPage) ballot() approval.Ballot {
	ballot := approval.Ballot{Version: p.Version}
	for _, c := range p.Cards {
		ballot.Decisions = append(ballot.Decisions, c.decision())
	}
	if p.GrantForm != nil && p.GrantForm.Wanted && has(ballot, approval.Approve) {
		ballot.Grant = p.GrantForm.terms()
	}
	return ballot
}

// hasFaults reports that some of the ballot could not be read.
func (p *reviewPage) hasFaults() bool {
	return slices.ContainsFunc(p.Cards, func(c *card) bool { return c.Faults != nil }) || p.GrantForm != nil && p.GrantForm.Faults != nil
}

func has(ballot approval.Ballot, wanted approval.DecisionType) bool {
	return slices.ContainsFunc(ballot.Decisions, func(d approval.Decision) bool { return d.Type == wanted })
}

// fill keeps all that was typed, whichever decision was chosen in the end.
func (c *card) fill(req *site.Request) {
	c.Chosen = approval.DecisionType(req.Posted(c.Prefix + "type"))
	c.Reason = req.Posted(c.Prefix + "reason")
	c.Reply = req.Posted(c.Prefix + "reply")
	c.Option = req.Posted(c.Prefix + "option")
	c.Route = req.Posted(c.Prefix + "route")
	c.Discard = req.Posted(c.Prefix+"discard") != ""
	for _, form := range []*form.Form{c.Edit, c.Form} {
		if form != nil {
			form.Fill(req.HTTP.PostForm)
		}
	}
}

// decision reads a filled card. It is zero where the person has nothing to say, or Faults says what is wrong.
func (c *card) decision() (decision approval.Decision) {
	switch {
	case c.Chosen == "" && (c.Choices == nil || c.Voted):
		return decision
	case c.Chosen == "":
		return c.fault("Choose what to do with this.")
	case !c.Offers(c.Chosen):
		return c.fault("That choice is no longer open to you.")
	case !utf8.ValidString(c.Reason + c.Reply):
		return c.fault("This is not valid text.")
	case c.Chosen == approval.Reject:
		return approval.Decision{Type: approval.Reject, Message: rawjson.Text(c.Reason)}
	case c.Chosen == approval.Respond:
		return c.response()
	case c.Chosen == approval.Edit:
		decision = c.edit()
	case c.Edit != nil && len(c.Edit.Changed()) > 0 && !c.Discard:
		c.AskDiscard = true
		return c.fault(fmt.Sprintf("You changed %s, but %s goes on without your changes. Choose %s to use them.",
			c.Edit.Changed()[0].Label, c.labelOf(approval.Approve), c.labelOf(approval.Edit)))
	default:
		decision.Type = approval.Approve
	}
	if route, chosen := position(c.Route, len(c.Action.Routes)); chosen && decision.Type != "" {
		decision.Goto = c.Action.Routes[route]
	}
	return decision
}

func (c *card) edit() approval.Decision {
	value, ok := c.Edit.Read()
	unchanged := ok && rawjson.Equal(c.underEdit(), value)
	if unchanged {
		value = c.underEdit() // The service takes a respelling alone for no change.
	}
	switch {
	case !ok:
		return c.fault("Some of the edit cannot be read.")
	case c.Offers(approval.Approve) && unchanged:
		return c.fault(fmt.Sprintf("You have changed nothing. Change a value, or choose %s.", c.labelOf(approval.Approve)))
	case c.Action.ReviewsResult() && value.Kind() == rawjson.Null:
		return c.fault("A result cannot be replaced with null.")
	case c.Action.ReviewsResult():
		return approval.Decision{Type: approval.Edit, EditedResult: value}
	}
	return approval.Decision{Type: approval.Edit, EditedAction: &approval.EditedAction{Args: value}}
}

func (c *card) underEdit() rawjson.Value {
	if c.Action.ReviewsResult() {
		return c.Result
	}
	return c.Args
}

func (c *card) response() approval.Decision {
	switch option, chosen := position(c.Option, len(c.Options)); {
	case chosen:
		return approval.Decision{Type: approval.Respond, Value: c.Options[option]}
	case c.Options != nil:
		return c.fault("Choose one of the options.")
	case c.Form == nil && strings.TrimSpace(c.Reply) == "":
		return c.fault("Write what the agent should be told.")
	case c.Form == nil:
		return approval.Decision{Type: approval.Respond, Message: rawjson.Text(c.Reply)}
	}
	value, ok := c.Form.Read()
	if !ok || value.Kind() == rawjson.Null {
		return c.fault("Some of the answer is missing or cannot be read.")
	}
	return approval.Decision{Type: approval.Respond, Value: value}
}

func (c *card) fault(text string) approval.Decision {
	c.Faults = append(c.Faults, text)
	return approval.Decision{}
}

func position(text string, length int) (int, bool) {
	at, err := strconv.Atoi(text)
	return at, err == nil && at >= 0 && at < length
}

// placeFaults puts each of the service's faults on its card, in a person's words. It reports
// whether any found a place.
func placeFaults(cards []*card, faults []problem.Field) (placed bool) {
	for _, fault := range faults {
		steps := rawjson.PointerKeys(fault.Pointer)
		if len(steps) < 2 || steps[0] != "decisions" {
			continue
		}
		at, known := position(steps[1], len(cards))
		if !known {
			continue
		}
		inside := steps[min(3, len(steps)):]
		if len(inside) > 0 && steps[2] == "edited_action" {
			inside = inside[1:]
		}
		text := cmp.Or(fault.ForPeople, fault.Detail)
		if len(inside) > 0 {
			text = strings.Join(inside, " › ") + ": " + text + "."
		} else {
			text = wording.Sentence(text)
		}
		cards[at].fault(text)
		placed = true
	}
	return placed
}
