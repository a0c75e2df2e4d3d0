package admin

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const healthTimeout = 5 * time.Second

// healthCommand exists because the container image has no shell and no curl.
func healthCommand() *cobra.Command {
	var listen string
	cmd := &cobra.Command{
		Use: "health", Short: "Exit 0 if the service on this machine is ready", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return checkReady(cmd.Context(), localURL(listen)) },
	}
	addSettings(cmd, func(flags *pflag.FlagSet) {
		flags.StringVar(&listen, "listen", defaultListen, "the `address` at which the service listens")
	})
	return cmd
}

func checkReady(ctx context.Context, url string) error {
	ctx, cancel := context.WithTimeout(ctx, healthTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url+"/readyz", nil)
	if err != nil {
		return err
	}
	response, err := new(http.Transport).RoundTrip(request) // No proxy.
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusOK {
		return nil
	}
	var refusal struct{ Detail string }
	_ = json.NewDecoder(io.LimitReader(response.Body, 4<<10)).Decode(&refusal) // The status will do for any other reply.
	return escapeError(fmt.Errorf("%s is not ready: %s", url, cmp.Or(refusal.Detail, response.Status)))
}
