package wording

import (
	"fmt"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Step is one event of an approval's timeline, in words. Its Tone is good, warn, bad, info or empty.
type Step struct {
	At         time.Time
	Text, Tone string
}

// Timeline words an approval's events. actions has the names of its actions, and is empty once it is erased.
func Timeline(events []audit.Event, actions []string) []Step {
	steps := make([]Step, len(events))
	for i, event := range events {
		steps[i].At = event.OccurredAt
		steps[i].Text, steps[i].Tone = describeEvent(event, actions)
		if event.Count > 1 {
			steps[i].Text += fmt.Sprintf(" (%d times)", event.Count)
		}
		if event.Actor.Entrance == audit.Slack {
			steps[i].Text += " (in Slack)"
		}
	}
	return steps
}

func describeEvent(event audit.Event, actions []string) (text, tone string) {
	who := Names(event.Actor.Name)
	details := event.Details
	if event.Actor.Entrance == audit.Policy {
		who = Capital(who)
	}
	switch event.Type {
	case approval.EventCreated:
		return who + " asked", ""
	case approval.EventVoted:
		return who + " " + eachInWords(details.Get("votes"), actions), "info"
	case approval.EventReminded:
		return who + " raised a reminder" + forChannels("", details), ""
	case approval.EventEscalated:
		return who + " " + describeEscalation(details), "warn"
	case approval.EventNotified:
		return describeNotice(details), ""
	case approval.EventNoticeFailed:
		return "A notice to " + string(details.Get("channel").Text()) + " failed: " + string(details.Get("cause").Text()), "warn"
	case approval.EventDecided:
		if uses := details.Get("grants"); uses != nil {
			return describeGrantUses(uses, actions), "good"
		}
		said := details.Get("votes")
		if said == nil {
			said = details.Get("decision_types")
		}
		if details.Get("on_timeout") != nil {
			return who + " approved what was open at the deadline", "warn"
		}
		return who + " " + eachInWords(said, actions), verdictTone(details.Get("decision_types"))
	case approval.EventExpired:
		return "Expired", "warn"
	case approval.EventCancelled:
		return who + " cancelled it", "bad"
	case approval.EventSuperseded:
		return who + " asked again in its place", ""
	case approval.EventCallbackHeld:
		return "The agent’s callback is waiting, since no webhook covers its address", "warn"
	case approval.EventCallbackDropped:
		return "The agent’s callback was given up, since no webhook covered its address", "bad"
	case approval.EventClaimed:
		return who + " took the answer", ""
	case approval.EventRevoked:
		return who + " revoked the decision", "bad"
	case approval.EventStale:
		return "The decision went stale", "warn"
	case approval.EventRedeemed:
		return who + " redeemed a receipt", ""
	case approval.EventReported:
		return describeOutcomes(details.Get("outcomes"), actions)
	case approval.EventDecisionRefused:
		return who + " tried to decide, and was refused: " + inWords(details.Get("code")), "warn"
	case approval.EventRedemptionRefused:
		return who + " tried to redeem a receipt, and was refused: " + inWords(details.Get("code")), "warn"
	}
	return Capital(strings.ReplaceAll(strings.TrimPrefix(event.Type, "approval."), "_", " ")), ""
}

// describeGrantUses leaves out the rest of a batch, which rules or people had settled before.
func describeGrantUses(recorded rawjson.Value, actions []string) string {
	var uses []grant.Use
	var deciders, names []string
	for _, each := range recorded.Elements() {
		use := grant.Use{GrantID: string(each.Get("grant").Text()), GivenBy: string(each.Get("given_by").Text())}
		uses = append(uses, use)
		deciders = append(deciders, grant.Decider(use.GrantID))
		action, _ := each.Get("action").Int()
		if name := nameOfAction(actions, int(action)); name != "" {
			names = append(names, name[1:])
		}
	}
	return strings.TrimSpace("Approved "+list(names)) + " " + By(deciders, uses)
}

func inWords(code rawjson.Value) string { return strings.ReplaceAll(string(code.Text()), "_", " ") }

func eachInWords(types rawjson.Value, actions []string) string {
	var parts []string
	for action, decision := range types.Elements() {
		if decision.Kind() == rawjson.String {
			parts = append(parts, Past(approval.DecisionType(decision.Text()))+nameOfAction(actions, action))
		}
	}
	return list(parts)
}

// nameOfAction is empty where there is only one, or it is erased.
func nameOfAction(actions []string, action int) string {
	if len(actions) < 2 || action >= len(actions) {
		return ""
	}
	return " " + actions[action]
}

func verdictTone(types rawjson.Value) string {
	for _, decision := range types.Elements() {
		if approval.DecisionType(decision.Text()) != approval.Reject {
			return "good"
		}
	}
	return "bad"
}

func describeOutcomes(outcomes rawjson.Value, actions []string) (text, tone string) {
	var parts []string
	tone = "good"
	for _, outcome := range outcomes.Elements() {
		action, _ := outcome.Get("action").Int()
		part := strings.TrimSpace(nameOfAction(actions, int(action)) + " " + inWords(outcome.Get("status")))
		if string(outcome.Get("flagged")) == "true" {
			part += " without approval"
			tone = "bad"
		} else if outcome.Get("status").Text() != rawjson.Text(approval.Succeeded) && tone == "good" {
			tone = "warn"
		}
		parts = append(parts, part)
	}
	return "The agent reported: " + list(parts), tone
}
