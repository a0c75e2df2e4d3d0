package upstream

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const listenAgainAfter = 2 * time.Second

// SetLogLevel passes on the params of logging/setLevel.
func (l *Link) SetLogLevel(ctx context.Context, params rawjson.Value) error {
	conn, err := l.Acquire(ctx)
	if err == nil {
		defer conn.Release()
		if !conn.stateless() {
			_, err = conn.call(ctx, "logging/setLevel", params)
		}
	}
	if !protocol.IsRefusal(err) { // A server that is away gets it when it is back.
		l.mu.Lock()
		defer l.mu.Unlock()
		l.logLevel = params.Get("level")
	}
	return err
}

// level is for a stateless server, which logs nothing unasked, where a client with a handshake expects all.
func (l *Link) level() rawjson.Value {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.logLevel == nil {
		return protocol.Encode("debug")
	}
	return l.logLevel
}

// Subscribe asks for news of a resource, until Unsubscribe has been called as often.
func (l *Link) Subscribe(ctx context.Context, uri string) error {
	conn, err := l.Acquire(ctx)
	if err != nil {
		return err
	}
	defer conn.Release()
	if err := conn.watch(ctx, uri); err != nil {
		return err
	}
	l.mu.Lock()
	l.subscribed[uri]++
	l.mu.Unlock()
	l.keepSubscriptions()
	return nil
}

// Unsubscribe undoes one Subscribe.
func (l *Link) Unsubscribe(ctx context.Context, uri string) error {
	l.mu.Lock()
	l.subscribed[uri]--
	conn := l.conn
	wanted := l.subscribed[uri] > 0
	if !wanted {
		delete(l.subscribed, uri)
	}
	l.mu.Unlock()
	if wanted || conn == nil || !conn.usable() {
		return nil
	}
	if conn.stateless() {
		conn.setWatch(uri, nil)
		return nil
	}
	_, err := conn.call(ctx, "resources/unsubscribe", protocol.Object("uri", uri))
	return err
}

// keepSubscriptions connects again for a client that only listens, and so would never find out.
func (l *Link) keepSubscriptions() {
	wanted := func() bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.keeping = len(l.subscribed) > 0 && !l.closed && !l.suspended
		return l.keeping
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.keeping || len(l.subscribed) == 0 {
		return
	}
	l.keeping = true
	go func() {
		for {
			<-l.current().life.Done()
			if pause(l.life, listenAgainAfter) != nil || !wanted() {
				return
			}
			_ = l.Connect(l.life) // If that fails, the last connection is still the one that has ended.
		}
	}()
}

// restore gives a new connection what the last one had been asked. The server may since have changed its mind.
func (l *Link) restore(ctx context.Context, conn *Conn) {
	l.mu.Lock()
	level := l.logLevel
	uris := slices.Collect(maps.Keys(l.subscribed))
	l.mu.Unlock()
	if level != nil && !conn.stateless() {
		_, _ = conn.call(ctx, "logging/setLevel", protocol.Object("level", level))
	}
	for _, uri := range uris {
		_ = conn.watch(ctx, uri)
	}
}

func (c *Conn) watch(ctx context.Context, uri string) error {
	if !c.stateless() {
		_, err := c.call(ctx, "resources/subscribe", protocol.Object("uri", uri))
		return err
	}
	stop, err := c.listen(ctx, protocol.Object("resourceSubscriptions", []string{uri}), func() {})
	if err == nil {
		c.setWatch(uri, stop)
	}
	return err
}

// setWatch ends the stream that a resource had, if any.
func (c *Conn) setWatch(uri string, stop context.CancelFunc) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.watches[uri]; old != nil {
		old()
	}
	delete(c.watches, uri)
	if stop != nil {
		c.watches[uri] = stop
	}
}

func (c *Conn) listenForLists(ctx context.Context) {
	filter := protocol.Empty
	for _, list := range Announced {
		if c.Greeting().Offers(string(list), "listChanged") {
			filter = protocol.Set(filter, list.Filter(), true)
		}
	}
	if len(filter) > len(protocol.Empty) {
		_, _ = c.listen(ctx, filter, c.missedChanges) // The tools are listed again before a run in any case.
	}
}

func (c *Conn) missedChanges() { c.link.Load().listener.Notify(MayHaveChanged, nil) }

// listen keeps a stateless server's stream of notifications open, and calls reopened after each gap. It
// returns once the server has agreed or refused, or has taken too long to.
func (c *Conn) listen(ctx context.Context, filter rawjson.Value, reopened func()) (context.CancelFunc, error) {
	listening, stop := context.WithCancel(c.life)
	params := withClient(protocol.Object("notifications", filter), c.link.Load().client)
	first := make(chan error, 1)
	go func() {
		agreed := func() { first <- nil }
		for gap := false; ; gap = true {
			err := c.listenOnce(listening, params, func() { agreed(); agreed = reopened })
			if protocol.IsRefusal(err) && !gap && len(first) == 0 {
				first <- err
				return
			}
			if pause(listening, listenAgainAfter) != nil {
				return
			}
		}
	}()
	select {
	case err := <-first:
		if err != nil {
			stop()
		}
		return stop, err
	case <-ctx.Done():
	case <-time.After(noticeTimeout):
	}
	return stop, nil
}

func (c *Conn) listenOnce(ctx context.Context, params rawjson.Value, agreed func()) error {
	var id jsonrpc.ID
	acknowledged := make(chan struct{})
	ended := make(chan error, 1)
	go func() {
		_, err := c.callWith(ctx, func(ctx context.Context, message jsonrpc.Message) error {
			if request := message.(*jsonrpc.Request); request.IsCall() {
				c.mu.Lock()
				id = request.ID
				c.listens[request.ID] = acknowledged
				c.mu.Unlock()
			}
			return c.write(ctx, message)
		}, "subscriptions/listen", params, nil)
		c.mu.Lock()
		delete(c.listens, id)
		c.mu.Unlock()
		ended <- err
	}()
	select {
	case <-acknowledged:
		agreed()
		return <-ended
	case err := <-ended:
		return err
	}
}

func (c *Conn) acknowledged(subscription rawjson.Value) {
	number, _ := subscription.Int()
	id, _ := jsonrpc.MakeID(float64(number))
	c.mu.Lock()
	defer c.mu.Unlock()
	if acknowledged := c.listens[id]; acknowledged != nil {
		delete(c.listens, id)
		close(acknowledged)
	}
}
