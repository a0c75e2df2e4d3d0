package gate

import (
	"context"
	"fmt"
	"time"

	"github.com/approvald/approvald/internal/gate/upstream"
)

// These keep one silent upstream from holding up the others.
const (
	// listTimeout is the wait for what a client cannot do without, and briefTimeout for what it can.
	listTimeout  = 10 * time.Second
	briefTimeout = 2 * time.Second
	// stalledTimeout replaces both for an upstream that has let listTimeout pass, until it answers again.
	stalledTimeout = 100 * time.Millisecond
	// requestTimeout is when the request itself is given up.
	requestTimeout = time.Minute
)

type answered[T any] struct {
	link  *upstream.Link
	value T
	err   error
}

// askEach asks upstreams at once, and waits up to limit unless the session has only one. Each request goes
// on when the wait is over, so that what is slow is there for the retry.
func askEach[T any](
	ctx context.Context, s *session, links []*upstream.Link, limit time.Duration, ask func(context.Context, *upstream.Link) (T, error),
) []answered[T] {
	answers := make([]answered[T], len(links))
	inParallel(links, func(i int, link *upstream.Link) {
		done := make(chan answered[T], 1)
		limit := limit
		if len(s.links) == 1 {
			limit = requestTimeout
		} else if link.Stalled.Load() && limit < requestTimeout {
			limit = stalledTimeout
		}
		go func() {
			asking, cancel := context.WithTimeout(s.life, requestTimeout)
			defer cancel()
			defer time.AfterFunc(listTimeout, func() { link.Stalled.Store(true) }).Stop()
			value, err := ask(asking, link)
			if err == nil || isMethodNotFound(err) {
				link.Stalled.Store(false)
			}
			done <- answered[T]{link, value, err}
		}()
		answers[i] = answered[T]{link: link, err: fmt.Errorf("the upstream %q has not answered yet", link.Name)}
		select {
		case answers[i] = <-done:
		case <-time.After(limit):
		case <-ctx.Done():
		}
	})
	return answers
}

// tellEach is askEach for requests with no answer. It returns their errors.
func (s *session) tellEach(ctx context.Context, links []*upstream.Link, limit time.Duration, tell func(context.Context, *upstream.Link) error) (failures []error) {
	for _, each := range askEach(ctx, s, links, limit, func(ctx context.Context, link *upstream.Link) (any, error) { return nil, tell(ctx, link) }) {
		failures = append(failures, each.err)
	}
	return failures
}
