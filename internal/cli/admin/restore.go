package admin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/approval/incident"
	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/postgres/backup"
	"github.com/approvald/approvald/internal/postgres/embedded"
)

func restoreCommand() *cobra.Command {
	var settings backupSettings
	cmd := &cobra.Command{
		Use: "restore FILE", Short: "Make a new, frozen database from a backup", Args: cobra.ExactArgs(1),
		Long: "Make a new database from a backup: in a data directory that has none, or with --database-url in an\n" +
			"empty database on a server. Nothing is replaced, and a restore that fails leaves no database.\n" +
			"Every workspace starts frozen, since approvals that have run may look unspent: see `approvald recovery`.",
		Example: "  approvald restore approvald-20260301T120000Z.tar.gz --data-dir /var/lib/approvald",
	}
	settings.addTo(cmd, "restore only the database, and neither look for its secrets key nor write that")
	onlyCheck := cmd.Flags().Bool("check", false, "only check that the file is whole, and that this release can restore it")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		file, err := os.Open(args[0])
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		// All of it is read first, so that a bad file touches nothing.
		found, err := checkBackup(cmd.Context(), file)
		if err != nil {
			return escapeError(fmt.Errorf("%s: %w", args[0], err))
		}
		if *onlyCheck {
			cmd.PrintErrf("%s is a whole backup, as of %s. %s\n", args[0], found.takenAt(), found.aboutKey())
			return nil
		}
		return runRestore(cmd, &settings, file)
	}
	return cmd
}

func checkBackup(ctx context.Context, file *os.File) (backupSummary, error) {
	from, err := readFromStart(file)
	if err != nil {
		return backupSummary{}, err
	}
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	if err := from.Check(); err != nil {
		return backupSummary{}, errors.Join(ctx.Err(), err)
	}
	return backupSummary{Manifest: from.Manifest, hasKey: from.SecretsKey != ""}, postgres.CheckRestorable(from.Manifest)
}

func readFromStart(file *os.File) (*backup.Reader, error) {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, fmt.Errorf("a backup is read twice, so it must be a file and not a pipe: %w", err)
	}
	return backup.NewReader(file)
}

// restoration is one run of `restore`.
type restoration struct {
	settings databaseSettings
	from     *backup.Reader
	// keyToWrite may be empty.
	keyToWrite string

	// Set once it is done.
	location string
	frozen   []incident.Restored
}

func runRestore(cmd *cobra.Command, settings *backupSettings, file *os.File) (err error) {
	r := restoration{settings: settings.database}
	if r.from, err = readFromStart(file); err != nil {
		return err
	}
	if r.keyToWrite, err = settings.keyToRestore(r.from); err != nil {
		return err
	}
	if err := r.settings.choose(); err != nil {
		return err
	}
	into := r.intoServer
	if r.settings.url == "" {
		into = r.intoDataDir
	}
	if err := into(cmd.Context()); err != nil {
		return err
	}
	cmd.PrintErrf("Restored the backup of %s into the database at %s.\n", backupSummary{Manifest: r.from.Manifest}.takenAt(), r.location)
	if r.keyToWrite != "" {
		dataDir, _ := orDefaultDataDir(r.settings.dataDir) // The key has been written there.
		cmd.PrintErrf("Its secrets key is in %s.\n", filepath.Join(dataDir, secrets.FileName))
	}
	return printFrozen(cmd, r.frozen)
}

func (r *restoration) intoServer(ctx context.Context) error {
	db, err := r.settings.open(ctx, embedded.Open, createIfMissing, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	r.location = db.location
	if err = r.load(ctx, db.Store); err != nil {
		err = fmt.Errorf("restoring into %s: %w", r.location, err)
	}
	return errors.Join(err, db.close())
}

func (r *restoration) intoDataDir(ctx context.Context) error {
	dataDir, err := orDefaultDataDir(r.settings.dataDir)
	if err != nil {
		return err
	}
	if r.location, err = filepath.Abs(dataDir); err != nil {
		return err
	}
	err = embedded.Fill(ctx, embedded.Options{DataDir: dataDir, BinDir: r.settings.binDir}, func(url string) error {
		store, err := postgres.Open(ctx, url, "")
		if err != nil {
			return asUnreachable(err)
		}
		defer store.Close()
		return r.load(ctx, store)
	})
	if errors.Is(err, embedded.ErrDatabaseExists) {
		return fmt.Errorf("%w, and a restore replaces nothing; give another --data-dir, or stop the service and move this one away", err)
	}
	return err
}

// load writes the key just before the commit, so that no crash leaves a database without it.
func (r *restoration) load(ctx context.Context, store *postgres.Store) (err error) {
	r.frozen, err = store.Restore(ctx, r.from, func() error {
		if r.keyToWrite == "" {
			return nil
		}
		if err := embedded.AddFile(r.settings.dataDir, secrets.FileName, r.keyToWrite); err != nil {
			return fmt.Errorf("writing the secrets key: %w", err)
		}
		return nil
	})
	return escapeError(err)
}
