package gate

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/gate/upstream"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// lateListLife is how long a list that came too late for a run is good for its retry. Were it asked for
// again, the call's time would be up each time.
const lateListLife = time.Minute

// catalog knows which of a session's upstreams has each tool.
type catalog struct {
	links       []*upstream.Link
	checkSchema func(rawjson.Value) error
	log         *slog.Logger

	mu     sync.RWMutex
	listed map[*upstream.Link]*listing
	byName map[string][]*tool
	// awaited has, for an approval, when a list was asked for that its call could not wait for.
	awaited map[string]time.Time
}

type listing struct {
	// askedAt is zero until there is a list. One that was asked for before changedAt is out of date.
	askedAt, changedAt time.Time
	definitions        []rawjson.Value
	tools              []*tool
}

func (l *listing) outdated() bool { return !l.askedAt.After(l.changedAt) }

func newCatalog(links []*upstream.Link, checkSchema func(rawjson.Value) error, log *slog.Logger) *catalog {
	c := &catalog{links: links, checkSchema: checkSchema, log: log, listed: map[*upstream.Link]*listing{}, awaited: map[string]time.Time{}}
	for _, link := range links {
		c.listed[link] = &listing{}
	}
	return c
}

// refresh lists one upstream's tools again. If that fails, the old list stays.
func (c *catalog) refresh(ctx context.Context, hello protocol.Client, from *upstream.Link) error {
	if err := from.Connect(ctx); err != nil { // First, since connecting again puts the list out of date.
		return err
	}
	askedAt := time.Now()
	definitions, err := from.List(ctx, hello, upstream.Tools)
	if err != nil && !isMethodNotFound(err) && from.Greeting().Offers("tools") {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	l := c.listed[from]
	if l.askedAt.After(askedAt) {
		return nil
	}
	l.askedAt = askedAt
	if !slices.EqualFunc(l.definitions, definitions, func(a, b rawjson.Value) bool { return bytes.Equal(a, b) }) {
		c.replace(from, definitions)
	}
	return nil
}

func (c *catalog) replace(from *upstream.Link, definitions []rawjson.Value) {
	l := c.listed[from]
	old := l.tools
	l.definitions = definitions
	l.tools = nil
	c.byName = map[string][]*tool{}
	for _, definition := range definitions {
		l.tools = append(l.tools, c.read(from, definition))
	}
	for _, link := range c.links {
		for _, t := range c.listed[link].tools {
			if !t.Hide {
				c.byName[t.listedName] = append(c.byName[t.listedName], t)
			}
		}
	}
	if faults := c.faultsLocked(); old != nil && len(faults) > 0 {
		c.log.Warn("the tools have changed, and some cannot be called", "cause", joinFaults(faults))
	}
}

// read takes only the name and the schema from the upstream. Its annotations decide nothing.
func (c *catalog) read(from *upstream.Link, definition rawjson.Value) *tool {
	name := protocol.Text(definition, "name")
	t := &tool{Tool: from.Tools[name], name: name, listedName: from.Prefix + name, link: from, definition: definition}
	if name == "" {
		t.fault = fmt.Sprintf("the upstream %q has a tool with no name", from.Name)
	}
	if t.Ungated || t.Hide {
		return t
	}
	schema := t.inputSchema()
	t.fingerprint = fingerprintOf(schema)
	refused := fmt.Errorf("it is %s", schema.Kind())
	if schema.Kind() == rawjson.Object {
		refused = c.checkSchema(schema)
	}
	switch {
	case refused == nil:
		t.schema = schema
	case t.Edit:
		t.fault = fmt.Sprintf("%s: edits of %s cannot be checked, since the service would refuse its input schema: %v",
			t.Where, problem.Quote(name), refused)
	default: // A schema only checks edits, so without them nothing is lost.
		c.log.Warn("the service would refuse this tool's input schema, so it is gated without one", "tool", name, "cause", refused)
	}
	return t
}

func (c *catalog) outdate(link *upstream.Link) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if l := c.listed[link]; l != nil {
		l.changedAt = time.Now()
	}
}

func (c *catalog) where(holds func(*listing) bool) []*upstream.Link {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return slices.DeleteFunc(slices.Clone(c.links), func(link *upstream.Link) bool { return !holds(c.listed[link]) })
}

// outdated returns the upstreams that have never listed their tools, or have since said that they changed.
func (c *catalog) outdated() []*upstream.Link { return c.where((*listing).outdated) }

// complete reports whether every upstream has listed its tools.
func (c *catalog) complete() bool {
	return len(c.where(func(l *listing) bool { return l.askedAt.IsZero() })) == 0
}

func (c *catalog) awaitFor(approvalID string, asked time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.awaited, func(_ string, at time.Time) bool { return time.Since(at) > lateListLife })
	if _, known := c.awaited[approvalID]; !known {
		c.awaited[approvalID] = asked
	}
}

// listedFor reports whether the list that an approved call has waited for has come.
func (c *catalog) listedFor(approvalID string, link *upstream.Link) bool {
	c.mu.RLock()
	defer c.mu.RUnlock()
	l := c.listed[link]
	asked := c.awaited[approvalID]
	return time.Since(asked) < lateListLife && l.askedAt.After(asked) && !l.outdated()
}

// find returns a tool with its fault, if it has one, or nil if no upstream has it.
func (c *catalog) find(name string) (_ *tool, fault string) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.resolve(name)
}

func (c *catalog) resolve(name string) (_ *tool, fault string) {
	switch found := c.byName[name]; len(found) {
	case 0:
		return nil, ""
	case 1:
		return found[0], found[0].fault
	default:
		return found[0], fmt.Sprintf("the upstreams %q and %q both have a tool %s; give one a prefix, or hide its tool",
			found[0].link.Name, found[1].link.Name, problem.Quote(name))
	}
}

// usable returns the tools that can be called, in their upstreams' order.
func (c *catalog) usable() (tools []*tool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, link := range c.links {
		for _, t := range c.listed[link].tools {
			if _, fault := c.resolve(t.listedName); fault == "" && !t.Hide {
				tools = append(tools, t)
			}
		}
	}
	return tools
}

// missing names the configured tools that their upstreams do not have.
func (c *catalog) missing() (faults []string) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, link := range c.links {
		var names []string
		for _, t := range c.listed[link].tools {
			names = append(names, t.name)
		}
		for _, name := range slices.Sorted(maps.Keys(link.Tools)) {
			if !slices.Contains(names, name) {
				faults = append(faults, fmt.Sprintf("%s: the upstream %q has no tool %s; %s",
					link.Tools[name].Where, link.Name, problem.Quote(name), problem.Suggest(name, names)))
			}
		}
	}
	return faults
}

// faults says why each listed tool that cannot be called cannot.
func (c *catalog) faults() []string {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.faultsLocked()
}

func (c *catalog) faultsLocked() (faults []string) {
	for _, name := range slices.Sorted(maps.Keys(c.byName)) {
		if _, fault := c.resolve(name); fault != "" {
			faults = append(faults, fault)
		}
	}
	return faults
}

func joinFaults(faults ...[]string) string { return strings.Join(slices.Concat(faults...), " | ") }
