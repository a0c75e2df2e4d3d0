package rest

import (
	"context"
	"net/http"
	"strings"

	"golang.org/x/sync/singleflight"

	"github.com/approvald/approvald/internal/platform/httplimit"
	"github.com/approvald/approvald/internal/transport/limit"
)

// takeSlot waits for leave to work. The turn ends with the request, unless a stream ends it sooner.
func (a *API) takeSlot(r *http.Request) (err error) {
	e := stateOf(r)
	e.turn, err = a.Admission.Begin(r.Context(), limit.KeyOf(e.caller), bytesNeeded(r))
	e.turn.ForReply = isListOfApprovals(r)
	if err == nil && e.turn.Waited {
		return a.confirmCaller(r)
	}
	return err
}

func bytesNeeded(r *http.Request) int64 {
	switch {
	case r.ContentLength < 0, isListOfApprovals(r):
		return httplimit.MaxBodyBytes
	case r.ContentLength > httplimit.MaxBodyBytes:
		return 0 // It is never read.
	}
	return r.ContentLength
}

// isListOfApprovals reports the calls whose reply can hold several large bodies.
func isListOfApprovals(r *http.Request) bool {
	if r.Method != http.MethodGet {
		return r.URL.Path == "/mcp"
	}
	thread, ofThread := strings.CutPrefix(r.URL.EscapedPath(), "/v1/threads/")
	return r.URL.Path == "/v1/approvals" || ofThread && !strings.Contains(thread, "/")
}

// parkedSlot has a long-poll take a turn each time it wakes. Many can wake at once, each to read a large approval.
type parkedSlot struct {
	admission *limit.Admission
	of        *requestState
}

func (p parkedSlot) Begin(ctx context.Context) (err error) {
	p.of.turn, err = p.admission.Resume(ctx, limit.KeyOf(p.of.caller))
	return err
}

func (p parkedSlot) End() { p.of.turn.End() }

// shareRead has the keyless calls that overlap share one read. They then need no turn, and a flood
// of them takes one database connection.
func shareRead[T any](ctx context.Context, group *singleflight.Group, read func(context.Context) (T, error)) (T, error) {
	result, err, _ := group.Do("", func() (any, error) { return read(context.WithoutCancel(ctx)) })
	return result.(T), err
}
