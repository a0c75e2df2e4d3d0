package approvald_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/test/kit/servertest"
)

var (
	yes = approvald.Decision{Type: approvald.Approve}
	no  = approvald.Decision{Type: approvald.Reject, Message: "Ask finance."}
)

func edit(args string) approvald.Decision {
	return approvald.Decision{Type: approvald.Edit, EditedAction: &approvald.EditedAction{Args: json.RawMessage(args)}}
}

type order struct {
	Cents  int64 `json:"cents"`
	Extra  any   `json:"extra,omitempty"`
	Secret bool  `json:"-"`
}

type orderGate = approvald.Gate[order]

func describeOrder(_ context.Context, o order) (string, error) {
	return fmt.Sprint(o.Cents, o.Extra), nil
}

func neverRuns(t *testing.T) func(context.Context, order) (string, error) {
	return func(context.Context, order) (string, error) {
		t.Error("the tool ran")
		return "", nil
	}
}

func begin[Args, Result any](ctx context.Context, call func(context.Context, Args) (Result, error), args Args) (wait func() (Result, error)) {
	var result Result
	done := make(chan error, 1)
	go func() {
		ctx, cancel := context.WithTimeout(ctx, servertest.Patience)
		defer cancel()
		var err error
		result, err = call(ctx, args)
		done <- err
	}()
	return func() (Result, error) {
		err := <-done
		return result, err
	}
}

func (s *service) pending(t *testing.T) (found *approvald.Approval) {
	t.Helper()
	servertest.Eventually(t, "a pending approval", func() bool {
		for approval, err := range s.reviewer.List(t.Context(), approvald.ListOptions{Statuses: []string{approvald.StatusPending}}) {
			found = must(approval, err)
		}
		return found != nil
	})
	return found
}

func (s *service) answer(t *testing.T, decision approvald.Decision) *approvald.Approval {
	t.Helper()
	pending := s.pending(t)
	return must(s.reviewer.Decide(t.Context(), pending.ID, pending.Ballot(decision)))
}

func (s *service) wantOutcome(t *testing.T, id, status, detail string) {
	t.Helper()
	if got := must(s.reviewer.Get(t.Context(), id)).Outcomes; len(got) != 1 || got[0].Status != status || !strings.Contains(got[0].Detail, detail) {
		t.Errorf("got the outcomes %+v, want %s with %q", got, status, detail)
	}
}

// meddling returns an agent whose requests to a path with this ending first go to meddle.
func (s *service) meddling(t *testing.T, ending string, meddle func(id string)) *approvald.Client {
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(s.URL)))
	return connect(t, standIn(t, func(w http.ResponseWriter, r *http.Request) {
		if path, found := strings.CutSuffix(r.URL.Path, ending); found {
			meddle(strings.TrimPrefix(path, "/v1/approvals/"))
		}
		proxy.ServeHTTP(w, r)
	}), s.agentKey, approvald.WithRetryWindow(0))
}

func wantError[E error](t *testing.T, err error) E {
	t.Helper()
	found, ok := errors.AsType[E](err)
	if !ok {
		t.Fatalf("got %v, want a %T", err, found)
	}
	return found
}

func TestGuardRunsExactlyWhatWasApproved(t *testing.T) {
	t.Parallel()
	s := startService(t)
	pay := must(approvald.Guard(s.agent, "pay", describeOrder, orderGate{}))
	for want, decision := range map[string]approvald.Decision{
		"1 map[id:9007199254740993]":          yes,
		"9007199254740995 [9007199254740997]": edit(`{"cents":9007199254740995,"extra":[9007199254740997]}`),
	} {
		extra := map[string]int64{"id": 9007199254740993}
		wait := begin(t.Context(), pay, order{Cents: 1, Extra: extra})
		s.pending(t)
		extra["id"] = 0
		id := s.answer(t, decision).ID
		if got := must(wait()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		s.wantOutcome(t, id, approvald.OutcomeSucceeded, "")
	}
}

func TestGuardFailsClosed(t *testing.T) {
	t.Parallel()
	s, ctx := startService(t), t.Context()
	pay := must(approvald.Guard(s.agent, "pay", neverRuns(t), orderGate{}))
	if _, err := pay(ctx, order{Secret: true}); !errors.Is(err, approvald.ErrInexact) {
		t.Errorf("a hidden field: got %v", err)
	}

	wait := begin(ctx, pay, order{})
	s.answer(t, no)
	if _, err := wait(); wantError[*approvald.RejectedError](t, err).Message != no.Message {
		t.Errorf("got %v", err)
	}

	wait = begin(ctx, pay, order{})
	id := s.answer(t, edit(`{"cents":9223372036854775808}`)).ID
	if _, err := wait(); !errors.Is(err, approvald.ErrInexact) {
		t.Errorf("an inexact edit: got %v", err)
	}
	s.wantOutcome(t, id, approvald.OutcomeUnknown, "")

	wait = begin(ctx, pay, order{})
	must(s.reviewer.Cancel(ctx, s.pending(t).ID, "wrong order"))
	if _, err := wait(); wantError[*approvald.StoppedError](t, err).Reason != "wrong order" {
		t.Errorf("got %v", err)
	}

	_, err := must(approvald.Guard(s.agent, "pay", neverRuns(t), orderGate{ExpiresIn: time.Millisecond}))(ctx, order{})
	_ = wantError[*approvald.ExpiredError](t, err)

	for _, when := range []func(context.Context, order) (bool, error){
		func(context.Context, order) (bool, error) { return false, errors.New("broken") },
		func(context.Context, order) (bool, error) { panic("broken") },
	} {
		_, err = must(approvald.Guard(s.agent, "pay", neverRuns(t), orderGate{When: when}))(ctx, order{})
		wantErrorSaying(t, err, "broken")
	}
}

func TestGuardNeverRunsOnAClaimThatItLost(t *testing.T) {
	t.Parallel()
	s, ctx := startService(t), t.Context()
	overtaken := s.meddling(t, "/claim", func(id string) { must(s.agent.Claim(ctx, id)) })
	wait := begin(ctx, must(approvald.Guard(overtaken, "pay", neverRuns(t), orderGate{})), order{})
	s.answer(t, yes)
	_, err := wait()
	_ = wantError[*approvald.ClaimLostError](t, err)

	revoked := s.meddling(t, "/claim", func(id string) { must(s.reviewer.Revoke(ctx, id, "")) })
	for _, allow := range [][]approvald.DecisionType{nil, {approvald.Approve}} {
		wait = begin(ctx, must(approvald.Guard(revoked, "pay", neverRuns(t), orderGate{Allow: allow})), order{})
		s.answer(t, yes)
		if _, err := wait(); wantError[*approvald.StoppedError](t, err).Status != approvald.StatusRevoked {
			t.Errorf("got %v", err)
		}
	}
}
