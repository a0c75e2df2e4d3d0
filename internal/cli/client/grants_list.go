package client

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/cli/output"
	approvald "github.com/approvald/approvald/sdk/go"
)

type grantListFlags struct {
	clientFlags
	filter approvald.GrantOptions
	limit  int
}

func grantListCommand() *cobra.Command {
	f := grantListFlags{filter: approvald.GrantOptions{PageSize: largestPage}}
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the active grants, with what each allows",
		Long:  "List the active grants, newest first, with any person's key. Under each is the sentence that its giver agreed to.",
		Example: `  approvald grants list --agent billing
  approvald grants list --all --limit 20`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	f.register(cmd)
	cmd.Flags().Func("agent", "only those of the agent of this `name`", setOnce(&f.filter.Agent))
	cmd.Flags().BoolVar(&f.filter.Ended, "all", false, "add those that have ended")
	cmd.Flags().Func("limit", "only this `number` of the newest (default: all)", setPositive(&f.limit))
	return cmd
}

func (f *grantListFlags) run(cmd *cobra.Command) error {
	client, err := f.connect()
	if err != nil {
		return err
	}
	var grants []*approvald.Grant
	for g, err := range client.Grants(cmd.Context(), f.filter) {
		if err != nil {
			return err
		}
		if f.limit > 0 && len(grants) == f.limit {
			defer note(cmd, "These are the newest %d, and there are more.", f.limit)
			break
		}
		grants = append(grants, g)
	}
	switch {
	case f.json:
		return printGrantsAsJSON(cmd, grants)
	case len(grants) > 0:
		return printGrantsAsTable(newSheet(cmd.OutOrStdout()), grants)
	case f.filter.Ended:
		note(cmd, "No grants match.")
	default:
		note(cmd, "No active grants. Add --all to see ended ones too.")
	}
	return nil
}

func printGrantsAsJSON(cmd *cobra.Command, grants []*approvald.Grant) error {
	items := make([]json.RawMessage, len(grants))
	for i, g := range grants {
		items[i] = g.Raw
	}
	return output.JSON(cmd.OutOrStdout(), map[string]any{"items": items})
}

// printGrantsAsTable puts each sentence under its row, whole: cut short, it would say less than the grant allows.
// The thread is the agent's text, so it comes last, and is cut at the terminal's edge.
func printGrantsAsTable(page *sheet, grants []*approvald.Grant) error {
	rows := make([][]string, len(grants))
	for i, g := range grants {
		ends := g.Status
		if g.Status == approvald.GrantActive {
			ends = "in " + roughly(time.Until(g.ExpiresAt))
		}
		rows[i] = []string{g.ID, nameCell(g.Agent), nameCell(g.GivenBy), describeUse(g), ends, nameCell(g.ThreadID)}
	}
	var table strings.Builder
	if err := output.Table(&table, []string{"ID", "AGENT", "GIVEN BY", "USED", "ENDS", "THREAD"}, rows); err != nil {
		return err
	}
	lines := strings.Split(table.String(), "\n")
	page.line(output.Truncate(lines[0], page.columns))
	for i, g := range grants {
		page.paragraph(output.Truncate(lines[i+1], page.columns), sentenceOf(g))
	}
	return page.flush()
}

func describeUse(g *approvald.Grant) string {
	if g.Uses == 0 {
		return fmt.Sprint(g.Used)
	}
	return fmt.Sprintf("%d/%d", g.Used, g.Uses)
}

func sentenceOf(g *approvald.Grant) string { return cmp.Or(g.Sentence, "(erased)") }
