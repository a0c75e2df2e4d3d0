package admin

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/rest"
)

func principalsCommand() *cobra.Command {
	return commandGroup("principals", "List and update agents and people",
		inWorkspace(listCommand("List agents and people"), listPrincipals), updatePrincipalCommand())
}

func listPrincipals(cmd *cobra.Command, op operator, _ []string) error {
	principals, err := op.service.Directory.Principals(cmd.Context(), op.caller)
	if err != nil {
		return err
	}
	return printPrincipals(cmd, principals...)
}

func updatePrincipalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "update NAME", Short: "Change a principal's email, owner, groups or Slack member, or disable it", Args: cobra.ExactArgs(1),
		Example: "  approvald principals update dana --add-group finance\n  approvald principals update billing-agent --disable",
	}
	var update service.PrincipalUpdate
	flags := cmd.Flags()
	email := flags.String("email", "", "a person's email `address`; an empty one clears it")
	owner := flags.String("owner", "", "the `name` or email of an agent's owner; an empty one clears it")
	slackUser := flags.String("slack-user", "", "the `id` of the Slack member who decides as this person, such as U0123ABCD; an empty one clears it")
	flags.StringArrayVar(&update.Join, "add-group", nil, "a `group` to join; repeatable")
	flags.StringArrayVar(&update.Leave, "remove-group", nil, "a `group` to leave; repeatable")
	groups := flags.StringArray("set-group", nil, "a `group` to be in, leaving all that are not given; repeatable")
	clearGroups := flags.Bool("clear-groups", false, "leave every group")
	disable := flags.Bool("disable", false, "stop all its keys, on every replica within 2 s")
	enable := flags.Bool("enable", false, "let its keys work again")
	flags.Bool("json", false, "print JSON")
	cmd.MarkFlagsOneRequired("email", "owner", "slack-user", "add-group", "remove-group", "set-group", "clear-groups", "disable", "enable")
	cmd.MarkFlagsMutuallyExclusive("set-group", "clear-groups")
	cmd.MarkFlagsMutuallyExclusive("disable", "enable")

	return inWorkspace(cmd, func(cmd *cobra.Command, op operator, args []string) error {
		if flags.Changed("email") {
			update.Email = email
		}
		if flags.Changed("owner") {
			update.Owner = owner
		}
		if flags.Changed("slack-user") {
			update.SlackUser = slackUser
		}
		if flags.Changed("set-group") || *clearGroups {
			update.Groups = groups
		}
		if *disable || *enable {
			update.Disabled = disable
		}
		principal, err := op.service.Directory.UpdatePrincipal(cmd.Context(), op.caller, args[0], update)
		if err != nil {
			return err
		}
		return printPrincipals(cmd, *principal)
	})
}

func printPrincipals(cmd *cobra.Command, principals ...auth.Principal) error {
	header := []string{"NAME", "ROLE", "EMAIL", "OWNER", "SLACK", "GROUPS", "STATE"}
	return printList(cmd, rest.PrincipalList(principals), header, principals, func(p auth.Principal) []string {
		state := "enabled"
		if p.Disabled {
			state = "disabled"
		}
		return []string{p.Name, string(p.Role), p.Email, p.Owner, p.SlackUser, strings.Join(p.Groups, ", "), state}
	})
}
