package limit

import (
	"context"
	"slices"
	"sync"
)

// pool shares out a fixed amount. A party gets more only while what is free covers that and reserve
// times what it already holds. So one party gets about 1/(reserve+1) of the pool, n greedy ones get
// 1/(reserve+n) each, and there is still room for a newcomer.
type pool struct {
	reserve int64

	mu   sync.Mutex
	free int64
	held map[PrincipalKey]int64
	// lines are served in turn. No line's first request fits, or it would have been granted.
	lines  []*line
	lineOf map[PrincipalKey]*line
}

// line is one party's waiting requests, oldest first.
type line struct {
	who      PrincipalKey
	requests []*request
}

type request struct {
	amount  int64
	granted chan struct{}
}

func newPool(size, reserve int64) *pool {
	return &pool{reserve: reserve, free: size, held: map[PrincipalKey]int64{}, lineOf: map[PrincipalKey]*line{}}
}

// Reservation is a part of a limit that somebody has taken. The zero Hold is nothing.
type Reservation struct {
	from   *pool
	who    PrincipalKey
	amount int64
}

// Release gives it back. Repeating that does nothing.
func (h *Reservation) Release() {
	if p := h.from; p != nil {
		h.from = nil
		p.mu.Lock()
		defer p.mu.Unlock()
		p.charge(h.who, -h.amount)
		p.serveLines()
	}
}

// try takes an amount only if that needs no wait.
func (p *pool) try(who PrincipalKey, amount int64) (Reservation, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lineOf[who] != nil || !p.fits(who, amount) {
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
	l := p.lineOf[who]
	if l == nil {
		l = &line{who: who}
		p.lineOf[who], p.lines = l, append(p.lines, l)
	}
	l.requests = append(l.requests, r)
	p.serveLines()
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
	l := p.lineOf[who]
	p.remove(l, slices.Index(l.requests, r))
	p.serveLines() // A smaller request behind it may fit.
	return true
}

func (p *pool) serveLines() {
	for {
		next := slices.IndexFunc(p.lines, func(l *line) bool { return p.fits(l.who, l.requests[0].amount) })
		if next < 0 {
			return
		}
		l := p.lines[next]
		p.lines = append(slices.Delete(p.lines, next, next+1), l)
		p.charge(l.who, l.requests[0].amount)
		close(l.requests[0].granted)
		p.remove(l, 0)
	}
}

func (p *pool) remove(l *line, at int) {
	// The request is nearly always among the first, so only those ahead of it are moved.
	copy(l.requests[1:], l.requests[:at])
	if l.requests = l.requests[1:]; len(l.requests) == 0 {
		delete(p.lineOf, l.who)
		p.lines = slices.DeleteFunc(p.lines, func(other *line) bool { return other == l })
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
