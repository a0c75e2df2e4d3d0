//go:build e2e

// Package chaos runs three replicas under load and faults, and checks what their clients saw.
// The flags' defaults are the short form that `make test` runs. See docs/contribute/faults.md.
package chaos

import (
	"context"
	"flag"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/approvald/approvald/test/kit/harness"
)

var (
	approvals  = flag.Int("approvals", 300, "the least number of approvals")
	rounds     = flag.Int("rounds", 1, "how often each kind of fault happens")
	agents     = flag.Int("agents", 8, "approvals in progress at once")
	seed       = flag.Uint64("seed", 1, "chooses the faults' order and each approval's story; 0 picks one")
	limit      = flag.Duration("limit", 10*time.Minute, "fail if the run takes longer")
	standbyCut = flag.Duration("standby-cut", 12*time.Second, "how long the standby is cut off before the primary dies")
	plant      = flag.String("plant", "", "plant this bug, and pass only if the checker finds it")
)

func TestMain(m *testing.M) { harness.Main(m) }

func TestThePromiseHoldsUnderFaults(t *testing.T) {
	if *approvals < 1 || *rounds < 1 || *agents < 1 {
		t.Fatal("-approvals, -rounds and -agents must be at least 1")
	}
	if *seed == 0 {
		*seed = uint64(time.Now().UnixNano())
	}
	t.Logf("seed %d", *seed)
	r := newRun(t)
	bug := findBug(t, *plant)

	database := startDatabase(r, !bug.asynchronous)
	cluster := startCluster(r, bug.plantIn(r, harness.NewDeploymentOn(t, database.url())))
	receiver := startReceiver(r, cluster)
	auditor := newAuditor(r, cluster)
	ledgerLoad := startLedgerLoad(cluster)
	load := startLoad(r, cluster)

	faults := &faults{run: r, database: database, cluster: cluster, receiver: receiver, auditor: auditor, load: load}
	happened := faults.inject()
	load.awaitFinished(*approvals)
	records := load.stop()
	ledgerLoad.stop()
	t.Logf("the load ran for %s", r.now().Round(time.Second))

	addFinalReads(r, cluster, records)
	ledgerLoad.addFinalReads()
	receiver.addDeliveries(records)
	ledgerLoad.addEvents(auditor.addEvents(records))
	cluster.stop()

	verdict := judge(r, records)
	verdict.addLedger(ledgerLoad)
	verdict.log(t, happened)
	if *plant != "" {
		verdict.expectFound(t, bug.causes)
		return
	}
	verdict.expectClean(t)
	verdict.expectCoverage(t)
}

// A run is the test with its clock, and a context that a signal or the time limit ends. Every
// wait goes through it, so that an interrupted run fails as usual and its cleanups happen.
type run struct {
	t     *testing.T
	ctx   context.Context
	start time.Time
}

func newRun(t *testing.T) *run {
	ctx, stopNotifying := signal.NotifyContext(t.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	t.Cleanup(stopNotifying)
	ctx, cancel := context.WithTimeout(ctx, *limit)
	t.Cleanup(cancel)
	return &run{t: t, ctx: ctx, start: time.Now()}
}

func (r *run) now() time.Duration { return time.Since(r.start) }

// must fails the test on an error, or if the run has been ended.
func (r *run) must(err error) {
	r.t.Helper()
	if r.ctx.Err() != nil {
		r.t.Fatalf("the run was cut short: %v", context.Cause(r.ctx))
	}
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *run) await(what string, done func() bool) {
	r.t.Helper()
	harness.Eventually(r.t, what, func() bool {
		r.must(nil)
		return done()
	})
}

func (r *run) awaitAll(group *sync.WaitGroup) {
	r.t.Helper()
	stopped := make(chan struct{})
	go func() {
		group.Wait()
		close(stopped)
	}()
	select {
	case <-stopped:
	case <-r.ctx.Done():
	}
	r.must(nil)
}

// pause may be used by any goroutine. It reports whether the run goes on.
func (r *run) pause(d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-r.ctx.Done():
	}
	return r.ctx.Err() == nil
}
