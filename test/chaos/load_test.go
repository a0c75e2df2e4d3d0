//go:build e2e

package chaos

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/approvald/approvald/test/chaos/history"
)

// A load is agents that each see one approval through after another.
type load struct {
	*run
	started  atomic.Int64
	stopping atomic.Bool
	agents   sync.WaitGroup

	mu      sync.Mutex
	records map[string]*history.Record // by thread
}

func startLoad(r *run, c *cluster) *load {
	l := &load{run: r, records: map[string]*history.Record{}}
	for range *agents {
		l.agents.Go(func() {
			for !l.stopping.Load() && r.ctx.Err() == nil {
				record := tell(c, int(l.started.Add(1)))
				l.mu.Lock()
				l.records[record.Thread] = record
				l.mu.Unlock()
			}
		})
	}
	r.t.Cleanup(l.agents.Wait)
	return l
}

func (l *load) finished() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.records)
}

// awaitFinished has no limit of its own while approvals keep finishing.
func (l *load) awaitFinished(count int) {
	for done := l.finished(); done < count; done = l.finished() {
		l.await(fmt.Sprintf("more than %d approvals to finish", done), func() bool { return l.finished() > done })
	}
}

// stop lets the approvals in progress finish.
func (l *load) stop() map[string]*history.Record {
	l.stopping.Store(true)
	l.awaitAll(&l.agents)
	return l.records
}
