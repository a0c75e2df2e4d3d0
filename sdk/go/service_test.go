package approvald_test

import (
	"net/http/httputil"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"

	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// service is a real one, with the agent "billing" and the reviewer "dana".
type service struct {
	*servertest.Server
	agentKey, reviewerKey string
	agent, reviewer       *approvald.Client
}

func startService(t *testing.T) *service {
	t.Helper()
	s := &service{Server: servertest.Start(t)}
	s.agentKey, s.reviewerKey = s.As("agent", "billing").Key, s.As("reviewer", "dana").Key
	s.agent, s.reviewer = connect(t, s.URL, s.agentKey), connect(t, s.URL, s.reviewerKey)
	return s
}

func TestWaitOutlastsARestart(t *testing.T) {
	t.Parallel()
	s := startService(t)
	id := must(s.agent.Create(t.Context(), refund("i1"))).ID
	var replica atomic.Pointer[servertest.Server]
	replica.Store(s.Server)
	s.Stop()
	balancer := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(must(url.Parse(replica.Load().URL)))
	}}
	restart := sync.OnceFunc(func() {
		replica.Store(s.Replica())
		reviewer := connect(t, replica.Load().URL, s.reviewerKey)
		must(reviewer.Decide(t.Context(), id, approvald.Ballot(approvald.Decision{Type: approvald.Approve})))
	})
	agent := connect(t, standIn(t, balancer.ServeHTTP), s.agentKey, approvald.WithOnRetry(func(error) { restart() }))
	if closed := must(agent.Wait(t.Context(), id)); closed.Status != approvald.StatusDecided {
		t.Errorf("got %s", closed.Raw)
	}
}
