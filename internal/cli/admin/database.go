package admin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/approvald/approvald/internal/platform/datadir"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/postgres/embedded"
)

// databaseSettings say where the data is: on a PostgreSQL server, or in the embedded database that
// approvald runs from a data directory. choose decides between them, and open connects.
type databaseSettings struct {
	url, directURL  string
	dataDir, binDir string
	migrate         bool
	// anySchema is for a command that takes the database as it finds it.
	anySchema bool

	flags *pflag.FlagSet
	// source is the setting that gave url, once choose has run.
	source string
}

func (s *databaseSettings) define(flags *pflag.FlagSet) {
	flags.StringVar(&s.url, "database-url", "", "the `URL` of a database on PostgreSQL 15 to 18 (default: DATABASE_URL, or else the embedded database)")
	flags.StringVar(&s.directURL, "database-direct-url", "", "the `URL` of the same database without its pooler, so that replicas hear of changes at once")
	flags.StringVar(&s.dataDir, "data-dir", "",
		"the `directory` of the embedded database and secrets.key; as a flag, it beats a URL in a variable (default: the user's data directory)")
	flags.StringVar(&s.binDir, "postgres-bin-dir", "", "the `directory` of PostgreSQL's programs, for the embedded database (default: searched for)")
	flags.BoolVar(&s.migrate, "auto-migrate", true, `bring the schema up to date first; if false, an old schema is an error until you run "approvald migrate"`)
	ignoreVariableWith(flags, "database-url", "data-dir")
	ignoreVariableWith(flags, "database-direct-url", "data-dir", "database-url")
	s.flags = flags
}

// addWithoutMigration gives cmd the settings, for a database that it must not migrate.
func (s *databaseSettings) addWithoutMigration(cmd *cobra.Command) {
	s.anySchema = true
	addSettings(cmd, s.define)
	_ = cmd.Flags().MarkHidden("auto-migrate")
}

func orDefaultDataDir(dataDir string) (string, error) {
	if dataDir != "" {
		return dataDir, nil
	}
	return datadir.Default()
}

// database is an open store, with the embedded server under it if there is one.
type database struct {
	*postgres.Store
	embedded *embedded.DB
	// location is the data directory, or the server's address and the database's name.
	location string
}

// ifMissing is what a command does where there is no database. Most must fail: on a new, empty
// one they would report success, and a hold would hold nothing.
type ifMissing bool

const (
	failIfMissing   ifMissing = false
	createIfMissing ifMissing = true
)

const howToFindTheDatabase = "give this command the --data-dir or --database-url (APPROVALD_DATA_DIR, APPROVALD_DATABASE_URL) " +
	"that the service has; to start a new database, run `approvald serve` or `approvald migrate`"

type startEmbedded func(context.Context, embedded.Options) (*embedded.DB, error)

func (s *databaseSettings) open(ctx context.Context, start startEmbedded, missing ifMissing, logger *slog.Logger) (*database, error) {
	db := new(database)
	if err := s.choose(); err != nil {
		return nil, err
	}
	url := s.url
	if url == "" {
		dataDir, err := orDefaultDataDir(s.dataDir)
		if err != nil {
			return nil, err
		}
		if db.location, err = filepath.Abs(dataDir); err != nil {
			return nil, err
		}
		db.embedded, err = start(ctx, embedded.Options{DataDir: dataDir, MustExist: missing == failIfMissing, BinDir: s.binDir, Logger: logger})
		if errors.Is(err, embedded.ErrNoDatabase) {
			return nil, fmt.Errorf("%w; %s", err, howToFindTheDatabase)
		}
		if err != nil {
			return nil, err
		}
		url = db.embedded.URL()
	}
	if err := s.connect(ctx, db, url, missing, logger); err != nil {
		if db.embedded == nil {
			err = fmt.Errorf("%s: %w", s.urlSettings(), err)
		}
		return nil, errors.Join(err, db.close())
	}
	return db, nil
}

func (s *databaseSettings) connect(ctx context.Context, db *database, url string, missing ifMissing, logger *slog.Logger) (err error) {
	if db.Store, err = postgres.Open(ctx, url, s.directURL); err != nil {
		return asUnreachable(err)
	}
	db.location = cmp.Or(db.location, db.Location())
	switch found, err := db.HasSchema(ctx); {
	case err != nil:
		return err
	case found:
	case missing == failIfMissing:
		return fmt.Errorf("no database at %s: it has none of approvald's tables; %s", db.location, howToFindTheDatabase)
	default:
		if err := s.checkSecondDatabase(); err != nil {
			return err
		}
	}
	if s.anySchema {
		return nil
	}
	if s.migrate {
		slow := time.AfterFunc(5*time.Second, func() { logger.Info("still migrating; a backup in progress makes a migration wait") })
		defer slow.Stop()
		if err := db.Migrate(ctx); err != nil {
			return s.withAdvice(err)
		}
	}
	return db.CheckSchema(ctx)
}

func (s *databaseSettings) withAdvice(err error) error {
	if errors.Is(err, postgres.ErrSchemaTaken) && s.source == genericURLVariable {
		return fmt.Errorf("%w; for the embedded database, unset %s or pass --data-dir", err, genericURLVariable)
	}
	return err
}

// asUnreachable drops the API's advice to try again, since here the URL is as likely to be wrong.
func asUnreachable(err error) error {
	if known, ok := errors.AsType[*problem.Error](err); ok && known.Cause != nil {
		return fmt.Errorf("cannot reach the database: %w", known.Cause)
	}
	return err
}

func (db *database) close() error {
	if db.Store != nil {
		db.Close()
	}
	if db.embedded != nil {
		return db.embedded.Close()
	}
	return nil
}

// withDatabase makes cmd a short-lived command on the database. It works whether serve is running or not.
func withDatabase(cmd *cobra.Command, missing ifMissing, run func(cmd *cobra.Command, db *database, args []string) error) *cobra.Command {
	var settings databaseSettings
	addSettings(cmd, settings.define)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		db, err := settings.open(cmd.Context(), embedded.Open, missing, slog.New(slog.DiscardHandler))
		if err != nil {
			return err
		}
		return errors.Join(run(cmd, db, args), db.close())
	}
	return cmd
}

// withStore is withDatabase for a command that needs only the store of one that exists.
func withStore(cmd *cobra.Command, run func(cmd *cobra.Command, store *postgres.Store, args []string) error) *cobra.Command {
	return withDatabase(cmd, failIfMissing, func(cmd *cobra.Command, db *database, args []string) error { return run(cmd, db.Store, args) })
}
