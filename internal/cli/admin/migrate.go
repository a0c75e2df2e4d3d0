package admin

import (
	"github.com/spf13/cobra"
)

func migrateCommand() *cobra.Command {
	cmd := withDatabase(&cobra.Command{
		Use: "migrate", Short: "Bring the database's schema up to date", Args: cobra.NoArgs,
		Long: "Bring the database's schema up to date, and set up the database if there is none.\n" +
			"serve and most other commands migrate by themselves, unless APPROVALD_AUTO_MIGRATE is false.",
	}, createIfMissing, func(cmd *cobra.Command, _ *database, _ []string) error {
		cmd.PrintErrln("The schema is up to date.")
		return nil
	})
	// Opening the store migrates, and here it must even where the setting says not to.
	_ = cmd.Flags().Set("auto-migrate", "true")
	_ = cmd.Flags().MarkHidden("auto-migrate")
	return cmd
}
