package client

import (
	"context"
	"strings"

	approvald "github.com/approvald/approvald/sdk/go"
)

// confirmEdited shows an approval that may have changed since the person read it, and asks.
func (r *interactiveReview) confirmEdited(ctx context.Context, votes []approvald.DecisionType) error {
	describeHeader(r.page, r.approval)
	for index := range r.approval.ActionRequests {
		describeAction(r.page, r.approval, index)
	}
	r.page.line("\nThis has been edited since it was asked. Your vote is for the content as edited.")
	return r.confirm(ctx, votes)
}

func (r *interactiveReview) confirm(ctx context.Context, votes []approvald.DecisionType) error {
	_, err := r.askToSend(ctx, "Send "+safe(join(votes))+"? [y]es or [n]o? ", false)
	return err
}

// confirmOrGrant is confirm with a third choice, where every action that is approved offers a grant.
func (r *interactiveReview) confirmOrGrant(ctx context.Context, votes []approvald.DecisionType) (*approvald.GrantTerms, error) {
	draft, err := draftGrants(r.approval, votes)
	if err != nil {
		return nil, r.confirm(ctx, votes)
	}
	wantsGrant, err := r.askToSend(ctx, "Send "+safe(join(votes))+"? [y]es, [n]o, or with a [g]rant for later calls? ", true)
	if !wantsGrant {
		return nil, err
	}
	return r.askForGrant(ctx, draft, votes)
}

// askToSend has no default, and fails with errNothingSent for a no.
func (r *interactiveReview) askToSend(ctx context.Context, question string, offersGrant bool) (wantsGrant bool, err error) {
	r.page.line("")
	for {
		answer, err := r.prompt(ctx, question)
		switch answer = strings.ToLower(strings.TrimSpace(answer)); {
		case err != nil || isYes(answer):
			return false, err
		case offersGrant && (answer == "g" || answer == "grant"):
			return true, nil
		case isNo(answer) || answer == "q" || answer == "quit":
			return false, errNothingSent
		}
	}
}

func isYes(answer string) bool { return answer == "y" || answer == "yes" }

func isNo(answer string) bool { return answer == "n" || answer == "no" }
