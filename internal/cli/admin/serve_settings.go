package admin

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/approvald/approvald/internal/approval/receipt"
	"github.com/approvald/approvald/internal/cli/durationflag"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/internal/transport/limit"
)

const defaultListen = "127.0.0.1:8080"

// serveSettings are the flags and variables of serve, as they were given. config turns them into a server.Config.
type serveSettings struct {
	database              databaseSettings
	signIn                signInSettings
	channels              channelSettings
	listen, metricsListen string
	allowCIDRs            string
	corsOrigins           string
	mcpReviewers          bool
	secretsKey            string
	maxPending, rateLimit int
	logLevel, logFormat   string
	bootstrap             bool

	receiptLifetime, checkpointEvery, retention time.Duration

	admission limit.Limits
}

func (s *serveSettings) define(flags *pflag.FlagSet) {
	s.database.define(flags)
	s.signIn.define(flags)
	s.channels.define(flags)
	flags.StringVar(&s.listen, "listen", defaultListen, "the `address` of the API and the inbox, as HOST:PORT")
	flags.StringVar(&s.metricsListen, "metrics-listen", "", "the `address` of Prometheus metrics at /metrics, which need no key (default: off)")
	flags.StringVar(&s.allowCIDRs, "webhook-allow-cidrs", "", "the private `ranges` that webhooks may reach, comma-separated, such as 10.0.0.0/8")
	flags.StringVar(&s.corsOrigins, "cors-origins", "", "the `origins` whose pages may call the API, comma-separated")
	flags.BoolVar(&s.mcpReviewers, "mcp-reviewers", false, "let reviewers' keys list and decide over MCP, at /mcp")
	defineSecretsKey(flags, &s.secretsKey)
	flags.Var(durationflag.New(&s.receiptLifetime, receipt.DefaultLifetime, duration.Parse),
		"receipt-lifetime", "how long a receipt is good for; at least 1s")
	flags.Var(durationflag.New(&s.checkpointEvery, server.DefaultCheckpointEvery, duration.Parse),
		"checkpoint-every", "the least time between two audit checkpoints to one webhook endpoint; at least 1s")
	flags.Var(durationflag.New(&s.retention, 0, parseRetention),
		"retention", "erase approvals' content this long after they close, as in 90d; 6m is refused, as it could mean months (default: off)")
	flags.IntVar(&s.maxPending, "max-pending", server.DefaultMaxPending, "about how many approvals one agent may have pending")
	flags.IntVar(&s.rateLimit, "rate-limit", limit.DefaultRate, "how many requests a second one principal may make of this replica; 0 for no limit")
	flags.IntVar(&s.admission.Calls, "max-calls", limit.DefaultCalls, "how many calls may be in progress on this replica; one principal gets an eighth")
	flags.IntVar(&s.admission.Waits, "max-waits", limit.DefaultWaits, "how many long-polls and queued calls this replica holds; one principal gets half")
	flags.StringVar(&s.logLevel, "log-level", "info", "the lowest `level` to log: debug, info, warn or error")
	flags.StringVar(&s.logFormat, "log-format", "json", "the log's `format`: json or text")
	flags.BoolVar(&s.bootstrap, "bootstrap", false,
		"if no key exists yet, make an admin's and print it on stdout, with a sign-in link; otherwise say where the inbox is")
}

// config checks the settings that need no database, before one is started for nothing.
func (s *serveSettings) config(log io.Writer) (config server.Config, err error) {
	if config.MaxPending = s.maxPending; s.maxPending < 1 {
		return config, errors.New("APPROVALD_MAX_PENDING must be at least 1")
	}
	if config.RateLimit = s.rateLimit; s.rateLimit < 0 {
		return config, errors.New("APPROVALD_RATE_LIMIT must be a number of requests a second, or 0 for no limit")
	}
	if config.Admission = s.admission; min(s.admission.Calls, s.admission.Waits) < 1 {
		return config, errors.New("APPROVALD_MAX_CALLS and APPROVALD_MAX_WAITS must be at least 1")
	}
	if err := s.checkAddresses(); err != nil {
		return config, err
	}
	if s.secretsKey != "" {
		if _, err := loadSecrets(s.secretsKey, ""); err != nil {
			return config, err
		}
	}
	config.ReceiptLifetime = s.receiptLifetime
	config.CheckpointEvery = s.checkpointEvery
	config.Retention = s.retention
	if min(config.ReceiptLifetime, config.CheckpointEvery, cmp.Or(config.Retention, time.Second)) < time.Second {
		return config, errors.New("APPROVALD_RECEIPT_LIFETIME, APPROVALD_CHECKPOINT_EVERY and any APPROVALD_RETENTION must be at least 1s")
	}
	if config.Guard, err = webhook.NewGuard(s.allowCIDRs); err != nil {
		return config, err
	}
	if config.CORSOrigins, err = parseOrigins(s.corsOrigins); err != nil {
		return config, err
	}
	if err := s.signIn.configure(&config); err != nil {
		return config, err
	}
	if err := s.channels.configure(&config); err != nil {
		return config, err
	}
	config.MCPReviewers = s.mcpReviewers
	config.WaitsInHandlers = server.WaitsInHandlers
	config.Logger, err = s.logger(log)
	return config, err
}

// checkAddresses also refuses an empty one for the API, which Go would read as every interface.
func (s *serveSettings) checkAddresses() error {
	if _, _, err := net.SplitHostPort(s.listen); err != nil {
		return fmt.Errorf("APPROVALD_LISTEN is %q; use HOST:PORT, such as %s", s.listen, defaultListen)
	}
	if _, _, err := net.SplitHostPort(s.metricsListen); err != nil && s.metricsListen != "" {
		return fmt.Errorf("APPROVALD_METRICS_LISTEN is %q; use HOST:PORT, such as 127.0.0.1:9090", s.metricsListen)
	}
	return nil
}

func (s *serveSettings) logger(out io.Writer) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(s.logLevel)) != nil {
		return nil, fmt.Errorf("APPROVALD_LOG_LEVEL is %q; use debug, info, warn or error", s.logLevel)
	}
	options := &slog.HandlerOptions{Level: level}
	switch strings.ToLower(s.logFormat) {
	case "json":
		return slog.New(slog.NewJSONHandler(out, options)), nil
	case "text":
		return slog.New(slog.NewTextHandler(out, options)), nil
	}
	return nil, fmt.Errorf("APPROVALD_LOG_FORMAT is %q; use json or text", s.logFormat)
}

func parseOrigins(list string) ([]string, error) {
	var origins []string
	for _, text := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		origin := strings.TrimSuffix(text, "/")
		if parsed, err := url.Parse(origin); err != nil || parsed.Host == "" || !strings.EqualFold(origin, parsed.Scheme+"://"+parsed.Host) {
			return nil, fmt.Errorf("APPROVALD_CORS_ORIGINS: %q is not an origin such as https://ops.example.com", text)
		}
		origins = append(origins, origin)
	}
	return origins, nil
}
