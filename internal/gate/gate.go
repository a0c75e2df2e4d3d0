// Package gate is an MCP server that fronts others, and asks the service before a gated call goes
// through. It is a client of the service like any other, and keeps nothing that a restart would lose.
package gate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/gate/config"
	"github.com/approvald/approvald/internal/gate/upstream"
	"github.com/approvald/approvald/internal/rawjson"
)

// stopPatience is how long runs have to finish and be reported once the gate is told to stop.
const stopPatience = 10 * time.Second

var identity = &mcp.Implementation{Name: "approvald-gate", Version: "1"}

// Options is what a gate needs besides its configuration.
type Options struct {
	// URL and Key are the service's address and an agent's key. Over stdio that agent is the caller.
	// Over HTTP callers bring their own keys, which must be of the same workspace.
	URL, Key string
	// CheckSchema says why the service would refuse an args_schema.
	CheckSchema func(rawjson.Value) error
	// Stderr takes the log, and what child processes write to theirs.
	Stderr io.Writer
}

// Gate is one set of upstreams, served to any number of callers.
type Gate struct {
	config    *config.Config
	options   Options
	log       *slog.Logger
	workspace string
	own       *caller
	upstreams []*upstream.Upstream
	catalog   *catalog
	turns     turns

	// serving ends when calls should stop waiting, and life when runs must be given up too.
	serving, life        context.Context
	stopServing, endLife context.CancelFunc
	work                 sync.WaitGroup

	mu      sync.Mutex
	callers map[keyDigest]*caller
}

// Start checks the service and the key, connects to every upstream and checks its tools. It serves
// nothing yet. The caller must Close the gate.
func Start(ctx context.Context, settings *config.Config, options Options) (*Gate, error) {
	g := &Gate{
		config: settings, options: options, callers: map[keyDigest]*caller{},
		log: slog.New(slog.NewTextHandler(options.Stderr, nil)),
	}
	g.life, g.endLife = context.WithCancel(context.Background())
	g.serving, g.stopServing = context.WithCancel(g.life)
	upstream.Settings.Store(settings)
	for _, each := range settings.Upstreams {
		g.upstreams = append(g.upstreams, upstream.New(each, identity, options.Stderr, g.listChanged))
	}
	g.catalog = newCatalog(g.upstreams, options.CheckSchema, g.log)
	if err := g.check(ctx); err != nil {
		g.Close()
		return nil, err
	}
	return g, nil
}

func (g *Gate) check(ctx context.Context) error {
	client, err := g.connect(g.options.Key)
	if err != nil {
		return err
	}
	agent, err := agentOf(ctx, client)
	if err != nil {
		return fmt.Errorf("the gate cannot ask for approvals: %w", err)
	}
	g.workspace = agent.Workspace
	failures := make([]error, len(g.upstreams))
	var listing sync.WaitGroup
	for i, each := range g.upstreams {
		listing.Go(func() { _, failures[i] = g.catalog.refresh(ctx, each) })
	}
	listing.Wait()
	for _, failure := range failures {
		if failure != nil {
			return failure
		}
	}
	if faults := g.catalog.faults(); faults != "" {
		return errors.New(faults)
	}
	g.own = g.admit(g.options.Key, client)
	return nil
}

// begin counts work that Close should wait for, unless the gate is already stopping.
func (g *Gate) begin() bool {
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
	defer time.AfterFunc(stopPatience, g.endLife).Stop()
	g.work.Wait()
	g.endLife()
	var closing sync.WaitGroup
	for _, each := range g.upstreams {
		closing.Go(each.Close)
	}
	closing.Wait()
}
