//go:build e2e

package mcp

import (
	"encoding/json"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/approvald/approvald/test/kit/harness"
)

func typeScript1(t *testing.T) library { return driver(t, harness.Node(t), testdata(t, "client1.js")) }
func typeScript2(t *testing.T) library { return driver(t, harness.Node(t), testdata(t, "client2.js")) }
func pythonSDK1(t *testing.T) library  { return pythonDriver(t, python1, "client1.py") }
func pythonSDK2(t *testing.T) library  { return pythonDriver(t, python2, "client2.py") }

func pythonDriver(t *testing.T, python, script string) library {
	t.Helper()
	return driver(t, harness.Installed(t, python), "-W", "ignore", testdata(t, script))
}

// driver starts a program that has a client library in it. Each TCP connection to it is one client,
// and carries lines of JSON:
//
//	to the driver:  {id, method, params, timeout}, with "connect" first and "close" last
//	from it:        {id, result} or {id, error}, and {method, params} for an event
//
// A method is MCP's name for what the library is to do, where MCP has one.
func driver(t *testing.T, command ...string) library {
	t.Helper()
	address := listen(t, nil, command)
	return func(report func(event)) sender {
		conn, err := net.Dial("tcp", address)
		must(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		l := &link{conn: conn, ended: make(chan struct{})}
		go l.read(report)
		return l.send
	}
}

type link struct {
	conn    net.Conn
	lastID  atomic.Int64
	waiting sync.Map
	ended   chan struct{}
}

func (l *link) read(report func(event)) {
	defer close(l.ended)
	for lines := json.NewDecoder(l.conn); ; {
		var message struct {
			ID int64
			answer
			event
		}
		if lines.Decode(&message) != nil {
			return
		}
		if answers, ok := l.waiting.Load(message.ID); ok {
			answers.(chan answer) <- message.answer
		} else {
			report(message.event)
		}
	}
}

func (l *link) send(method string, params object, timeout time.Duration) answer {
	id := l.lastID.Add(1)
	answers := make(chan answer, 1)
	l.waiting.Store(id, answers)
	request := object{"id": id, "method": method, "params": params, "timeout": timeout.Milliseconds()}
	if err := json.NewEncoder(l.conn).Encode(request); err != nil {
		return failure(err)
	}
	select {
	case got := <-answers:
		return got
	case <-l.ended:
		if len(answers) > 0 {
			return <-answers
		}
		return failure(errors.New("the driver hung up"))
	case <-time.After(harness.Patience):
		return failure(errors.New("the driver did not answer " + method))
	}
}
