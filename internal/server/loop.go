package server

import (
	"context"
	"log/slog"
	"time"

	"github.com/approvald/approvald/internal/postgres/wake"
)

// A database that is away would otherwise fill the log several times a second.
const complainEvery = 30 * time.Second

// loop does its work at the start, then at an interval, and sooner when signalled.
type loop struct {
	name   string
	work   func(context.Context) error
	every  time.Duration
	sooner wake.Signal
	// settle lets the request that gave the signal, and its waiters, have their replies first.
	settle time.Duration
}

func (l loop) run(ctx context.Context, logger *slog.Logger) {
	ticker := time.NewTicker(l.every)
	defer ticker.Stop()
	var complained time.Time
	for {
		if err := l.work(ctx); err != nil && ctx.Err() == nil && time.Since(complained) > complainEvery {
			complained = time.Now()
			logger.Error("background work failed, and will be tried again", "task", l.name, "error", err.Error())
		}
		select {
		case <-ticker.C:
		case <-l.sooner:
			time.Sleep(l.settle)
		case <-ctx.Done():
			return
		}
	}
}

// pauseToBatch follows a batch, with a longer pause the larger that was. A quiet replica so acts at once, and
// a busy one does more in each round trip.
func pauseToBatch(ctx context.Context, pause time.Duration) {
	select {
	case <-time.After(pause):
	case <-ctx.Done():
	}
}
