package approvald

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/approvald/approvald/sdk/go/oapi"
)

// Stats is the backlog, and what came of the approvals that closed in a period.
type Stats struct {
	oapi.Stats
	// Raw is the service's own JSON.
	Raw json.RawMessage `json:"-"`
}

// UnmarshalJSON fills in the fields and Raw.
func (s *Stats) UnmarshalJSON(data []byte) error {
	*s = Stats{Raw: bytes.Clone(data)}
	return json.Unmarshal(data, &s.Stats)
}

// StatsOptions is a period of whole days. The zero value is the last 30.
type StatsOptions struct {
	// Since and Until each stand for the UTC day that they fall in, and both days count.
	Since, Until time.Time
}

// Stats reads the figures, with a viewer's or an admin's key.
func (c *Client) Stats(ctx context.Context, options StatsOptions) (*Stats, error) {
	params := oapi.GetStatsParams{Since: formatDay(options.Since), Until: formatDay(options.Until)}
	return callFor(ctx, c, func(ctx context.Context) (*http.Response, error) { return c.api.GetStats(ctx, params) },
		func(stats *Stats) bool { return stats.Since != "" && stats.Until != "" })
}

func formatDay(moment time.Time) string {
	if moment.IsZero() {
		return ""
	}
	return moment.UTC().Format(time.DateOnly)
}
