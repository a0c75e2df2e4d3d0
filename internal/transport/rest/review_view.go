package rest

import (
	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

func viewReviews(a *approval.View, reviews []approval.Review) []oapi.Review {
	if a.PolicyVersion == 0 {
		return nil
	}
	views := make([]oapi.Review, len(reviews))
	for i, review := range reviews {
		view := oapi.Review{
			Votes: convertAll(review.Votes, viewVote), DecidedBy: review.DecidedBy, EditedBy: review.EditedBy,
			CanDecide: i < len(a.OpenToCaller) && a.OpenToCaller[i],
		}
		for position, requirement := range review.Requirements {
			rule := viewRequirement(requirement)
			if a.Status == approval.Pending {
				rule.VotesNeeded = review.VotesNeeded(position)
			}
			view.Rules = append(view.Rules, rule)
		}
		if !review.Open() {
			view.Decision = new(viewDecision(*review.Decision))
		}
		if a.Status == approval.Pending && review.EditedBy != "" {
			view.OriginalArgs = oapi.RawObject(review.Action.Args)
			view.OriginalResult = oapi.RawValue(review.Action.Result)
		}
		views[i] = view
	}
	return views
}

func viewRequirement(requirement approval.Requirement) oapi.ReviewRule {
	view := oapi.ReviewRule{
		Name: requirement.Rule, Effect: string(requirement.Effect), Note: requirement.Explanation(), Reviewers: requirement.Reviewers, SelfReview: requirement.SelfReview,
	}
	if requirement.Effect == approval.Reviewed {
		view.Quorum = requirement.Quorum
	}
	if requirement.AllowOnTimeout {
		view.OnTimeout = string(approval.Allowed)
	}
	return view
}

func viewVote(vote approval.Vote) oapi.Vote {
	return oapi.Vote{
		By: vote.By, Type: oapi.DecisionType(vote.Type), Message: vote.Message, Value: oapi.RawValue(vote.Value), Goto: vote.Goto,
		Version: vote.Version, At: vote.At.UTC(),
	}
}

func viewEarlier(earlier approval.EarlierAsk) oapi.EarlierAsk {
	view := oapi.EarlierAsk{
		Action: earlier.Action, ApprovalID: earlier.ApprovalID, CreatedAt: earlier.CreatedAt.UTC(),
		Result: earlier.Result(), By: earlier.By, Message: earlier.Decision.Message, Outcome: string(earlier.Outcome()),
	}
	if edited := earlier.Decision.EditedAction; edited != nil {
		view.EditedArgs = oapi.RawObject(edited.Args)
	}
	return view
}
