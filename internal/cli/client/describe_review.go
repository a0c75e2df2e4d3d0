package client

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/transport/wording"
	approvald "github.com/approvald/approvald/sdk/go"
)

func describeRestrictions(page *sheet, a *approvald.Approval) {
	if a.PolicyVersion > 0 {
		page.field("Policy", fmt.Sprintf("version %d", a.PolicyVersion))
	}
	switch {
	case a.Frozen && a.Status == approvald.StatusPending:
		page.field("Frozen", "it can only be rejected or cancelled until the thaw")
	case a.Frozen:
		page.field("Frozen", "it cannot be claimed or redeemed until the thaw")
	}
	if a.Redacted {
		page.field("Redacted", "the policy hides the values that read [redacted]")
	}
}

// describeReview says why a person is or is not needed, and how far they have got.
func describeReview(page *sheet, review approvald.Review) {
	for position, rule := range review.Rules {
		label := "Rule"
		if position > 0 {
			label = "Also rule"
		}
		page.field(label, cmp.Or(rule.Name, "none matched")+": "+describeDemand(rule))
		page.prose("Note", rule.Note)
		if rule.SelfReview {
			page.field("Self-review", "the agent's owner and the requester may decide")
		}
		if rule.OnTimeout != "" && review.Decision == nil {
			page.field("On timeout", "the rule may approve it, if nobody objects or edits")
		}
	}
	for _, vote := range review.Votes {
		page.field("Vote", fmt.Sprintf("%s by %s, %s", vote.Type, vote.By, describeMoment(&vote.At)))
		if review.Decision == nil { // Otherwise the decision has these.
			page.block("Message", display.StreamText(vote.Message))
			page.block("Answer", display.StreamJSON(vote.Value))
			page.field("Go to", vote.Goto)
		}
	}
	page.field("Needs", describeNeeds(review))
}

func describeDemand(rule approvald.ReviewRule) string {
	switch {
	case rule.Effect != "review":
		return rule.Effect
	case rule.Quorum == 0:
		return "it needs no further votes"
	case rule.Quorum == 1:
		return "1 person" + fromGroups(rule) + " decides"
	}
	return fmt.Sprintf("%d people%s must agree", rule.Quorum, fromGroups(rule))
}

// describeNeeds is empty once the action is settled.
func describeNeeds(review approvald.Review) string {
	var needs []string
	for _, rule := range review.Rules {
		if rule.VotesNeeded == 0 {
			continue
		}
		need := count(rule.VotesNeeded, "vote")
		if rule.VotesNeeded < rule.Quorum {
			need = count(rule.VotesNeeded, "more vote")
		}
		need += cmp.Or(fromGroups(rule), " from any reviewer")
		if rule.Name != "" {
			need += " (rule " + rule.Name + ")"
		}
		needs = append(needs, need)
	}
	return strings.Join(needs, " and ")
}

func fromGroups(rule approvald.ReviewRule) string {
	if len(rule.Reviewers) == 0 {
		return ""
	}
	return " from " + strings.Join(rule.Reviewers, " or ")
}

func describeEarlier(page *sheet, a *approvald.Approval, index int) {
	runs := map[string]string{"succeeded": "it ran", "failed": "it ran and failed", "unknown": "it was claimed and may have run"}
	for _, earlier := range a.Earlier {
		if earlier.Action != index {
			continue
		}
		result := earlier.Result
		if len(earlier.By) > 0 {
			result += " by " + wording.Names(earlier.By...)
		}
		switch action := a.ActionRequests[index]; {
		case earlier.Outcome != "":
			result += ", and " + cmp.Or(runs[earlier.Outcome], earlier.Outcome)
		case action.Kind == approvald.KindQuestion || action.Stage == approvald.StageAfter: // There was nothing to run.
		case earlier.Result == "approved" || earlier.Result == "edited":
			result += ", and it was not claimed but may have run"
		case earlier.Result == approvald.StatusRevoked || earlier.Result == approvald.StatusStale:
			result += ", and if it had been approved it may have run"
		}
		page.field("Asked before", earlier.ApprovalID+", "+describeMoment(&earlier.CreatedAt))
		page.field("  Result", result)
		page.block("  Message", display.StreamText(earlier.Message))
		page.block("  Edited to", display.StreamJSONLine(earlier.EditedArgs))
	}
}

// reviewOf is zero where there is no policy.
func reviewOf(a *approvald.Approval, index int) approvald.Review {
	if index >= len(a.Reviews) {
		return approvald.Review{}
	}
	return a.Reviews[index]
}

func editors(a *approvald.Approval) (names []string) {
	for _, review := range a.Reviews {
		if review.EditedBy != "" && !slices.Contains(names, review.EditedBy) {
			names = append(names, review.EditedBy)
		}
	}
	return names
}
