package limit

import (
	"context"
	"slices"
	"sync"
)

// pool shares out a fixed amount. A principal gets more only while what is free covers that and reserve
// times what it already holds. So one principal gets about 1/(reserve+1) of the pool, n greedy ones get
// 1/(reserve+n) each, and there is still room for a newcomer.
type pool struct {
	reserve int64

	mu   sync.Mutex
	free int64
	held map[PrincipalKey]int64
	// queues are served in turn. No queue's first request fits, or it would have been granted.
	queues  []*queue
	queueOf map[PrincipalKey]*queue
}

// queue is one principal's waiting requests, oldest first.
type queue struct {
	who      PrincipalKey
	requests []*request
}

type request struct {
	amount  int64
	granted chan struct{}
}

func newPool(size, reserve int64) *pool {
	return &pool{reserve: reserve, free: size, held: map[PrincipalKey]int64{}, queueOf: map[PrincipalKey]*queue{}}
}

// Reservation is a part of a limit that somebody has taken. The zero Reservation is nothing.
type Reservation struct {
	from   *pool
	who    PrincipalKey
	amount int64
}

// Release gives it back. Repeating that does nothing.
func (r *Reservation) Release() {
	if p := r.from; p != nil {
		r.from = nil
		p.mu.Lock()
		defer p.mu.Unlock()
		p.charge(r.who, -r.amount)
		p.serveQueues()
	}
}

// try takes an amount only if that needs no wait.
func (p *pool) try(who PrincipalKey, amount int64) (Reservation, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.queueOf[who] != nil || !p.fits(who, amount) {
		return Reservation{}, false
	}
	p.charge(who, amount)
	return Reservation{p, who, amount}, true
}

// await takes an amount, unless ctx ends first.
func (p *pool) await(ctx context.Context, who PrincipalKey, amount int64) (Reservation, bool) {
	r := &request{amount, make(chan struct{})}
	p.join(who, r)
	select {
	case <-r.granted:
	case <-ctx.Done():
		if p.leave(who, r) {
			return Reservation{}, false
		}
	}
	return Reservation{p, who, amount}, true
}

func (p *pool) holdsAny(who PrincipalKey) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.held[who] > 0
}

func (p *pool) join(who PrincipalKey, r *request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	q := p.queueOf[who]
	if q == nil {
		q = &queue{who: who}
		p.queueOf[who] = q
		p.queues = append(p.queues, q)
	}
	q.requests = append(q.requests, r)
	p.serveQueues()
}

// leave reports false if the request was granted meanwhile.
func (p *pool) leave(who PrincipalKey, r *request) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	select {
	case <-r.granted:
		return false
	default:
	}
	q := p.queueOf[who]
	p.remove(q, slices.Index(q.requests, r))
	p.serveQueues() // A smaller request behind it may fit.
	return true
}

func (p *pool) serveQueues() {
	for {
		next := slices.IndexFunc(p.queues, func(q *queue) bool { return p.fits(q.who, q.requests[0].amount) })
		if next < 0 {
			return
		}
		q := p.queues[next]
		p.queues = append(slices.Delete(p.queues, next, next+1), q)
		p.charge(q.who, q.requests[0].amount)
		close(q.requests[0].granted)
		p.remove(q, 0)
	}
}

func (p *pool) remove(q *queue, at int) {
	// The request is nearly always among the first, so only those ahead of it are moved.
	copy(q.requests[1:], q.requests[:at])
	if q.requests = q.requests[1:]; len(q.requests) == 0 {
		delete(p.queueOf, q.who)
		p.queues = slices.DeleteFunc(p.queues, func(other *queue) bool { return other == q })
	}
}

func (p *pool) fits(who PrincipalKey, amount int64) bool {
	return p.reserve*p.held[who]+amount <= p.free
}

func (p *pool) charge(who PrincipalKey, amount int64) {
	p.free -= amount
	if p.held[who] += amount; p.held[who] == 0 {
		delete(p.held, who)
	}
}
