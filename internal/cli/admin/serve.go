package admin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/platform/tracing"
	"github.com/approvald/approvald/internal/postgres/embedded"
	"github.com/approvald/approvald/internal/server"
)

func serveCommand() *cobra.Command {
	var settings serveSettings
	cmd := &cobra.Command{
		Use: "serve", Short: "Run the service", Args: cobra.NoArgs,
		Long: "Run the API and the inbox. It first sets up the database, or brings its schema up to date.\n" +
			"On SIGTERM or Ctrl-C it answers the long-polls that are waiting, and stops. See docs/operate/deploying.md.",
		Example: "  approvald serve --bootstrap --log-format text",
		RunE:    func(cmd *cobra.Command, _ []string) error { return serve(cmd, &settings) },
	}
	addSettings(cmd, settings.define)
	return cmd
}

func serve(cmd *cobra.Command, settings *serveSettings) (err error) {
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	log := newLogBatcher(cmd.ErrOrStderr())
	defer log.flush()
	config, err := settings.config(log)
	if err != nil {
		return err
	}
	if config.Tracer, err = tracing.FromEnvironment(ctx, config.Logger); err != nil {
		return err
	}
	defer config.Tracer.Close()
	db, err := settings.database.open(ctx, embedded.Start, createIfMissing, config.Logger)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.close()) }()
	config.Logger.Info("using the database", "location", db.location, "chosen_by", cmp.Or(settings.database.source, "the data directory"))
	config.Store = db.Store
	if db.embedded != nil {
		go func() {
			<-db.embedded.Done()
			stop()
		}()
	}

	if err := checkDatabase(ctx, db, settings, &config); err != nil {
		return err
	}
	if err := listen(ctx, settings, &config); err != nil {
		return err
	}
	if settings.bootstrap {
		if err := bootstrap(ctx, cmd, config); err != nil {
			return err
		}
	}
	// The live heap is a few megabytes, so a busy replica would collect garbage many times a second.
	// This is never touched, so it takes no memory itself.
	ballast := make([]byte, 16<<20)
	defer runtime.KeepAlive(ballast)
	err = server.Run(ctx, config)
	if db.embedded != nil {
		err = errors.Join(db.embedded.Err(), err)
	}
	return err
}

func checkDatabase(ctx context.Context, db *database, settings *serveSettings, config *server.Config) (err error) {
	if config.Secrets, err = openSecrets(ctx, db.Store, settings.secretsKey, settings.database.dataDir); err != nil {
		return err
	}
	if !db.CanListen() {
		config.Logger.Info("the database is behind a pooler, so other replicas' changes are found by polling; " +
			"APPROVALD_DATABASE_DIRECT_URL would have them heard at once")
	}
	durable, err := db.SyncsToDisk(ctx)
	if err == nil && !durable {
		config.Logger.Warn("the database server has fsync off, so a crash of its machine can lose acknowledged changes")
	}
	return err
}

func listen(ctx context.Context, settings *serveSettings, config *server.Config) (err error) {
	var sockets net.ListenConfig
	if config.Listener, err = sockets.Listen(ctx, "tcp", settings.listen); err != nil {
		return fmt.Errorf("%w; set APPROVALD_LISTEN to a free HOST:PORT", err)
	}
	config.LocalURL = localURL(config.Listener.Addr().String())
	if len(config.ChannelSettings) > 0 && config.PublicURL == "" {
		config.Logger.Warn("notices link to this replica's own address; set APPROVALD_PUBLIC_URL to the one that people use")
	}
	if settings.metricsListen != "" {
		if config.MetricsListener, err = sockets.Listen(ctx, "tcp", settings.metricsListen); err != nil {
			return fmt.Errorf("%w; set APPROVALD_METRICS_LISTEN to a free HOST:PORT", err)
		}
	}
	return nil
}
