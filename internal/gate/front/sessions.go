package front

import (
	"cmp"
	"crypto/rand"
	"slices"
	"sync"
	"time"
)

// Many clients leave without a word, and each session may hold child processes.
const (
	maxSessions = 256
	// Of the sessions with no stream open, only the latest few keep their upstreams, and not for long.
	maxIdleAwake = 8
	suspendAfter = 5 * time.Minute
	forgetAfter  = 24 * time.Hour
	sweepEvery   = 30 * time.Second
)

// Sessions serves one caller over HTTP. Each caller has its own, so no session can pass to another.
type Sessions struct {
	open Opener

	mu      sync.Mutex
	byID    map[string]*Session
	sweeper *time.Timer
	closed  bool
}

// NewSessions has none yet.
func NewSessions(open Opener) *Sessions {
	return &Sessions{open: open, byID: map[string]*Session{}}
}

// Close ends every session, and takes no more.
func (all *Sessions) Close() {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.closed = true
	for id := range all.byID {
		all.drop(id)
	}
}

func (all *Sessions) find(id string) *Session {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.byID[id]
}

// add returns nil if there is no room.
func (all *Sessions) add() (id string, _ *Session) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.sweep(maxSessions - 1)
	if all.closed || len(all.byID) >= maxSessions {
		return "", nil
	}
	id = rand.Text()
	all.byID[id] = newSession(all.open)
	all.sweepLater()
	return id, all.byID[id]
}

func (all *Sessions) remove(id string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.drop(id)
}

func (all *Sessions) drop(id string) {
	if session := all.byID[id]; session != nil {
		delete(all.byID, id)
		session.close()
	}
}

func (all *Sessions) sweepLater() {
	if all.sweeper != nil || len(all.byID) == 0 {
		return
	}
	all.sweeper = time.AfterFunc(sweepEvery, func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		all.sweep(maxSessions)
		all.sweeper = nil
		all.sweepLater()
	})
}

// sweep suspends or ends idle sessions, the longest idle first, and tries to leave no more than limit.
func (all *Sessions) sweep(limit int) {
	var ids []string
	idleFor := map[string]time.Duration{}
	for id, session := range all.byID {
		if length, isIdle := session.idle(); isIdle {
			ids = append(ids, id)
			idleFor[id] = length
		}
	}
	slices.SortFunc(ids, func(a, b string) int { return cmp.Compare(idleFor[b], idleFor[a]) })
	for i, id := range ids {
		switch {
		case idleFor[id] > forgetAfter || len(all.byID) > limit:
			all.drop(id)
		case idleFor[id] > suspendAfter || len(ids)-i > maxIdleAwake && idleFor[id] > sweepEvery:
			if !all.byID[id].handler.Suspend() {
				all.drop(id)
			}
		}
	}
}
