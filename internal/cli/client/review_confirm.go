package client

import (
	"context"
	"slices"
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
	r.page.line("")
	for {
		answer, err := r.prompt(ctx, "Send "+safe(join(votes))+"? [y]es or [n]o? ")
		answer = strings.ToLower(strings.TrimSpace(answer))
		switch {
		case err != nil:
			return err
		case answer == "y" || answer == "yes":
			return nil
		case slices.Contains([]string{"n", "no", "q", "quit"}, answer):
			return errNothingSent
		}
	}
}
