package oauth

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/oauth2"

	"github.com/approvald/approvald/internal/gate/config"
)

// rig is a stored login, with servers that misbehave on demand. The tests in test/e2e have real ones.
type rig struct {
	t        *testing.T
	settings *config.Config
	upstream config.Upstream
	store    store

	// answer is the upstream's, and issue the token endpoint's.
	answer, issue http.HandlerFunc
	mu            sync.Mutex
	heard         []string
}

func newRig(t *testing.T, refreshAt time.Time) *rig {
	r := &rig{t: t, settings: &config.Config{StateDir: t.TempDir()}}
	r.answer = func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Authorization") != "Bearer hush-new" {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}
	r.issue = replying(http.StatusOK, `{"access_token": "hush-new", "refresh_token": "hush-next", "expires_in": 3600}`)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/token" {
			r.hear("refresh " + request.FormValue("refresh_token") + " for " + request.FormValue("resource"))
			r.issue(w, request)
			return
		}
		body, _ := io.ReadAll(request.Body)
		r.hear(strings.TrimSpace(string(body) + " " + strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer ")))
		r.answer(w, request)
	}))
	t.Cleanup(server.Close)
	r.upstream = config.Upstream{Name: "notes", URL: server.URL + "/mcp"}
	var err error
	r.store, err = storeOf(r.settings, r.upstream)
	r.must(err)
	r.must(r.store.prepare())
	r.must(r.store.save(&grant{
		AccessToken: "hush-old", RefreshToken: "hush-first", RefreshAt: refreshAt,
		TokenURL: server.URL + "/token", Resource: "notes", AuthStyle: oauth2.AuthStyleInParams,
	}))
	return r
}

const (
	oldCall, newCall = "call hush-old", "call hush-new"
	refresh          = "refresh hush-first for notes"
)

var never, longAgo = time.Time{}, time.Unix(1, 0)

func replying(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) hear(what string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.heard = append(r.heard, what)
}

func (r *rig) expectHeard(want ...string) {
	r.t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Equal(r.heard, want) {
		r.t.Errorf("the servers heard %q, want %q", r.heard, want)
	}
}

func (r *rig) transport() http.RoundTripper {
	return Transport(r.settings, r.upstream, http.DefaultTransport)
}

func call(ctx context.Context, through http.RoundTripper, url string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader("call"))
	if err != nil {
		return err
	}
	response, err := through.RoundTrip(request)
	if err != nil {
		return err
	}
	if _ = response.Body.Close(); response.StatusCode != http.StatusOK {
		return fmt.Errorf("passed on %d", response.StatusCode)
	}
	return nil
}

func (r *rig) call() error { return call(r.t.Context(), r.transport(), r.upstream.URL) }

func (r *rig) expectError(err error, loginNeeded bool, want string) {
	r.t.Helper()
	if err == nil || errors.Is(err, ErrLoginNeeded) != loginNeeded || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
		r.t.Errorf("got %v; want %q, with no token", err, want)
	}
}

func TestATokenIsRefreshedAheadOfExpiryOrAfterA401(t *testing.T) {
	for refreshAt, want := range map[time.Time][]string{longAgo: {refresh, newCall, newCall}, never: {oldCall, refresh, newCall, newCall}} {
		r := newRig(t, refreshAt)
		r.must(r.call())
		r.must(r.call())
		r.expectHeard(want...)
	}
}

func TestAShortLivedTokenIsNotDueAtOnce(t *testing.T) {
	expiry := time.Now().Add(refreshAhead)
	if at := (grant{}).with(&oauth2.Token{Expiry: expiry}).RefreshAt; at.Before(expiry.Add(-refreshAhead / 2)) {
		t.Errorf("it is due %v before its end", expiry.Sub(at))
	}
}

func TestARefreshTokenThatIsNotRotatedIsKept(t *testing.T) {
	r := newRig(t, longAgo)
	r.issue = replying(http.StatusOK, `{"access_token": "hush-new"}`)
	r.must(r.call())
	if held, err := r.store.load(); err != nil || held.RefreshToken != "hush-first" || held.due() {
		t.Errorf("got %+v, %v", held, err)
	}
}

func TestOnlyA401IsRepeated(t *testing.T) {
	for _, status := range []int{http.StatusForbidden, http.StatusNotFound, http.StatusBadGateway} {
		r := newRig(t, never)
		r.answer = replying(status, "")
		r.expectError(r.call(), false, fmt.Sprint("passed on ", status))
		r.expectHeard(oldCall)
	}
}

func TestAMissingScopeIsNamed(t *testing.T) {
	r := newRig(t, never)
	r.answer = func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope", scope="write"`)
		w.WriteHeader(http.StatusForbidden)
	}
	r.expectError(r.call(), true, `scope "write"`)
	r.expectHeard(oldCall)
}

func TestAnUpstreamThatRefusesEveryTokenCostsOneRefresh(t *testing.T) {
	r := newRig(t, never)
	r.answer = replying(http.StatusUnauthorized, "")
	through := r.transport()
	for range 2 {
		r.expectError(call(t.Context(), through, r.upstream.URL), true, "approvald gate login notes")
	}
	r.expectHeard(oldCall, refresh, newCall, newCall)
}

func TestAFailedRefreshQuotesNothingAndKeepsWhatMayStillWork(t *testing.T) {
	for want, test := range map[string]struct {
		issue             http.HandlerFunc
		loginNeeded, kept bool
	}{
		"invalid_grant":  {replying(400, `{"error": "invalid_grant", "error_description": "hush-first"}`), true, false},
		"invalid_client": {replying(401, `{"error": "invalid_client"}`), true, true},
		"status 200":     {replying(200, `{"error": "hush-first"}`), true, true},
		"status 307":     {replying(307, ""), true, true},
		"status 429":     {replying(429, ""), false, true},
		"status 503":     {replying(503, "hush-first"), false, true},
		"cannot parse":   {replying(200, `{"access_token": "hush-new`), false, true},
	} {
		r := newRig(t, longAgo)
		r.issue = test.issue
		r.expectError(r.call(), test.loginNeeded, want)
		r.expectHeard(refresh, oldCall)
		if held, err := r.store.load(); err != nil || (held.RefreshToken != "") != test.kept {
			t.Errorf("%s: got %+v, %v", want, held, err)
		}
		r.answer = replying(http.StatusOK, "")
		r.must(r.call())
	}
}

func TestACancelledRequestDoesNotLoseTheRotatedToken(t *testing.T) {
	r := newRig(t, longAgo)
	ctx, cancel := context.WithCancel(t.Context())
	issue, returned := r.issue, make(chan struct{})
	r.issue = func(w http.ResponseWriter, request *http.Request) {
		cancel()
		<-returned
		issue(w, request)
	}
	r.expectError(call(ctx, r.transport(), r.upstream.URL), false, "canceled")
	close(returned)
	r.must(r.call())
	r.expectHeard(refresh, newCall)
}

func TestARefreshTokenIsNotSpentIfItsSuccessorCouldNotBeKept(t *testing.T) {
	r := newRig(t, never)
	r.must(os.MkdirAll(r.store.path()+".partial/in the way", 0o700))
	r.expectError(r.call(), false, "could not be refreshed")
	r.expectHeard(oldCall)
}

func TestATokenGoesOnlyWhereItWasIssuedFor(t *testing.T) {
	for name, change := range map[string]func(*config.Upstream){
		"url":    func(u *config.Upstream) { u.URL += "/other" },
		"name":   func(u *config.Upstream) { u.Name = "other" },
		"client": func(u *config.Upstream) { u.OAuth.ClientID = "other" },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, never)
			change(&r.upstream)
			r.expectError(r.call(), true, "none is stored in "+r.store.dir)
			r.expectHeard("call")
		})
	}
	r, other := newRig(t, never), newRig(t, never)
	r.expectError(call(t.Context(), r.transport(), other.upstream.URL), false, "passed on 401")
	other.expectHeard("call")
}

func TestAConfiguredHeaderTurnsTheLoginOff(t *testing.T) {
	r := newRig(t, longAgo)
	r.upstream.Headers = map[string]string{"authorization": "Bearer mine"}
	r.expectError(r.call(), false, "passed on 401")
	r.expectHeard("call")
}

func TestADamagedFileMattersOnlyToAnUpstreamThatWantsALogin(t *testing.T) {
	r := newRig(t, never)
	r.must(os.WriteFile(r.store.path(), []byte(`{"access_token": "hush`), 0o600))
	r.expectError(r.call(), true, "is damaged")
	r.answer = replying(http.StatusOK, "")
	r.must(r.call())
}
