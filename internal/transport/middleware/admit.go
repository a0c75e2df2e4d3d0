package middleware

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/transport/limit"
)

// IdentifyFunc finds who is calling, from the request's key or cookie.
type IdentifyFunc func() (auth.Caller, error)

// Admit finds the caller, counts the request against their rate limit, and waits for a slot that covers
// so many bytes in memory. It comes before anything reads the request, so a stranger learns only that they
// are one, and a call that is shed writes nothing, not even its refusal.
func (s *State) Admit(ctx context.Context, entrance audit.Entrance, bytes int64, identify IdentifyFunc) error {
	s.identify = identify
	s.Caller.Entrance = entrance
	err := s.ConfirmCaller()
	if err != nil {
		return err
	}
	if err := s.middleware.Limiter.Admit(s.Caller.Workspace.ID, s.Caller.ID); err != nil {
		s.middleware.Metrics.RateLimited.Inc()
		return err
	}
	if s.Slot, err = s.middleware.Admission.Begin(ctx, limit.KeyOf(s.Caller), bytes); err != nil {
		return notStarted(err)
	}
	if s.Slot.Waited {
		return s.ConfirmCaller()
	}
	return nil
}

// AdmitByKey is Admit for a request with a bearer key.
func (s *State) AdmitByKey(r *http.Request, entrance audit.Entrance, bytes int64) error {
	return s.Admit(r.Context(), entrance, bytes, func() (auth.Caller, error) {
		words := strings.Fields(r.Header.Get("Authorization"))
		if len(words) != 2 || !strings.EqualFold(words[0], "Bearer") {
			return auth.Caller{}, problem.New(problem.Unauthenticated,
				"send a key in the header `Authorization: Bearer KEY`; `approvald keys create` makes one")
		}
		if caller, trusted := s.middleware.Keys.Trusted(words[1]); trusted {
			return caller, nil
		}
		return s.middleware.Admission.Identify(r.Context(), words[1], s.middleware.Keys.Authenticate)
	})
}

// ConfirmCaller follows a wait for a slot or a body, which would otherwise outlast a revoked key or an ended sign-in.
func (s *State) ConfirmCaller() error {
	caller, err := s.identify()
	if err != nil {
		return notStarted(err)
	}
	caller.Entrance = s.Caller.Entrance
	s.Caller = caller
	return nil
}

// notStarted marks a 503 that came before any work. Any other leaves the caller unsure of what happened.
func notStarted(err error) error {
	known, ok := errors.AsType[*problem.Error](err)
	if !ok || known.Code != problem.Unavailable {
		return err
	}
	marked := *known // Calls may share an error.
	marked.NotStarted = true
	return &marked
}
