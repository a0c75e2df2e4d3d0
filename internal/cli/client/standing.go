package client

import (
	"fmt"
	"slices"

	approvald "github.com/approvald/approvald/sdk/go"
)

// openActions lists the positions of those that are the reader's to decide.
func openActions(a *approvald.Approval) (open []int) {
	for index := range a.ActionRequests {
		if a.CanDecide(index) {
			open = append(open, index)
		}
	}
	return open
}

func whyNotOpen(a *approvald.Approval, index int) string {
	if reviewOf(a, index).Decision != nil {
		return "already settled"
	}
	return "not yours to decide"
}

// offeredDecisions leaves out those that a freeze would refuse.
func offeredDecisions(a *approvald.Approval, index int) []approvald.DecisionType {
	return slices.DeleteFunc(slices.Clone(allowedDecisions(a, index)), func(kind approvald.DecisionType) bool {
		return a.Frozen && kind != approvald.Reject
	})
}

// checkAnyOpen spares a person from reading an approval that they cannot answer.
func checkAnyOpen(a *approvald.Approval) error {
	open := openActions(a)
	if len(open) == 0 {
		return fmt.Errorf("nothing in %s is yours to decide: `approvald show` says whose votes it needs, "+
			"and those of the agent's owner and the requester do not usually count", a.ID)
	}
	for _, index := range open {
		if len(offeredDecisions(a, index)) == 0 {
			return fmt.Errorf("%s is frozen, and action %d cannot be rejected: wait for the thaw, or use `approvald cancel`", a.ID, index+1)
		}
	}
	return nil
}

// placeDecisions takes a decision for each action, or for each that is the person's to decide, and
// returns one for each action. It also explains each that it had to drop.
func placeDecisions(a *approvald.Approval, given []approvald.Decision) (placed []approvald.Decision, dropped []string, err error) {
	open := openActions(a)
	placed = make([]approvald.Decision, len(a.ActionRequests))
	switch {
	case len(open) == 0 || len(open) == len(placed): // The service says what is wrong, if anything is.
		return given, nil, nil
	case len(given) == len(open):
		for i, index := range open {
			placed[index] = given[i]
		}
		return placed, nil, nil
	case len(given) != len(placed):
		return nil, nil, fmt.Errorf("give a decision for each of the %d actions, or only for the %d that you can decide", len(placed), len(open))
	}
	for index, decision := range given {
		switch review := reviewOf(a, index); {
		case a.CanDecide(index) || decision.Type == "":
			placed[index] = decision
		case review.Decision != nil && review.Decision.Type == decision.Type && !takesValue(decision.Type),
			review.Decision == nil && decision.Type == approvald.Approve:
			dropped = append(dropped, fmt.Sprintf("Action %d was skipped, as it is %s.", index+1, whyNotOpen(a, index)))
		default: // To drop an objection would let the batch run as if it had been heard.
			return nil, nil, fmt.Errorf("action %d is %s: write skip in its place, or stop the whole batch with `approvald cancel`",
				index+1, whyNotOpen(a, index))
		}
	}
	return placed, dropped, nil
}
