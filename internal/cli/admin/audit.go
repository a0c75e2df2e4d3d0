package admin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/audit/export"
	"github.com/approvald/approvald/internal/service"
	approvald "github.com/approvald/approvald/sdk/go"
)

func auditCommand() *cobra.Command {
	return commandGroup("audit", "Export the audit log, and verify an export", auditExportCommand(), auditVerifyCommand())
}

// auditExport is one run of `audit export`.
type auditExport struct {
	url, key string
	format   export.Format
}

func auditExportCommand() *cobra.Command {
	var e auditExport
	cmd := withAuditSource(&cobra.Command{
		Use: "export", Short: "Write the audit log to stdout, ending in a signed checkpoint", Args: cobra.NoArgs,
		Long: "Write the audit log to stdout, ending in a signed checkpoint.\n" +
			"With a viewer's or an admin's key, it asks the service. With no key, or with one of the flags\n" +
			"--database-url, --data-dir and --workspace, it reads the database.\n" +
			"Content in which the policy masks anything is withheld, unless --unmasked is given.",
		Example: "  approvald audit export > audit.jsonl",
	}, e.fromDatabase)
	cmd.Flags().StringVar((*string)(&e.format), "format", string(export.JSONLines), "the `format`: jsonl, which can be verified, or csv for spreadsheets")
	addSettings(cmd, func(flags *pflag.FlagSet) {
		flags.StringVar(&e.url, "url", "", "the service's `URL` (default: "+approvald.DefaultURL+")")
		flags.StringVar(&e.key, "key", "", "a viewer's or an admin's `key`")
	})

	openDatabase := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		unmasked, _ := cmd.Flags().GetBool("unmasked")
		switch e.format = export.Format(strings.ToLower(string(e.format))); {
		case e.format != export.JSONLines && e.format != export.CSV:
			return fmt.Errorf("--format is %q; use jsonl or csv", e.format)
		case slices.ContainsFunc([]string{"database-url", "data-dir", "workspace"}, cmd.Flags().Changed):
			return openDatabase(cmd, args)
		case unmasked && (e.key != "" || cmd.Flags().Changed("url")):
			return errors.New("--unmasked works only when reading the database; pass --database-url, --data-dir or --workspace")
		case e.key != "":
			return escapeError(e.fromService(cmd))
		case cmd.Flags().Changed("url") || cmd.Flags().Changed("key"):
			return errors.New("no key: set APPROVALD_KEY or pass --key; `approvald keys create --role viewer` makes one")
		}
		return openDatabase(cmd, args)
	}
	return cmd
}

func (e *auditExport) fromService(cmd *cobra.Command) error {
	client, err := approvald.New(cmp.Or(e.url, approvald.DefaultURL), e.key)
	if err != nil {
		return err
	}
	lines, err := client.ExportAudit(cmd.Context())
	if err != nil {
		return err
	}
	defer func() { _ = lines.Close() }()
	progress := newExportProgress(cmd.ErrOrStderr(), cmd.OutOrStdout())
	progress.total.Store(lines.Events)
	return e.print(cmd, lines, progress)
}

func (e *auditExport) fromDatabase(cmd *cobra.Command, source export.Source) error {
	progress := newExportProgress(cmd.ErrOrStderr(), cmd.OutOrStdout())
	counted := func(ctx context.Context, _ func(int64), each func(*audit.Entry) error) (audit.Checkpoint, error) {
		return source(ctx, progress.total.Store, each)
	}
	lines, into := io.Pipe()
	var writer sync.WaitGroup
	writer.Go(func() { into.CloseWithError(export.Write(cmd.Context(), into, counted)) })
	defer writer.Wait()
	defer func() { _ = lines.Close() }() // It stops the writer if printing fails first.
	return e.print(cmd, lines, progress)
}

func (e *auditExport) print(cmd *cobra.Command, lines io.Reader, progress *exportProgress) error {
	defer progress.finish()
	return export.Convert(cmd.OutOrStdout(), lines, e.format, progress.advance)
}

// withAuditSource makes cmd a command that exports a workspace's chain from the database.
func withAuditSource(cmd *cobra.Command, run func(cmd *cobra.Command, source export.Source) error) *cobra.Command {
	openBox := addSecretsKeySetting(cmd)
	unmasked := cmd.Flags().Bool("unmasked", false, "include content that holds masked values; only when reading the database")
	return inWorkspace(cmd, func(cmd *cobra.Command, op operator, _ []string) error {
		box, err := openBox(op.store)
		if err == nil {
			err = op.store.SigningKeys.Ensure(cmd.Context(), box)
		}
		if err != nil {
			return err
		}
		log := service.New(service.Config{Store: op.store, Secrets: box}).Audit
		return run(cmd, func(ctx context.Context, begin func(int64), each func(*audit.Entry) error) (audit.Checkpoint, error) {
			return log.Export(ctx, op.caller, *unmasked, begin, each)
		})
	})
}
