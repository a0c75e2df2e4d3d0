package gate

import (
	"context"
	"slices"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/gate/upstream"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// session is the upstreams as one client has them: its own connection to each, and the tools that
// they list to it. All of a caller's stateless requests are one session.
type session struct {
	*caller
	client protocol.Client
	// listener gets what belongs to no request.
	listener upstream.Listener
	links    []*upstream.Link
	catalog  *catalog
	tasks    tasks
	life     context.Context
	end      context.CancelFunc
}

func (c *caller) newSession(hello protocol.Client, listener upstream.Listener) *session {
	g := c.gate
	s := &session{caller: c, client: hello, listener: listener}
	s.life, s.end = context.WithCancel(g.life)
	for _, server := range g.servers {
		link := g.shared[server]
		if link == nil {
			own := &linkListener{session: s}
			own.link = server.Link(hello, own)
			link = own.link
		}
		s.links = append(s.links, link)
	}
	s.catalog = newCatalog(s.links, g.options.CheckSchema, g.log)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.sessions[s] = true
	return s
}

// ownLinks are those that no other session uses.
func (s *session) ownLinks() []*upstream.Link {
	return slices.DeleteFunc(slices.Clone(s.links), (*upstream.Link).IsShared)
}

func (s *session) eachOwnLink(do func(*upstream.Link)) {
	for _, link := range s.ownLinks() {
		do(link)
	}
}

// close lets runs finish before their connections end.
func (s *session) close() {
	s.end()
	s.tasks.close()
	s.eachOwnLink((*upstream.Link).Close)
	s.gate.mu.Lock()
	defer s.gate.mu.Unlock()
	delete(s.gate.sessions, s)
}

func (s *session) closeAndWait() {
	s.close()
	s.eachOwnLink((*upstream.Link).Wait)
}

// connect leaves an upstream that is away to what it has told the check.
func (s *session) connect(ctx context.Context) {
	for _, err := range s.tellEach(ctx, s.links, briefTimeout, func(ctx context.Context, link *upstream.Link) error {
		return link.Connect(ctx)
	}) {
		if err != nil {
			s.gate.log.Warn("a client begins without one of the upstreams", "cause", err)
		}
	}
}

// upstreamNotified passes on what an upstream sends outside any request.
func (s *session) upstreamNotified(from *upstream.Link, method string, params rawjson.Value) {
	if method == upstream.Tools.Changed() || method == upstream.MayHaveChanged {
		s.catalog.outdate(from)
	}
	if method == upstream.MayHaveChanged {
		go s.announceChanges(from)
	} else {
		s.listener.Notify(method, params)
	}
}

// notified passes on only what is known to be harmless. A tool's call without an id is a notification too.
func (s *session) notified(method string, params rawjson.Value) {
	if method == upstream.RootsChanged || method == "notifications/progress" || method == "notifications/tasks/status" {
		s.eachOwnLink(func(link *upstream.Link) { link.Notify(method, params) })
	}
}

// linkListener is a session, as one of its upstreams reaches it.
type linkListener struct {
	session *session
	link    *upstream.Link
}

func (l *linkListener) Notify(method string, params rawjson.Value) {
	l.session.upstreamNotified(l.link, method, params)
}

func (l *linkListener) Ask(ctx context.Context, requests rawjson.Value) (rawjson.Value, error) {
	return l.session.listener.Ask(ctx, requests)
}

// allSessions is every session, as a shared upstream reaches them.
type allSessions struct {
	noClient
	gate   *Gate
	server *upstream.Server
}

func (e allSessions) Notify(method string, params rawjson.Value) {
	if method == "notifications/resources/updated" {
		return
	}
	e.gate.mu.Lock()
	defer e.gate.mu.Unlock()
	for s := range e.gate.sessions {
		s.upstreamNotified(e.gate.shared[e.server], method, params)
	}
}
