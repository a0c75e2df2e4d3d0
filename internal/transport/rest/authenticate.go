package rest

import (
	"errors"
	"net/http"
	"strings"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
)

func needsKey(r *http.Request) bool {
	return strings.HasPrefix(r.URL.Path, "/v1/")
}

// authenticate runs before anything reads the request, so a stranger learns only 401, and a
// call that is shed writes nothing, not even its refusal.
func (a *API) authenticate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if needsKey(r) {
			if err := a.admit(r, audit.API); err != nil {
				fail(w, r, err)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

// admit finds the caller, counts the request against their limit, and takes its turn.
func (a *API) admit(r *http.Request, entrance audit.Entrance) error {
	caller, err := a.identify(r)
	if err != nil {
		return notStarted(err)
	}
	caller.Entrance = entrance
	stateOf(r).caller = caller
	if err = a.Limiter.Admit(caller.Workspace.ID, caller.ID); err != nil {
		a.Replica.Metrics.RateLimited.Inc()
		return err
	}
	return notStarted(a.takeSlot(r))
}

// confirmCaller follows a wait for a turn or a body, which would otherwise outlast a key's revocation.
func (a *API) confirmCaller(r *http.Request) error {
	caller, err := a.identify(r)
	if e := stateOf(r); err == nil {
		caller.Entrance = e.caller.Entrance
		e.caller = caller
	}
	return notStarted(err)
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

func (a *API) identify(r *http.Request) (auth.Caller, error) {
	words := strings.Fields(r.Header.Get("Authorization"))
	if len(words) != 2 || !strings.EqualFold(words[0], "Bearer") {
		return auth.Caller{}, problem.New(problem.Unauthenticated,
			"send a key in the header `Authorization: Bearer KEY`; `approvald keys create` makes one")
	}
	if caller, trusted := a.Replica.Keys.Trusted(words[1]); trusted {
		return caller, nil
	}
	return a.Admission.Identify(r.Context(), words[1], a.Replica.Keys.Authenticate)
}

func callerOf(r *http.Request) auth.Caller { return stateOf(r).caller }
