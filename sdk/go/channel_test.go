package approvald_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	approvald "github.com/approvald/approvald/sdk/go"
)

func TestAChannelIsMadeAndTestedAtMostOnce(t *testing.T) {
	t.Parallel()
	s, ctx := startService(t), t.Context()
	key := s.As("admin", "ada").Key
	admin := connect(t, s.URL, key)
	var received atomic.Int32
	request := approvald.ChannelRequest{Name: "on call/eu", Type: "webhook", To: []string{standIn(t, func(http.ResponseWriter, *http.Request) { received.Add(1) })}}

	if _, err := s.losingFirstReply(t, key).CreateChannel(ctx, request); !errors.Is(err, approvald.ErrUnconfirmed) {
		t.Errorf("creating: got %v", err)
	}
	if _, err := s.losingFirstReply(t, key).TestChannel(ctx, request.Name); !errors.Is(err, approvald.ErrUnconfirmed) || received.Load() != 1 {
		t.Errorf("testing: got %v and %d messages", err, received.Load())
	}
	_, err := admin.CreateChannel(ctx, request)
	_ = wantRefusal(t, err, "channel_conflict")
	if updated := must(s.losingFirstReply(t, key).UpdateChannel(ctx, request.Name, approvald.ChannelUpdate{Default: new(true)})); !updated.Default {
		t.Errorf("got %s", updated.Raw)
	}
	if err := s.losingFirstReply(t, key).DeleteChannel(ctx, request.Name); err != nil || len(must(admin.Channels(ctx))) != 0 {
		t.Errorf("deleting: got %v", err)
	}

	forward := httputil.NewSingleHostReverseProxy(must(url.Parse(s.URL))).ServeHTTP
	shed := reply(http.StatusServiceUnavailable, `{"code": "unavailable", "detail": "full", "not_started": true}`)
	throttled := connect(t, standIn(t, inTurn(reply(http.StatusTooManyRequests, ""), shed, forward)), key)
	if created := must(throttled.CreateChannel(ctx, request)); created.Secret == "" || must(admin.Channel(ctx, created.ID)).Secret != "" {
		t.Errorf("got %s", created.Raw)
	}
}

func TestAChannelsTestIsRepeatedWhileNothingListens(t *testing.T) {
	t.Parallel()
	gone := httptest.NewServer(nil)
	gone.Close()
	retries := 0
	client := connect(t, gone.URL, "key", approvald.WithRetryWindow(300*time.Millisecond), approvald.WithOnRetry(func(error) { retries++ }))
	if _, err := client.TestChannel(t.Context(), "ops"); err == nil || errors.Is(err, approvald.ErrUnconfirmed) || retries == 0 {
		t.Errorf("got %v after %d retries", err, retries)
	}
}
