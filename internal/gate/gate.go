// Package gate is an MCP server that stands between agents and other MCP servers, called upstreams, and
// asks the service before a gated tool runs.
//
// A gated tool runs only on an approval that this gate has claimed, with the approved arguments, and at
// most once for each approval. If the service cannot be reached, it does not run. The gate is a client of
// the service like any other, so an approval outlives the gate that asked for it.
//
// A request comes in through package front, finds its session in client.go, and is routed in relay.go.
// A gated call goes on through call.go, ask.go, claim.go and execute.go, and out through package upstream.
package gate

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/approvald/approvald/internal/gate/config"
	"github.com/approvald/approvald/internal/gate/oauth"
	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/gate/upstream"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// stopTimeout is how long runs have to finish and be reported once the gate is told to stop.
const stopTimeout = 10 * time.Second

// identity is what the gate calls itself where it stands for no one client or server.
var identity = protocol.Object("name", "approvald-gate", "version", "1")

// Options is what a gate needs besides its configuration.
type Options struct {
	// URL and Key are the service's address and an agent's key. Over stdio that agent is the caller.
	// Over HTTP callers bring their own keys, which must be of the same workspace.
	URL, Key string
	// CheckSchema says why the service would refuse an args_schema.
	CheckSchema func(rawjson.Value) error
	// Stderr takes the log, and what child processes write that is not MCP.
	Stderr io.Writer
}

// Gate is one set of upstreams, served to any number of callers.
type Gate struct {
	config    *config.Config
	options   Options
	log       *slog.Logger
	workspace string
	own       *caller
	servers   []*upstream.Server
	// shared has the links that all sessions use. It is written only before serving begins.
	shared map[*upstream.Server]*upstream.Link
	// resultsDir is empty if no result is reviewed.
	resultsDir string
	locks      callLocks

	// serving ends when calls should stop waiting, and life when runs must be given up too.
	serving, life        context.Context
	stopServing, endLife context.CancelFunc
	work                 sync.WaitGroup

	mu       sync.Mutex
	callers  map[keyDigest]*caller
	sessions map[*session]bool
}

// Start checks the service and the key. It connects to no upstream yet. The caller must Close the gate.
func Start(ctx context.Context, settings *config.Config, options Options) (*Gate, error) {
	options.Key = strings.TrimSpace(options.Key)
	g := &Gate{
		config: settings, options: options, log: slog.New(slog.NewTextHandler(options.Stderr, nil)),
		shared: map[*upstream.Server]*upstream.Link{}, callers: map[keyDigest]*caller{}, sessions: map[*session]bool{},
	}
	client, err := g.connect(options.Key)
	if err != nil {
		return nil, err
	}
	agent, err := agentOf(ctx, client)
	if err != nil {
		return nil, fmt.Errorf("the gate cannot ask for approvals: %w", err)
	}
	if g.resultsDir, err = prepareResultsDir(settings); err != nil {
		return nil, err
	}
	g.life, g.endLife = context.WithCancel(context.Background())
	g.serving, g.stopServing = context.WithCancel(g.life)
	for _, each := range settings.Upstreams {
		authorize := func(base http.RoundTripper) http.RoundTripper { return oauth.Transport(settings, each, base) }
		g.servers = append(g.servers, upstream.NewServer(g.life, each, options.Stderr, g.log, authorize))
	}
	g.workspace = agent.Workspace
	g.own = g.addCaller(options.Key, client)
	return g, nil
}

// beginWork counts work that Close should wait for, unless the gate is already stopping.
func (g *Gate) beginWork() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.serving.Err() != nil {
		return false
	}
	g.work.Add(1)
	return true
}

// Close leaves what is pending to the next gate, lets runs finish, and stops the upstreams.
func (g *Gate) Close() {
	g.mu.Lock()
	g.stopServing()
	g.mu.Unlock()
	defer time.AfterFunc(stopTimeout, g.endLife).Stop()
	g.work.Wait()
	g.endLife()
	inParallel(g.servers, func(_ int, server *upstream.Server) { server.Close() })
}

func inParallel[T any](items []T, do func(int, T)) {
	if len(items) == 1 { // The usual case, in which a goroutine would only add to each call's time.
		do(0, items[0])
		return
	}
	var all sync.WaitGroup
	for i, item := range items {
		all.Go(func() { do(i, item) })
	}
	all.Wait()
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
