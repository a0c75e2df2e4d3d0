//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

func TestLogsAreJSONAndHoldNoKeysOrArguments(t *testing.T) {
	t.Parallel()
	const planted, wrongKey = "planted-4111-1111-1111-1111", "planted-wrong-key"
	// The embedded database, because its log goes through the program's too.
	secretsKey := harness.NewSecretsKey()
	c := newClusterOn(harness.NewEmbeddedDeployment(t).With("APPROVALD_SECRETS_KEY="+secretsKey, "APPROVALD_LOG_LEVEL=debug"), 1)
	agent, admin := c.agent(0), c.admin(0)
	refuse := func(context.Context, harness.Delivery) int { return http.StatusInternalServerError }
	receiver := harness.NewReceiver(t, admin, refuse, "approval.decided")
	reviewerKey := issueKey(t, admin, "reviewer", "rui").Key

	args := harness.Object{"card": planted, planted: true}
	asked := agent.Ask(harness.RefundRequest("thread", args))
	agent.Post("/v1/approvals", args).Expect(t, http.StatusUnprocessableEntity)
	c.replica(0).As(wrongKey).Get("/v1/me").Expect(t, http.StatusUnauthorized)
	agent.Get("/v1/approvals?key="+c.agentKey).Expect(t, http.StatusUnprocessableEntity)
	admin.Decide(asked.ID, harness.Object{"type": planted}).Expect(t, http.StatusUnprocessableEntity)
	c.replica(0).As(reviewerKey).Decide(asked.ID, harness.Edit(args)).Expect(t, http.StatusOK)
	refusal := admin.Decide(asked.ID, harness.Reject(planted)).Expect(t, http.StatusConflict)
	agent.Claim(asked.ID, planted).Expect(t, http.StatusOK)
	harness.Eventually(t, "a failed delivery to be retried", func() bool { return len(receiver.Deliveries()) > 1 })
	c.replica(0).Stop()

	log := c.replica(0).Stderr()
	for _, line := range harness.Lines(log) {
		var entry struct{ Time, Level, Msg string }
		if err := json.Unmarshal([]byte(line), &entry); err != nil || entry.Time == "" || entry.Level == "" || entry.Msg == "" {
			t.Errorf("not a JSON log entry: %s", line)
		}
	}
	if id := refusal.Header.Get("X-Request-Id"); id == "" || !strings.Contains(log, id) {
		t.Errorf("the log lacks the request id %q", id)
	}
	for _, secret := range []string{planted, wrongKey, c.agentKey, c.adminKey, reviewerKey, receiver.Secret, secretsKey} {
		if strings.Contains(log+c.replica(0).Stdout(), secret) {
			t.Errorf("the output holds %q", secret)
		}
	}
}

func TestMetricsAreOnlyOnTheirOwnListener(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 1)
	c.replica(0).As("").Get("/metrics").Expect(t, http.StatusNotFound)
	c.admin(0).Get("/metrics").Expect(t, http.StatusNotFound)

	metrics := harness.NewClient(t, c.replica(0).MetricsURL, c.adminKey)
	metrics.Get("/v1/me").Expect(t, http.StatusNotFound)
	if reply := metrics.Get("/metrics").Expect(t, http.StatusOK); !strings.Contains(string(reply.Body), "approvald_waiters") {
		t.Errorf("%s; want approvald's metrics", reply)
	}
}
