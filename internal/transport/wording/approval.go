package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/shorten"
)

// Title names an approval by its actions.
func Title(a *approval.View) string {
	if len(a.Actions) == 0 {
		return "Erased request"
	}
	first := a.Actions[0].Name
	if a.Actions[0].Kind == approval.KindQuestion {
		first = "Question"
	}
	switch len(a.Actions) {
	case 1:
		return first
	case 2:
		return first + ", " + a.Actions[1].Name
	}
	return fmt.Sprintf("%s and %d more", first, len(a.Actions)-1)
}

// Heading says what approving one of the actions would do. The action's name follows it.
func Heading(a *approval.View, index int) string {
	action := a.Actions[index]
	kind := string(cmp.Or(action.Kind, approval.KindTool))
	heading := "Run the " + kind
	switch {
	case action.Kind == approval.KindQuestion:
		heading = "Question"
	case action.Kind == approval.KindNode:
		heading = "Paused " + string(cmp.Or(action.Stage, approval.Before)) + " the step"
	case action.ReviewsResult():
		heading = "Result of the " + kind
	}
	if len(a.Actions) > 1 {
		return fmt.Sprintf("%d of %d · %s", index+1, len(a.Actions), heading)
	}
	return heading
}

// Past is a decision as a thing that somebody did.
func Past(decision approval.DecisionType) string {
	if decision == approval.Respond {
		return "answered"
	}
	return decision.Past()
}

// WhatHappened says who closed an approval and how, or where it stands.
func WhatHappened(a *approval.View) string {
	switch a.Status {
	case approval.Pending:
		if len(a.Votes) == 0 {
			return "It is waiting for a decision."
		}
		last := a.Votes[len(a.Votes)-1]
		return fmt.Sprintf("%s %s %s.", last.By, Past(last.Type), a.Actions[last.Action].Name)
	case approval.Decided:
		var each []string
		for _, decision := range a.Decisions {
			each = append(each, Past(decision.Type))
		}
		if len(slices.Compact(slices.Clone(each))) == 1 {
			return fmt.Sprintf("%s %s.", Capital(each[0]), By(a.DecidedBy, a.GrantUses))
		}
		return fmt.Sprintf("Decided %s: %s.", By(a.DecidedBy, a.GrantUses), list(each))
	case approval.Cancelled:
		return fmt.Sprintf("Cancelled by %s.", Names(a.CancelledBy))
	case approval.Revoked:
		return fmt.Sprintf("The decision was revoked by %s.", a.RevokedBy)
	case approval.Stale:
		return "It was decided, but no agent claimed the decision in time."
	case approval.Superseded:
		return "The agent has asked for something else in its place."
	}
	return "It expired before it was decided."
}

// list keeps a batch of hundreds to one line.
func list(parts []string) string {
	const maxBytes = 120
	return shorten.Text(strings.Join(parts, ", "), maxBytes)
}
