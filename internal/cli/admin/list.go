package admin

import (
	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/cli/output"
)

// printList prints a table, or asJSON if the command was given --json.
func printList[T any](cmd *cobra.Command, asJSON any, header []string, items []T, row func(T) []string) error {
	if wantsJSON, _ := cmd.Flags().GetBool("json"); wantsJSON {
		return output.JSON(cmd.OutOrStdout(), asJSON)
	}
	rows := make([][]string, len(items))
	for i, item := range items {
		rows[i] = row(item)
	}
	return output.Table(cmd.OutOrStdout(), header, rows)
}

func listCommand(short string) *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: short, Args: cobra.NoArgs}
	cmd.Flags().Bool("json", false, "print JSON")
	return cmd
}
