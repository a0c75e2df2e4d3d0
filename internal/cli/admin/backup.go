package admin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/platform/atomicfile"
	"github.com/approvald/approvald/internal/postgres/backup"
	"github.com/approvald/approvald/internal/postgres/embedded"
)

func backupCommand() *cobra.Command {
	var settings backupSettings
	cmd := &cobra.Command{
		Use: "backup {FILE | DIRECTORY}", Short: "Write the database and its secrets key to one new file", Args: cobra.ExactArgs(1),
		Long: "Write the database and its secrets key to one new file, and print that file's path.\n" +
			"It works whether the service is running or not, and changes nothing. In a directory, the file is\n" +
			"named for the time. A key that is given by setting is checked, and left out of the file.\n" +
			"The file is not encrypted: guard it like the database.",
		Example: "  approvald backup /var/backups/approvald",
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := backupPath(args[0])
			if err != nil {
				return err
			}
			return runBackup(cmd, &settings, path)
		},
	}
	settings.addTo(cmd, "leave the secrets key out of the file, and do not look for it")
	return cmd
}

func backupPath(given string) (string, error) {
	if given == "" || given == "-" {
		return "", errors.New("give a file or a directory to write to")
	}
	if info, err := os.Stat(given); err == nil && info.IsDir() {
		return filepath.Join(given, "approvald-"+time.Now().UTC().Format("20060102T150405Z")+".tar.gz"), nil
	}
	if _, err := os.Stat(filepath.Dir(given)); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is no directory %s to write to", filepath.Dir(given))
	}
	return given, nil
}

func runBackup(cmd *cobra.Command, settings *backupSettings, path string) error {
	var written backupSummary
	err := atomicfile.Create(path, func(draft *os.File) (err error) {
		written, err = writeBackup(cmd.Context(), settings, draft)
		return err
	})
	if taken, ok := errors.AsType[*fs.PathError](err); ok && taken.Path == path && errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and a backup replaces nothing; give another name, or a directory", path)
	}
	if err != nil {
		return fmt.Errorf("no backup was made: %w", err)
	}
	cmd.PrintErrf("Backed up the database at %s, as of %s. %s\n", written.location, written.takenAt(), written.aboutKey())
	_, err = fmt.Fprintln(cmd.OutOrStdout(), path)
	return err
}

func writeBackup(ctx context.Context, settings *backupSettings, file *os.File) (written backupSummary, err error) {
	db, err := settings.database.open(ctx, embedded.Open, failIfMissing, slog.New(slog.DiscardHandler))
	if err != nil {
		return written, err
	}
	err = db.Snapshot(ctx, func(manifest backup.Manifest, copyOut backup.CopyOut) error {
		key, err := settings.keyToBackUp(manifest)
		if err != nil {
			return err
		}
		written = backupSummary{Manifest: manifest, hasKey: key != "", location: db.location}
		return backup.Write(file, manifest, key, copyOut)
	})
	return written, errors.Join(err, db.close())
}

// backupSummary is what the commands say of a backup.
type backupSummary struct {
	backup.Manifest
	hasKey   bool
	location string
}

func (b backupSummary) takenAt() string { return b.TakenAt.UTC().Format(time.RFC3339) }

func (b backupSummary) aboutKey() string {
	switch {
	case b.hasKey:
		return "The file holds the secrets key."
	case b.SecretsKeyFingerprint == "":
		return "The database has no secrets key yet."
	}
	return "The file does not hold the secrets key, and a restore needs it: keep it elsewhere."
}
