package client

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/transport/wording"
	approvald "github.com/approvald/approvald/sdk/go"
)

// voteFlags are those of the commands that cast votes.
type voteFlags struct {
	clientFlags
	// version is the one that the person says they saw, or 0.
	version int
}

func (f *voteFlags) register(cmd *cobra.Command) {
	f.clientFlags.register(cmd)
	cmd.Flags().Func("version", "the `number` of the version that you read; any other is refused", setPositive(&f.version))
}

func (f *voteFlags) rejectAll(cmd *cobra.Command, id, message string) error {
	client, approval, err := f.fetch(cmd, id)
	if err != nil {
		return err
	}
	if err := checkEveryActionAllows(approval, approvald.Reject); err != nil {
		return err
	}
	decided, err := f.vote(cmd, client, approval, approval.BallotForAll(approvald.Decision{Type: approvald.Reject, Message: message}))
	if err != nil {
		return err
	}
	noteStillApproved(cmd, decided)
	return f.printResult(cmd, decided)
}

// checkEveryActionAllows exists to name the command that will work. The service has the last word.
func checkEveryActionAllows(approval *approvald.Approval, wanted approvald.DecisionType) error {
	for index := range approval.ActionRequests {
		if allowed := allowedDecisions(approval, index); approval.CanDecide(index) && !slices.Contains(allowed, wanted) {
			return fmt.Errorf("action %d allows only %s: answer with `approvald decide`, or say no with `approvald cancel`",
				index+1, join(allowed))
		}
	}
	return nil
}

// noteStillApproved keeps a person from believing that their rejection stopped the whole batch.
func noteStillApproved(cmd *cobra.Command, a *approvald.Approval) {
	remedy := "To stop an agent that has yet to claim it: approvald revoke"
	if a.Status == approvald.StatusPending {
		remedy = "To stop it: approvald cancel"
	}
	for index, review := range a.Reviews {
		if review.Decision != nil && isApproving(review.Decision.Type) {
			note(cmd, "Action %d was approved by %s, and may still run. %s %s",
				index+1, wording.Names(review.DecidedBy...), remedy, a.ID)
		}
	}
}

func (f *voteFlags) vote(
	cmd *cobra.Command, client *approvald.Client, approval *approvald.Approval, ballot approvald.DecisionRequest,
) (*approvald.Approval, error) {
	version, err := f.versionToVoteOn(cmd, approval, ballotTypes(ballot))
	if err != nil {
		return nil, err
	}
	ballot.Version = &version
	return client.Decide(cmd.Context(), approval.ID, ballot)
}

// versionToVoteOn returns the version to vote on. The one just read stands in for the person's only
// where nothing has changed since the ask, or where the vote lets nothing happen.
func (f *voteFlags) versionToVoteOn(cmd *cobra.Command, approval *approvald.Approval, votes []approvald.DecisionType) (int, error) {
	releases := slices.ContainsFunc(votes, func(vote approvald.DecisionType) bool { return vote != approvald.Reject && vote != skip })
	switch {
	case f.version != 0:
		return f.version, nil
	case approval.Version == 1 || !releases || approval.Status != approvald.StatusPending:
		return approval.Version, nil
	case isTerminal(cmd.InOrStdin()):
		return approval.Version, newReview(cmd.InOrStdin(), cmd.ErrOrStderr(), approval).confirmEdited(cmd.Context(), votes)
	}
	return 0, fmt.Errorf("%s has been edited by %s: read it with `approvald show %[1]s`, then add --version with the version that you read",
		approval.ID, join(editors(approval)))
}

func ballotTypes(ballot approvald.DecisionRequest) []approvald.DecisionType {
	types := slices.Repeat([]approvald.DecisionType{skip}, len(ballot.Decisions))
	for i, decision := range ballot.Decisions {
		if decision != nil {
			types[i] = decision.Type
		}
	}
	return types
}
