package admin

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/audit/export"
	"github.com/approvald/approvald/internal/platform/display"
)

func auditVerifyCommand() *cobra.Command {
	var keyFiles, checkpointFiles []string
	cmd := &cobra.Command{
		Use: "verify FILE", Short: "Check an export, with no server or database", Args: cobra.ExactArgs(1),
		Long: "Check an export's chain, content and checkpoint, with no server or database. FILE may be - for stdin.\n" +
			"It exits 0 only if all holds, and otherwise names the first bad entry.",
		Example: "  approvald audit verify audit.jsonl --public-key jwks.json --checkpoint last-month.jsonl",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var trust export.Trust
			if trust.Keys, err = readEach("--public-key", keyFiles, export.ReadKeys); err != nil {
				return escapeError(err)
			}
			if trust.Earlier, err = readEach("--checkpoint", checkpointFiles, export.ReadEarlier); err != nil {
				return escapeError(err)
			}
			return escapeError(verifyExport(cmd, args[0], trust))
		},
	}
	cmd.Flags().StringArrayVar(&keyFiles, "public-key", nil, "a `file` of trusted keys: a JWKS, a JWK, its x, or PEM; repeatable")
	cmd.Flags().StringArrayVar(&checkpointFiles, "checkpoint", nil,
		"a `file` with an earlier checkpoint: its JSON, its JWS, a webhook's body, or an export; repeatable")
	return cmd
}

func readEach[T any](flag string, paths []string, read func(io.Reader) ([]T, error)) (all []T, err error) {
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
		items, err := read(file)
		_ = file.Close()
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", flag, path, err)
		}
		all = append(all, items...)
	}
	return all, nil
}

func verifyExport(cmd *cobra.Command, path string, trust export.Trust) error {
	in := cmd.InOrStdin()
	name := "stdin"
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		in = file
		name = path
	}
	report, err := export.Verify(cmd.Context(), in, trust)
	if err != nil {
		return fmt.Errorf("%s does not verify: %w", name, err)
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), describeVerified(report, trust))
	return err
}

// describeVerified also says what was not proved, which exit code 0 cannot.
func describeVerified(report *export.Report, trust export.Trust) string {
	checkpoint := report.Checkpoint
	lines := []string{
		fmt.Sprintf("Verified %d events of workspace %s, with %d contents present and %d erased.",
			checkpoint.Seq, display.Line(checkpoint.Workspace), report.Contents, report.Erased),
		fmt.Sprintf("The checkpoint was signed at %s by the key %s.",
			time.Unix(checkpoint.IssuedAt, 0).UTC().Format(time.RFC3339), checkpoint.Key.KeyID),
	}
	if report.Withheld > 0 {
		lines = append(lines, fmt.Sprintf("%d more contents are withheld, because the policy masks values in them.", report.Withheld),
			"Not proved: that those are intact. Verify an export made on the database with --unmasked.")
	}
	if len(trust.Keys) == 0 {
		lines = append(lines, "Not proved: who made this file. That key came from the file itself, and anybody can sign\n"+
			"a log of their own making. Pass --public-key with a key that you got another way.")
	}
	if len(trust.Earlier) == 0 {
		lines = append(lines, "Not proved: that the database was not rewritten before this export. Pass --checkpoint\n"+
			"with one that was kept outside it.")
	} else {
		lines = append(lines, fmt.Sprintf("Earlier checkpoints lie on this chain, and vouch for it up to seq %d.", report.Anchored))
	}
	return strings.Join(lines, "\n")
}
