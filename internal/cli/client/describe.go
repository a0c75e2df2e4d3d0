package client

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/cli/output"
	"github.com/approvald/approvald/internal/platform/display"
	approvald "github.com/approvald/approvald/sdk/go"
)

const (
	momentLayout = "2006-01-02 15:04:05 MST"
	// Some models put kilobytes in a call's id.
	callIDColumns = 64
)

func describeHeader(page *sheet, a *approvald.Approval) {
	page.field("Approval", a.ID)
	page.field("Status", a.Status)
	page.field("Agent", a.Agent)
	page.field("Requested for", a.RequestedFor)
	page.field("Thread", a.ThreadID)
	page.field("Interrupt", a.InterruptID)
	for _, key := range slices.Sorted(maps.Keys(a.Labels)) {
		page.field("Label", key+"="+a.Labels[key])
	}
	page.field("Version", fmt.Sprint(a.Version))
	describeRestrictions(page, a)
	describeHistory(page, a)
	page.block("Metadata", display.StreamJSON(a.Metadata))
	page.block("Context (the agent's own claim)", display.StreamText(a.Context))
}

func describeHistory(page *sheet, a *approvald.Approval) {
	page.field("Created", describeMoment(&a.CreatedAt))
	if a.Status == approvald.StatusPending {
		page.field("Expires", describeMoment(&a.ExpiresAt))
	}
	page.field("Closed", describeMoment(a.ClosedAt))
	page.field("Decided by", withGivers(a.DecidedBy, grantUses(a)))
	describeGivenGrants(page, a)
	page.field("Cancelled by", a.CancelledBy)
	page.block("Reason", display.StreamText(a.CancelReason))
	page.field("Revoked", describeMoment(a.RevokedAt))
	page.field("Revoked by", a.RevokedBy)
	page.block("Reason", display.StreamText(a.RevokeReason))
	describeValidity(page, a)
	page.field("Claimed", describeMoment(a.ClaimedAt))
	approved := slices.ContainsFunc(a.Decisions, func(d approvald.Decision) bool { return isApproving(d.Type) })
	if a.Execution == approvald.ExecutionUnclaimed || a.Status == approvald.StatusRevoked && approved {
		page.field("Execution", "unclaimed; an agent that does not claim may have run it")
	} else {
		page.field("Execution", a.Execution)
	}
	page.field("Superseded by", a.SupersededBy)
	page.field("Erased", describeMoment(a.ErasedAt))
}

func describeValidity(page *sheet, a *approvald.Approval) {
	if a.ValidFor > 0 {
		page.field("Valid for", (time.Duration(a.ValidFor)*time.Second).String()+" after the decision")
	}
	if a.Status == approvald.StatusStale {
		page.field("Went stale", describeMoment(a.StaleAt))
	} else {
		page.field("Goes stale", describeMoment(a.StaleAt))
	}
}

// describeAction puts the arguments after the description, so that they are the last thing read.
func describeAction(page *sheet, a *approvald.Approval, index int) {
	action := a.ActionRequests[index]
	page.line("")
	page.field(fmt.Sprintf("Action %d of %d", index+1, len(a.ActionRequests)), action.Name)
	page.field("Kind", explainKind(action))
	page.field("Call id", output.Truncate(action.ToolCallID, callIDColumns))
	page.block("Description (the agent's own claim)", display.StreamText(action.Description))
	describeContent(page, a, index)
	describeChoices(page, a, index)
	describeEarlier(page, a, index)
	describeResult(page, a, index)
	describeOffer(page, a, index)
}

// describeErasedActions gives the facts that outlast the content.
func describeErasedActions(page *sheet, a *approvald.Approval) {
	count := max(len(a.Decisions), len(a.Outcomes))
	for index := range count {
		page.line("")
		page.field(fmt.Sprintf("Action %d of %d", index+1, count), "(erased)")
		describeResult(page, a, index)
	}
}

func describeResult(page *sheet, a *approvald.Approval, index int) {
	review := reviewOf(a, index)
	describeReview(page, review)
	switch {
	case index < len(a.Decisions):
		describeDecision(page, a, index, a.Decisions[index])
		page.field("Settled by", withGivers(review.DecidedBy, grantUses(a)))
	case review.Decision != nil && a.Status == approvald.StatusPending: // If it closed undecided, none holds.
		describeDecision(page, a, index, *review.Decision)
		page.field("Settled by", join(review.DecidedBy))
	}
	if index < len(a.Outcomes) {
		describeOutcome(page, a.Outcomes[index])
	}
}

func describeOutcome(page *sheet, outcome approvald.Outcome) {
	page.field("Outcome", strings.ReplaceAll(outcome.Status, "_", " "))
	if outcome.Redeemed {
		page.field("Receipt", "redeemed")
	}
	page.block("Detail (the agent's own claim)", display.StreamText(outcome.Detail))
	if outcome.Flagged {
		page.field("Flagged", "it is reported to have run, and was not approved")
	}
}

func describeMoment(moment *time.Time) string {
	if moment == nil {
		return ""
	}
	relative := roughly(time.Since(*moment)) + " ago"
	if time.Until(*moment) > 0 {
		relative = "in " + roughly(time.Until(*moment))
	}
	return fmt.Sprintf("%s (%s)", moment.Local().Format(momentLayout), relative)
}

func allowedDecisions(a *approvald.Approval, index int) []approvald.DecisionType {
	if index >= len(a.ReviewConfigs) {
		return nil
	}
	return a.ReviewConfigs[index].AllowedDecisions
}
