package gate

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/approvald/approvald/internal/gate/config"
	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/atomicfile"
	"github.com/approvald/approvald/internal/platform/secrets"
	approvald "github.com/approvald/approvald/sdk/go"
)

// outbox has a caller's results from the end of their runs until the service has taken them for review.
// Each is in a file, so that it outlasts the gate, and encrypted, since a file server may reach that.
type outbox struct {
	caller *caller
	dir    string
	box    *secrets.Box

	mu       sync.Mutex
	byThread map[string]*submission
}

// submission is one result on its way to the service.
type submission struct {
	// runID is the approval that it ran on.
	runID string
	done  chan struct{}
	err   error
}

func prepareResultsDir(settings *config.Config) (string, error) {
	if !slices.ContainsFunc(settings.Upstreams, config.Upstream.ReviewsResults) {
		return "", nil
	}
	dir, err := settings.StatePath("results")
	if err != nil {
		return "", err
	}
	var trial string
	if err = os.MkdirAll(dir, 0o700); err == nil {
		trial, err = os.MkdirTemp(dir, "trial")
	}
	if err != nil {
		return "", fmt.Errorf("review_result needs a folder to keep results in during an outage; set state_dir: %w", err)
	}
	return dir, os.Remove(trial)
}

func newOutbox(c *caller) *outbox {
	gateKey := c.gate.options.Key
	box, _ := secrets.FromKey(hex.EncodeToString(keyedHash(gateKey, "outbox key", c.key))) // The key has the right length.
	name := hex.EncodeToString(keyedHash(gateKey, "outbox name", c.key)[:16])
	return &outbox{caller: c, dir: filepath.Join(c.gate.resultsDir, name), box: box, byThread: map[string]*submission{}}
}

// resume submits what an earlier gate has left.
func (o *outbox) resume() {
	left, _ := os.ReadDir(o.dir) // Usually there is no folder.
	for _, file := range left {
		if filepath.Ext(file.Name()) == "" {
			o.find(file.Name())
		}
	}
}

func (o *outbox) add(request approvald.ApprovalRequest) *submission {
	o.mu.Lock()
	defer o.mu.Unlock()
	path := filepath.Join(o.dir, request.ThreadID)
	err := os.MkdirAll(o.dir, 0o700)
	if err == nil {
		err = atomicfile.Create(path, func(draft *os.File) error {
			_, err := draft.Write(o.box.Encrypt(string(protocol.Encode(request)), request.ThreadID))
			return err
		})
	}
	if err != nil {
		o.caller.gate.log.Error("a result is only in memory until the service has it", "cause", err)
	}
	return o.start(request)
}

// find returns nil unless a call's result is on its way, or has just been refused.
func (o *outbox) find(thread string) *submission {
	o.mu.Lock()
	defer o.mu.Unlock()
	if found := o.byThread[thread]; found != nil {
		return found
	}
	stored, err := os.ReadFile(filepath.Join(o.dir, thread)) //nolint:gosec // The gate made the name.
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	var request approvald.ApprovalRequest
	var plain string
	if err == nil {
		plain, err = o.box.Decrypt(stored, thread)
	}
	if err != nil || json.Unmarshal([]byte(plain), &request) != nil {
		o.caller.gate.log.Error("a kept result cannot be read", "file", filepath.Join(o.dir, thread), "cause", err)
		return nil
	}
	return o.start(request)
}

func (o *outbox) start(request approvald.ApprovalRequest) *submission {
	g := o.caller.gate
	thread := request.ThreadID
	started := &submission{runID: request.ActionRequests[0].ToolCallID, done: make(chan struct{})}
	o.byThread[thread] = started
	go func() {
		defer close(started.done)
		var warn sync.Once
		started.err = retry(g.life, func() error {
			posted, err := o.caller.firstWithSeal(g.life, thread, o.caller.seal(request))
			if err == nil && posted == nil {
				_, err = o.caller.postSealed(g.life, request)
			}
			if err != nil {
				warn.Do(func() {
					g.log.Warn("a result waits for the service to take it", "approval", started.runID, "cause", err)
				})
			}
			return err
		})
		if started.err != nil && isTransient(started.err) {
			return // The next gate goes on with it.
		}
		_ = os.Remove(filepath.Join(o.dir, thread)) // Another gate may have been first.
		if started.err == nil {
			o.forget(thread, started)
			return
		}
		g.log.Error("the service has refused a result", "approval", started.runID, "cause", started.err)
		time.AfterFunc(g.config.ValidFor, func() { o.forget(thread, started) })
	}()
	return started
}

func (o *outbox) forget(thread string, ended *submission) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.byThread[thread] == ended {
		delete(o.byThread, thread)
	}
}
