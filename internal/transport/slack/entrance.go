package slack

import (
	"context"
	"log/slog"
	"maps"
	"runtime/debug"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/limit"
)

const (
	maxClicksAtOnce = 64
	// stepTimeout bounds deciding, and then telling the person.
	stepTimeout   = 20 * time.Second
	stopGrace     = 3 * time.Second
	complainEvery = 5 * time.Minute
	// A signature is good for 5 minutes either side of its time.
	rememberFor = 10 * time.Minute
)

// Entrance takes clicks. It acknowledges each before it acts, since Slack waits only 3 s.
type Entrance struct {
	app     *App
	service *service.Service
	limiter *limit.RateLimiter
	logger  *slog.Logger

	badSignatures rate.Sometimes

	// Clicks outlive the requests that bring them, and end with ctx.
	ctx    context.Context
	cancel context.CancelFunc
	work   sync.WaitGroup

	mu       sync.Mutex
	stopping bool
	busy     int
	// seen spares people a second answer to one click. On another replica, the repeated ballot changes nothing.
	seen map[string]time.Time
}

// Open starts to take clicks, and returns at once. Socket Mode ends with ctx. Close must follow.
func (app *App) Open(ctx context.Context, svc *service.Service, limiter *limit.RateLimiter, logger *slog.Logger) *Entrance {
	e := &Entrance{app: app, service: svc, limiter: limiter, logger: logger, seen: map[string]time.Time{}}
	e.badSignatures.Interval = complainEvery
	e.ctx, e.cancel = context.WithCancel(context.WithoutCancel(ctx))
	if app.config.AppToken != "" {
		e.work.Go(func() { e.stayConnected(ctx) })
	}
	return e
}

// Close gives the clicks that were acknowledged a little time to finish.
func (e *Entrance) Close() {
	e.mu.Lock()
	e.stopping = true
	e.mu.Unlock()
	defer time.AfterFunc(stopGrace, e.cancel).Stop()
	e.work.Wait()
	e.cancel()
}

// accept begins to act on a payload. If it cannot, the payload must go unacknowledged, so that Slack warns the person.
func (e *Entrance) accept(payload []byte) bool {
	c, ours := readClick(payload)
	e.mu.Lock()
	defer e.mu.Unlock()
	maps.DeleteFunc(e.seen, func(_ string, at time.Time) bool { return time.Since(at) > rememberFor })
	switch _, repeated := e.seen[c.trigger]; {
	case !ours, repeated:
		return true
	case e.stopping, e.busy == maxClicksAtOnce:
		return false
	case c.trigger != "":
		e.seen[c.trigger] = time.Now()
	}
	e.busy++
	e.work.Go(func() {
		defer e.finish()
		e.act(c)
	})
	return true
}

// finish also keeps a panic from ending the replica, as an HTTP server would.
func (e *Entrance) finish() {
	if recover() != nil {
		e.logger.Error("a click in Slack caused a panic", "stack", string(debug.Stack()))
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.busy--
}
