package client

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/cli/output"
	"github.com/approvald/approvald/internal/transport/wording"
	approvald "github.com/approvald/approvald/sdk/go"
)

func grantsCommand() *cobra.Command {
	cmd := grantListCommand()
	cmd.Use = "grants"
	cmd.Short = "List and end the grants under which calls are approved without a person"
	cmd.Long = `List and end grants. A grant approves one agent's later calls without asking anybody, and
"approvald approve --grant" gives one. See docs/guides/grants.md.

By itself, this command is "approvald grants list".`
	cmd.Example = `  approvald grants
  approvald grants revoke "$GRANT"`
	cmd.AddCommand(grantListCommand(), grantShowCommand(), grantRevokeCommand())
	return cmd
}

func grantShowCommand() *cobra.Command {
	var flags clientFlags
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show a grant, whether or not it has ended",
		Long:  "Show what a grant allows, where it came from and what became of it, with any person's key.",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || isBlank(args[0]) {
				return errors.New("give one grant's id: " + cmd.UseLine())
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			client, err := flags.connect()
			if err != nil {
				return err
			}
			found, err := client.Grant(cmd.Context(), strings.TrimSpace(args[0]))
			if err != nil {
				return err
			}
			if flags.json {
				return output.JSON(cmd.OutOrStdout(), found.Raw)
			}
			return showGrant(newSheet(cmd.OutOrStdout()), found)
		},
	}
	flags.register(cmd)
	return cmd
}

func showGrant(page *sheet, g *approvald.Grant) error {
	page.field("Grant", g.ID)
	if g.Status == approvald.GrantActive {
		page.field("Status", g.Status)
	} else {
		page.field("Status", g.Status+". "+wording.GrantStatus(grant.Status(g.Status)))
	}
	page.field("Agent", g.Agent)
	page.field("Tool", g.Tool)
	page.field("Thread", g.ThreadID)
	page.field("Rule", g.Rule)
	page.field("Given by", g.GivenBy)
	page.field("Given with", g.ApprovalID)
	page.field("Created", describeMoment(&g.CreatedAt))
	switch grant.Status(g.Status) {
	case grant.Active:
		page.field("Expires", describeMoment(&g.ExpiresAt))
	case grant.Expired:
		page.field("Expired", describeMoment(&g.ExpiresAt))
	default:
		page.field("Ended", describeMoment(g.EndedAt))
		page.field("Ended by", g.EndedBy)
	}
	page.field("Used", describeUse(g))
	page.prose("Terms", sentenceOf(g))
	return page.flush()
}

func grantRevokeCommand() *cobra.Command {
	var flags clientFlags
	cmd := &cobra.Command{
		Use:   "revoke ID...",
		Short: "End grants",
		Long: `End grants, with any reviewer's or admin's key, so that the calls they covered go to people again.
One that has ended already is left as it is. If one cannot be ended, the rest still are, and the command exits 1.

What a grant has approved stays approved. "approvald revoke" withdraws a decision that has not been claimed.`,
		Example: `  approvald grants revoke "$GRANT"`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || slices.ContainsFunc(args, isBlank) {
				return errors.New("give the id of each grant: " + cmd.UseLine())
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return revokeGrants(cmd, flags, args) },
	}
	flags.register(cmd)
	return cmd
}

func revokeGrants(cmd *cobra.Command, flags clientFlags, ids []string) error {
	client, err := flags.connect()
	if err != nil {
		return err
	}
	var ended []*approvald.Grant
	var failures []string
	for _, id := range ids {
		g, err := revokeGrant(cmd, client, strings.TrimSpace(id))
		if err != nil {
			failures = append(failures, err.Error())
			continue
		}
		ended = append(ended, g)
	}
	err = printEndedGrants(cmd, ended, flags.json)
	if failures != nil {
		return errors.New(strings.Join(failures, "; "))
	}
	return err
}

func revokeGrant(cmd *cobra.Command, client *approvald.Client, id string) (*approvald.Grant, error) {
	if err := client.RevokeGrant(cmd.Context(), id); err != nil {
		return nil, fmt.Errorf("ending %s: %w", id, err)
	}
	ended, err := client.Grant(cmd.Context(), id)
	if err != nil {
		return nil, fmt.Errorf("%s has ended, but could not be read: %w", id, err)
	}
	return ended, nil
}

func printEndedGrants(cmd *cobra.Command, ended []*approvald.Grant, asJSON bool) error {
	if asJSON {
		return printGrantsAsJSON(cmd, ended)
	}
	page := newSheet(cmd.OutOrStdout())
	for _, g := range ended {
		if status := grant.Status(g.Status); status == grant.Revoked {
			page.sentence("%s is revoked. It approved %s.", g.ID, count(g.Used, "call"))
		} else {
			page.sentence("%s had already ended. %s", g.ID, wording.GrantStatus(status))
		}
	}
	return page.flush()
}
