//go:build e2e

package mcp

import (
	"strings"
	"sync"
	"testing"
)

// Each caller's name is in all that it sends, so any other's name in what it receives is a leak.
var callerNames = []string{"amelia", "benedict", "cornelius"}

// connectCallers gives the first two callers one key, and the third another.
func connectCallers(t *testing.T, s *service, gate endpoint, open library, rootOf func(name string) string) map[string]*client {
	t.Helper()
	callers := map[string]*client{}
	for i, name := range callerNames {
		if i == 2 {
			gate.Key = s.issueKey("agent", "support")
		}
		callers[name] = connect(t, open, gate, profile{Name: name, Root: rootOf(name)})
	}
	return callers
}

// together has every caller call at once, so that the server's questions to them overlap.
func together(callers map[string]*client, call func(name string) object) map[string]answer {
	answers := map[string]answer{}
	var mu sync.Mutex
	var calls sync.WaitGroup
	for name, c := range callers {
		calls.Go(func() {
			got := c.call(call(name))
			mu.Lock()
			defer mu.Unlock()
			answers[name] = got
		})
	}
	calls.Wait()
	return answers
}

func expectOnlyOwn(t *testing.T, name, received string) {
	t.Helper()
	for _, other := range callerNames {
		if strings.Contains(received, other) != (other == name) {
			t.Errorf("%s should have received its own name and no other, but got %s", name, received)
			return
		}
	}
}

func TestCallersOverHTTPSeeOnlyTheirOwnRootsQuestionsAndLogs(t *testing.T) {
	t.Parallel()
	for _, back := range []string{stdio, streamable} {
		t.Run(back, func(t *testing.T) {
			t.Parallel()
			s := newService(t).allowAllBut()
			gate := s.gate(streamable, everythingServer(t, back), gateSettings{wait: longWait})
			callers := connectCallers(t, s, gate, typeScript1(t), func(name string) string { return "file:///srv/" + name })
			for name, c := range callers {
				everythingWarmsUp(c)
				c.do("resources/subscribe", object{"uri": "demo://" + name}).expect(t)
			}
			for _, call := range []func(string) object{
				func(string) object { return tool("get-roots-list", nil) },
				func(name string) object { return tool("trigger-sampling-request", object{"prompt": name}) },
				func(string) object { return tool("trigger-elicitation-request", nil) },
			} {
				for name, got := range together(callers, call) {
					got.expect(t)
					expectOnlyOwn(t, name, got.String())
				}
			}
			for name, c := range callers {
				// This log follows, on the same stream, any that leaked.
				c.do("resources/unsubscribe", object{"uri": "demo://" + name}).expect(t)
				c.hears("notifications/message", "Unsubscribe", name)
				expectOnlyOwn(t, name, strings.Join(c.heard(), "\n"))
				if asked := c.heard("elicitation/create"); len(asked) != 1 {
					t.Errorf("%s was shown %d forms, want one", name, len(asked))
				}
			}
		})
	}
}

// Revision 2026-07-28 has no sessions to keep callers apart.
func TestCallersWithoutSessionsAnswerOnlyTheirOwnRounds(t *testing.T) {
	t.Parallel()
	s := newService(t).allowAllBut()
	gate := s.gate(streamable, newShopServer(t, streamable), gateSettings{wait: longWait})
	callers := connectCallers(t, s, gate, goSDK(t), func(name string) string { return "file:///srv/" + name })
	for name, got := range together(callers, func(string) object { return tool("advertise", nil) }) {
		callers[name].hello.expect(t, `"protocolVersion":"2026-07-28"`)
		got.expect(t, "sampled by "+name+", signed by "+name+", in file:///srv/"+name)
	}
}

func TestCallersOverHTTPReadOnlyWithinTheirOwnRoots(t *testing.T) {
	t.Parallel()
	dir := tempDir(t)
	files := map[string]string{}
	for _, name := range callerNames {
		files[name] = writeFile(t, dir, name+"/a.txt", "kept by "+name)
	}
	s := newService(t).allowAllBut()
	gate := s.gate(sse, filesystemServer(t, dir), gateSettings{wait: longWait})
	for name, c := range connectCallers(t, s, gate, goSDK(t), func(name string) string { return "file://" + dir + "/" + name }) {
		for owner, file := range files {
			if got := c.call(read(file)); owner == name {
				got.expect(t, "kept by "+name)
			} else {
				got.expectToolError(t, "Access denied")
			}
		}
	}
}
