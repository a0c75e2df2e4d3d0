package front

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

type watched struct {
	Handler
	rested, closed atomic.Bool
}

func (w *watched) Suspend() bool {
	w.rested.Store(true)
	return true
}

func (w *watched) Close() { w.closed.Store(true) }

func count(all []*watched) (rested, closed int) {
	for _, each := range all {
		if each.closed.Load() {
			closed++
		} else if each.rested.Load() {
			rested++
		}
	}
	return rested, closed
}

func TestSessionsThatAreLeftWithoutAWordRestAndThenEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var handlers []*watched
		all := NewSessions(func(*Session) Handler {
			handlers = append(handlers, &watched{})
			return handlers[len(handlers)-1]
		})
		_, listening := all.add()
		listening.openStream(true)
		for range 20 {
			all.add()
		}
		for _, step := range []struct {
			after          time.Duration
			rested, closed int
		}{{time.Second, 0, 0}, {time.Minute, 20 - maxIdleAwake, 0}, {suspendAfter, 20, 0}, {forgetAfter, 0, 20}} {
			time.Sleep(step.after)
			if rested, closed := count(handlers); rested != step.rested || closed != step.closed {
				t.Errorf("%+v: %d rest, and %d have ended", step, rested, closed)
			}
		}
		all.Close()
		time.Sleep(time.Minute)
	})
}

func TestAtTheLimitOnlyAnIdleSessionMakesRoom(t *testing.T) {
	all := NewSessions(func(*Session) Handler { return &watched{} })
	defer all.Close()
	var last *Session
	var leave func()
	for range maxSessions {
		_, last = all.add()
		_, leave = last.openStream(true)
	}
	if _, extra := all.add(); extra != nil {
		t.Fatal("a session was opened past the limit")
	}
	leave()
	if _, extra := all.add(); extra == nil || !last.handler.(*watched).closed.Load() {
		t.Fatal("the idle session did not make room")
	}
}
