//go:build e2e

package conformance

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/approvald/approvald/test/kit/harness"
)

// Only a failing test waits this long. Some frameworks take many seconds to import.
const patience = 5 * time.Minute

// A shorter one takes the CPU from the frameworks, and slows the suite.
const pollInterval = 100 * time.Millisecond

// A trial is one scenario on one adapter.
type trial struct {
	*testing.T
	*rig
	model  model
	job    job
	isBusy bool

	// earlier counts the approvals of the rig's earlier trials.
	earlier int

	// answers are the reviewer's decisions for each order, in turn. Any other request is rejected.
	answers  map[string][]object
	reviewed map[string]bool
	// unexpected are the requests that had no answer left.
	unexpected []string
	// refused are the decisions that the service did not take, after which the reviewer rejected.
	refused []harness.Reply

	mu       sync.Mutex
	runs     []run
	failures int // How many of the tool's next runs raise.
}

// attempt has the driver do the job, and reviews whatever it asks meanwhile.
func (t *trial) attempt(do string) result {
	t.Helper()
	t.job.Do = do
	t.isBusy = true
	driver, jobs := t.runningDriver(), t.jobs
	deadline, tick := time.After(patience), time.Tick(pollInterval)
	for {
		select {
		case jobs <- t.job:
			jobs = nil
		case ended := <-t.results:
			t.isBusy = false
			return ended
		case <-tick:
			if driver.HasExited() {
				t.Fatalf("the driver exited:\n%s", driver.Stderr())
			}
			if jobs == nil && do == "run" {
				t.review()
			}
		case <-deadline:
			t.Fatalf("the driver never finished:\n%s", driver.Stderr())
		}
	}
}

// finish runs the agent to its final answer.
func (t *trial) finish() {
	t.Helper()
	t.wantDone(t.attempt("run"))
}

func (t *trial) wantDone(ended result) {
	t.Helper()
	t.wantStatus(ended, "done")
	if !strings.Contains(ended.Output, finalAnswer) {
		t.Errorf("the agent ended with %q, want the model's final answer", ended.Output)
	}
}

func (t *trial) wantStatus(ended result, want string) {
	t.Helper()
	if ended.Error != "" || ended.Status != want {
		t.Fatalf("%s ended as %q, want %q\n%s", t.job.Do, ended.Status, want, ended.Error)
	}
}

func (t *trial) wantModelSaw(texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !t.model.hasSeen(text) {
			t.Errorf("the model never saw %q", text)
		}
	}
}

// answerByWebhook reviews the open pause, and makes its callback the next job's.
func (t *trial) answerByWebhook() {
	t.Helper()
	decided := t.review()
	if len(decided) != 1 {
		t.Fatalf("%d approvals were pending, want 1", len(decided))
	}
	for {
		delivery := harness.Receive(t.T, "the callback", t.deliveries)
		if delivery.Approval.ID == decided[0] {
			t.job.Webhook = &webhook{Body: string(delivery.Body), Headers: map[string]string{}, Secret: t.endpoint.Secret}
			for name := range delivery.Header {
				t.job.Webhook.Headers[strings.ToLower(name)] = delivery.Header.Get(name)
			}
			return
		}
	}
}
