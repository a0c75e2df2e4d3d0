package admin

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/server/demo"
)

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "demo", Short: "Fill a separate workspace with sample requests, and print a link to it", Args: cobra.NoArgs,
		Long: "Fill the workspace \"" + demo.Workspace + "\" with sample agents, reviewers and requests. No other is touched,\n" +
			"and a workspace of that name that this command did not make is refused.\n" +
			"Run it again to bring back the requests that you have decided, and for a new link.\n" +
			"The link, and only the link, goes to stdout.",
	}
	openBox := addSecretsKeySetting(cmd)
	findOrigin := addOriginSettings(cmd)
	return withDatabase(cmd, createIfMissing, func(cmd *cobra.Command, db *database, _ []string) error {
		origin, err := findOrigin()
		if err != nil {
			return err
		}
		box, err := openBox(db.Store)
		if err == nil {
			err = db.SigningKeys.Ensure(cmd.Context(), box) // The sample agents claim their answers.
		}
		if err != nil {
			return err
		}
		workspace, added, err := demo.Fill(cmd.Context(), db.Store, box)
		if err != nil {
			return err
		}
		op, err := openWorkspace(cmd.Context(), db.Store, workspace.Name, failIfMissing)
		if err != nil {
			return err
		}
		link, err := newSignInLink(cmd.Context(), op, origin, demo.Visitor)
		if err != nil {
			return err
		}
		cmd.PrintErrf("Sample requests added to the workspace %q of the database at %s: %d.\n", workspace.Name, db.location, added)
		cmd.PrintErrf("With `approvald serve%s` running, open this link. It works once, within %.0f minutes.\n\n",
			databaseFlag(cmd), auth.LinkLifetime.Minutes())
		_, err = fmt.Fprintln(cmd.OutOrStdout(), link)
		return err
	})
}
