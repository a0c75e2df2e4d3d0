package service

import (
	"context"
	"sync"
	"time"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/postgres"
)

// Counting a large backlog is too slow to do for every create.
const (
	recountEvery     = 10 * time.Second
	recountFullEvery = time.Second
)

// quota bounds each agent's pending approvals, approximately: between counts a replica knows
// only of its own creates and closes.
type quota struct {
	limit int
	count func(context.Context, postgres.Scope) (int, error)

	mu      sync.Mutex
	tallies map[postgres.Scope]tally
}

type tally struct {
	pending   int
	countedAt time.Time
}

func newQuota(limit int, count func(context.Context, postgres.Scope) (int, error)) *quota {
	return &quota{limit: limit, count: count, tallies: map[postgres.Scope]tally{}}
}

func (q *quota) full(ctx context.Context, agent postgres.Scope) (bool, error) {
	q.mu.Lock()
	known := q.tallies[agent]
	age := time.Since(known.countedAt)
	stale := age > recountEvery || known.pending >= q.limit && age > recountFullEvery
	if stale {
		q.tallies[agent] = tally{known.pending, time.Now()} // Others go on with the old figure meanwhile.
	}
	q.mu.Unlock()
	if !stale {
		return known.pending >= q.limit, nil
	}

	counted, err := q.count(ctx, agent)
	if err != nil {
		return false, err
	}
	q.add(agent, counted-known.pending)
	return counted >= q.limit, nil
}

func (q *quota) add(agent postgres.Scope, change int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	known := q.tallies[agent]
	known.pending += change
	q.tallies[agent] = known
}

// check refuses an agent that is at its limit.
func (q *quota) check(ctx context.Context, agent postgres.Scope) error {
	if full, err := q.full(ctx, agent); !full {
		return err
	}
	return problem.New(problem.TooManyPending,
		"this agent has %d approvals pending, which is the limit (APPROVALD_MAX_PENDING); wait for decisions, or cancel some", q.limit)
}
