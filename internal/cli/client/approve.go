package client

import (
	"github.com/spf13/cobra"

	approvald "github.com/approvald/approvald/sdk/go"
)

type approveFlags struct {
	voteFlags
	grant grantFlags
}

func approveCommand() *cobra.Command {
	var f approveFlags
	cmd := &cobra.Command{
		Use:   "approve ID",
		Short: "Approve every action of an approval that is yours to decide",
		Long: `Approve every action of an approval that is yours to decide, with a reviewer's or an admin's key.

Under a policy this is your vote, and others may be needed. The command exits 0 once the vote is
recorded, so a script should read the status from --json.

If somebody has edited the approval, a terminal shows you the edit and asks. Elsewhere the command
fails unless you pass the --version that "approvald show" printed.

With --grant, the agent's later calls of this kind are approved without asking anybody, until the grant
ends. "approvald show" says what is offered. The command first prints one sentence with all that the
grant allows, and at a terminal asks you to agree. If the grant cannot be given, nothing is approved.`,
		Example: `  approvald approve "$ID"
  approvald approve "$ID" --version 2
  approvald approve "$ID" --grant same
  approvald approve "$ID" --grant similar --scope agent --for 8h --uses 50`,
		Args: oneID,
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	f.register(cmd)
	f.grant.register(cmd)
	return cmd
}

func (f *approveFlags) run(cmd *cobra.Command, id string) error {
	asked, err := f.grant.asked(cmd)
	if err != nil {
		return err
	}
	client, approval, err := f.fetch(cmd, id)
	if err != nil {
		return err
	}
	if err := checkEveryActionAllows(approval, approvald.Approve); err != nil {
		return err
	}
	ballot := approval.BallotForAll(approvald.Decision{Type: approvald.Approve})
	if asked != nil {
		terms, err := agreeToGrant(cmd, approval, ballotTypes(ballot), *asked, f.grant.yes)
		if err != nil {
			return renameTerms(err, map[string]string{"covers": "--grant", "scope": "--scope", "seconds": "--for, in seconds,", "uses": "--uses"})
		}
		ballot.Grant = requestOf(terms)
	}
	decided, err := f.vote(cmd, client, approval, ballot)
	if err != nil {
		return err
	}
	return f.printResult(cmd, decided)
}
