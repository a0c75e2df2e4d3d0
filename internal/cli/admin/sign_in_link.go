package admin

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/transport/web"
)

func signInLinkCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use: "sign-in-link --name NAME", Args: cobra.NoArgs,
		Short: "Make a one-time link that signs a person in to the inbox",
		Long: fmt.Sprintf("Make a link that signs a person in to the inbox. It works once, within %.0f minutes.\n"+
			"Its address comes from the public URL, or else from --listen, and a flag beats a variable.\n"+
			"The link, and only the link, goes to stdout.", auth.LinkLifetime.Minutes()),
		Example: "  approvald sign-in-link --name dana",
	}
	cmd.Flags().StringVar(&name, "name", "", "the person's `name`")
	_ = cmd.MarkFlagRequired("name")
	findOrigin := addOriginSettings(cmd)
	return inWorkspace(cmd, func(cmd *cobra.Command, op operator, _ []string) error {
		origin, err := findOrigin()
		if err != nil {
			return err
		}
		link, err := newSignInLink(cmd.Context(), op, origin, name)
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), link)
		}
		return err
	})
}

// newSignInLink makes a one-time link for a person in the operator's workspace.
func newSignInLink(ctx context.Context, op operator, origin, name string) (string, error) {
	token, err := op.service.Directory.CreateLink(ctx, op.caller, name)
	if err != nil {
		return "", err
	}
	return web.SignInLink(origin, token), nil
}
