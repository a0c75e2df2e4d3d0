package postgres

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// Two would halve the groups, and what a round trip costs both sides outweighs the wait for it.
	groupsInFlight = 1
	// A group this large has little more to gain, and goes at once, beside the one in flight.
	maxGroupSize = 16
	// After this, a slow group no longer holds back the next.
	maxGatherTime = 10 * time.Millisecond
	// A group that meets a lock breaks up, so that it neither stalls nor deadlocks its members.
	// It also skips the five custom plans that each connection would make for each size of a bulk.
	beginGroup = `SELECT set_config('lock_timeout', '20ms', true), set_config('plan_cache_mode', 'force_generic_plan', true)`
)

// pipeline sends the calls that arrive while others are in flight together: one round trip, and for
// writes one commit. A call on a quiet replica goes at once. If a group fails, it is rolled back
// and each of its calls is made alone, so no call fails because of a neighbour.
type pipeline struct {
	pool *pool
	// onlyReads means that no call waits for a row.
	onlyReads bool
	named     namedStatements

	mu       sync.Mutex
	waiting  []*call
	inFlight int
}

// call is one caller's statements, waiting in a pipeline.
type call struct {
	*statements
	done chan error
	// leads hands the first of a group the job of sending it. A new goroutine would have to grow a stack for that.
	leads chan []*call
}

var errTryAlone = errors.New("the group was rolled back")

// send returns once the batch has committed. Its callbacks may run twice, and only the last counts.
func (p *pipeline) send(ctx context.Context, batch *statements) error {
	if err := p.pool.checkStandby(); err != nil && !p.onlyReads {
		return err
	}
	for _, query := range batch.QueuedQueries {
		if err := p.named.number(ctx, query); err != nil {
			return err
		}
	}
	c := &call{batch, make(chan error, 1), make(chan []*call, 1)}
	p.mu.Lock()
	p.waiting = append(p.waiting, c)
	group := p.takeGroup()
	p.mu.Unlock()
	if group != nil {
		p.run(ctx, group)
	}

	var err error
	select {
	case err = <-c.done:
	case group = <-c.leads:
		p.run(ctx, group)
		err = <-c.done
	}
	if errors.Is(err, errTryAlone) {
		err = p.roundTrip(ctx, c)
	}
	return classify(err)
}

// takeGroup returns nil while the waiting calls should go on gathering.
func (p *pipeline) takeGroup() (group []*call) {
	if len(p.waiting) == 0 || p.inFlight >= groupsInFlight && len(p.waiting) < maxGroupSize {
		return nil
	}
	p.inFlight++
	group = p.waiting
	p.waiting = nil
	return group
}

func (p *pipeline) run(ctx context.Context, group []*call) {
	slow := time.AfterFunc(maxGatherTime, p.releaseSlot)
	err := p.roundTrip(ctx, group...)
	if slow.Stop() {
		p.releaseSlot()
	}
	// Only the server's own refusal of a statement shows that nothing was committed.
	if refused, ok := errors.AsType[*pgconn.PgError](err); ok && refused.SeverityUnlocalized == "ERROR" && len(group) > 1 {
		err = errTryAlone
	}
	for _, c := range group {
		c.done <- err
	}
}

// releaseSlot lets the next group go.
func (p *pipeline) releaseSlot() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.inFlight--
	if group := p.takeGroup(); group != nil {
		group[0].leads <- group
	}
}

// roundTrip sends the calls as one transaction.
func (p *pipeline) roundTrip(ctx context.Context, calls ...*call) error {
	var batch pgx.Batch
	if len(calls) > 1 && !p.onlyReads {
		batch.Queue(beginGroup)
	}
	merge(&batch, calls)
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	return p.pool.sendBatch(ctx, &batch)
}

// statements are those of one call, in order. They are committed together or not at all.
type statements struct {
	pgx.Batch
	lastRow *bulkRow
}

// queueRow returns where the row will say whether it was written.
func (s *statements) queueRow(row *bulkRow) (written *bool) {
	s.lastRow = row
	row.of.queue(&s.Batch, row)
	return &row.written
}

// merge queues the statements of several calls, whose order among themselves is free. A call that is
// only one row of a bulk shares a statement with its like.
func merge(batch *pgx.Batch, calls []*call) {
	var bulks []*bulkSQL
	rows := map[*bulkSQL][]*bulkRow{}
	for _, c := range calls {
		if row := c.lastRow; row != nil && c.Len() == 1 {
			if rows[row.of] == nil {
				bulks = append(bulks, row.of)
			}
			rows[row.of] = append(rows[row.of], row)
			continue
		}
		for _, query := range c.QueuedQueries {
			// A copy, since pgx keeps the state of one connection in it.
			batch.Queue(query.SQL, query.Arguments...).Fn = query.Fn
		}
	}
	for _, b := range bulks {
		b.queue(batch, rows[b]...)
	}
}
