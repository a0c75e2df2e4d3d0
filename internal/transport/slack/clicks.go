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

// Clicks receives the presses of a message's buttons. It acknowledges each before it acts, since Slack waits only 3 s.
type Clicks struct {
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
func (app *App) Open(ctx context.Context, svc *service.Service, limiter *limit.RateLimiter, logger *slog.Logger) *Clicks {
	cs := &Clicks{app: app, service: svc, limiter: limiter, logger: logger, seen: map[string]time.Time{}}
	cs.badSignatures.Interval = complainEvery
	cs.ctx, cs.cancel = context.WithCancel(context.WithoutCancel(ctx))
	if app.config.AppToken != "" {
		cs.work.Go(func() { cs.stayConnected(ctx) })
	}
	return cs
}

// Close gives the clicks that were acknowledged a little time to finish.
func (cs *Clicks) Close() {
	cs.mu.Lock()
	cs.stopping = true
	cs.mu.Unlock()
	defer time.AfterFunc(stopGrace, cs.cancel).Stop()
	cs.work.Wait()
	cs.cancel()
}

// accept begins to act on a payload. If it cannot, the payload must go unacknowledged, so that Slack warns the person.
func (cs *Clicks) accept(payload []byte) bool {
	c, ours := readClick(payload)
	cs.mu.Lock()
	defer cs.mu.Unlock()
	maps.DeleteFunc(cs.seen, func(_ string, at time.Time) bool { return time.Since(at) > rememberFor })
	switch _, repeated := cs.seen[c.trigger]; {
	case !ours, repeated:
		return true
	case cs.stopping, cs.busy == maxClicksAtOnce:
		return false
	case c.trigger != "":
		cs.seen[c.trigger] = time.Now()
	}
	cs.busy++
	cs.work.Go(func() {
		defer cs.finish()
		cs.act(c)
	})
	return true
}

// finish also keeps a panic from ending the replica, as an HTTP server would.
func (cs *Clicks) finish() {
	if recover() != nil {
		cs.logger.Error("a click in Slack caused a panic", "stack", string(debug.Stack()))
	}
	cs.mu.Lock()
	defer cs.mu.Unlock()
	cs.busy--
}
