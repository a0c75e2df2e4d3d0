package client

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/cli/durationflag"
	"github.com/approvald/approvald/internal/platform/duration"
	approvald "github.com/approvald/approvald/sdk/go"
)

// grantFlags ask for a grant along with an approval.
type grantFlags struct {
	terms    grant.Terms
	lifetime time.Duration
	yes      bool
}

func (f *grantFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Func("grant", "also approve the agent's later `calls`: same (equal arguments) or similar", setOneOf(&f.terms.Covers, grant.Same, grant.Similar))
	flags.Func("scope", "`where` the grant holds: thread, or agent for all its threads (default: thread)", setOneOf(&f.terms.Scope, grant.Thread, grant.Agent))
	flags.Var(durationflag.New(&f.lifetime, 0, duration.ParseOrSeconds), "for", "how long the grant lasts, 24h at most (default: 1h, or the rule's limit if shorter)")
	flags.Func("uses", "the `number` of later calls that the grant may approve (default: any)", setPositive(&f.terms.Uses))
	flags.BoolVar(&f.terms.Waiting, "waiting", false, "have the grant approve the requests that are already waiting too")
	flags.BoolVarP(&f.yes, "yes", "y", false, "print what the grant allows, and do not ask")
}

// asked returns nil if no grant was asked for.
func (f *grantFlags) asked(cmd *cobra.Command) (_ *grant.Terms, err error) {
	given := cmd.Flags().Changed
	if !given("grant") {
		terms := []string{"scope", "for", "uses", "waiting", "yes"}
		if at := slices.IndexFunc(terms, given); at >= 0 {
			return nil, fmt.Errorf("--%s needs --grant same or --grant similar", terms[at])
		}
		return nil, nil
	}
	terms := f.terms
	if given("for") {
		if terms.Seconds, err = wholeSeconds(f.lifetime); err != nil {
			return nil, fmt.Errorf("--for: %w", err)
		}
	}
	return &terms, nil
}

// agreeToGrant prints what a ballot's grants would allow, and at a terminal asks, unless the person has said yes.
// It returns the terms to send.
func agreeToGrant(cmd *cobra.Command, a *approvald.Approval, votes []approvald.DecisionType, asked grant.Terms, yes bool) (grant.Terms, error) {
	if len(openActions(a)) == 0 { // It can give nothing new. The service knows whether it repeats a ballot that did.
		return asked, nil
	}
	draft, err := draftGrants(a, votes)
	if err != nil {
		return asked, err
	}
	terms, err := draft.complete(asked)
	if err != nil {
		return asked, err
	}
	review := newReview(cmd.InOrStdin(), cmd.ErrOrStderr(), a)
	draft.describe(review.page, terms)
	if yes || !isTerminal(cmd.InOrStdin()) {
		return terms, review.page.flush()
	}
	return terms, review.confirmGrant(cmd.Context(), votes)
}
