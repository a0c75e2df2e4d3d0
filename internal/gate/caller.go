package gate

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/approvald/approvald/internal/gate/front"
	"github.com/approvald/approvald/internal/gate/protocol"
	approvald "github.com/approvald/approvald/sdk/go"
)

const (
	// keyTrustedFor bounds how long a revoked key still reaches ungated tools. The service sees the
	// key at every gated call.
	keyTrustedFor = 10 * time.Second
	// These leave a call the time to say that the service is away before its client gives up.
	serviceRetryWindow    = 2 * time.Second
	serviceRequestTimeout = 10 * time.Second
)

var errWrongKey = errors.New("this key cannot call through the gate")

type keyDigest [sha256.Size]byte

// caller is one agent's key, with everything that the gate keeps for it: its sessions, its client of
// the service and its results. Nothing of one caller's is within another's reach.
type caller struct {
	gate      *Gate
	key       string
	service   *approvald.Client
	checkedAt atomic.Pointer[time.Time]
	// connections are its sessions over HTTP.
	connections   *front.Sessions
	outbox        *outbox
	subscriptions subscriptions

	mu        sync.Mutex
	stateless *session
}

func (c *caller) statelessSession(hello protocol.Client) *session {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stateless == nil {
		hello.LogLevel = nil
		if hello.Info == nil {
			hello.Info = identity
		}
		c.stateless = c.newSession(hello, &c.subscriptions)
	}
	return c.stateless
}

// endStateless returns once the children that stateless requests had have exited.
func (c *caller) endStateless() {
	c.mu.Lock()
	s := c.stateless
	c.stateless = nil
	c.mu.Unlock()
	if s != nil {
		s.closeAndWait()
	}
}

func (g *Gate) connect(key string) (*approvald.Client, error) {
	return approvald.New(g.options.URL, key,
		approvald.WithRetryWindow(serviceRetryWindow), approvald.WithRequestTimeout(serviceRequestTimeout))
}

func agentOf(ctx context.Context, client *approvald.Client) (*approvald.Principal, error) {
	me, err := client.Me(ctx)
	if err == nil && me.Role != "agent" {
		return nil, fmt.Errorf("%w: it belongs to the %s %q, and must be an agent's", errWrongKey, me.Role, me.Name)
	}
	return me, err
}

// authenticate returns the caller whose key this is, by the service's recent word.
func (g *Gate) authenticate(ctx context.Context, key string) (*caller, error) {
	g.mu.Lock()
	known := g.callers[sha256.Sum256([]byte(key))]
	g.mu.Unlock()
	if known != nil && time.Since(*known.checkedAt.Load()) < keyTrustedFor {
		return known, nil
	}
	client, err := g.connect(key)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errWrongKey, err)
	}
	ctx, cancel := context.WithTimeout(ctx, shortWait)
	defer cancel()
	agent, err := agentOf(ctx, client)
	switch {
	case approvald.HasCode(err, "unauthenticated"):
		if known != nil {
			go g.removeCaller(known)
		}
		return nil, fmt.Errorf("%w: %w", errWrongKey, err)
	case err != nil:
		return nil, err
	case agent.Workspace != g.workspace:
		// Another workspace's reviewers and policy have no say over these tools.
		return nil, fmt.Errorf("%w: it belongs to another workspace", errWrongKey)
	}
	return g.addCaller(key, client), nil
}

// watchKey checks a key again for as long as a request lasts, so that a revoked one loses its open streams.
func (g *Gate) watchKey(ctx context.Context, key string) (stop func() bool) {
	return time.AfterFunc(keyTrustedFor, func() {
		for ctx.Err() == nil {
			_, _ = g.authenticate(ctx, key) // It dismisses the caller if need be.
			select {
			case <-ctx.Done():
			case <-time.After(keyTrustedFor):
			}
		}
	}).Stop
}

func (g *Gate) addCaller(key string, service *approvald.Client) *caller {
	key = strings.TrimSpace(key)
	digest := sha256.Sum256([]byte(key))
	g.mu.Lock()
	defer g.mu.Unlock()
	c := g.callers[digest]
	if c == nil {
		c = &caller{gate: g, key: key, service: service}
		c.connections = front.NewSessions(func(connection *front.Session) front.Handler { return &client{caller: c, connection: connection} })
		c.outbox = newOutbox(c)
		g.callers[digest] = c
		if g.resultsDir != "" {
			go c.outbox.resume()
		}
	}
	c.checkedAt.Store(new(time.Now()))
	return c
}

func (g *Gate) removeCaller(c *caller) {
	g.mu.Lock()
	delete(g.callers, sha256.Sum256([]byte(c.key)))
	g.mu.Unlock()
	c.connections.Close()
	c.endStateless()
}
