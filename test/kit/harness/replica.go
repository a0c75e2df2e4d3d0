//go:build e2e

package harness

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
)

// A Replica is a running `approvald serve`.
type Replica struct {
	*Process
	URL        string
	MetricsURL string
}

func awaitReplica(p *Process) *Replica {
	p.t.Helper()
	return &Replica{Process: p, URL: awaitLoggedURL(p, "listening"), MetricsURL: awaitLoggedURL(p, "serving metrics")}
}

func awaitLoggedURL(p *Process, message string) string {
	p.t.Helper()
	var entry struct{ Msg, Address string }
	p.Await("the log to say "+message, func() bool {
		return slices.ContainsFunc(Lines(p.Stderr()), func(line string) bool {
			return json.Unmarshal([]byte(line), &entry) == nil && entry.Msg == message
		})
	})
	return "http://" + entry.Address
}

// As returns a client of this replica that sends the key.
func (r *Replica) As(key string) *Client {
	return NewClient(r.t, r.URL, key)
}

// AwaitWaiters returns once exactly this many long-polls are parked on the replica.
func (r *Replica) AwaitWaiters(count int) {
	r.t.Helper()
	metrics := NewClient(r.t, r.MetricsURL, "")
	sample := fmt.Sprintf("approvald_waiters %d", count)
	r.Await("the metric "+sample, func() bool {
		return slices.Contains(Lines(string(metrics.Get("/metrics").Expect(r.t, http.StatusOK).Body)), sample)
	})
}
