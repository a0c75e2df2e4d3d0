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

// service is a workspace, with the SDK's clients for its agent and its reviewer.
type service struct {
	*servertest.Workspace
	agentKey, reviewerKey string
	agent, reviewer       *approvald.Client
}

// startService uses the replica that the package's tests share.
func startService(t *testing.T) *service {
	t.Helper()
	return serviceOn(t, servertest.Shared(t))
}

func serviceOn(t *testing.T, replica *servertest.Server) *service {
	t.Helper()
	ws := servertest.NewWorkspace(t, replica)
	return &service{
		Workspace: ws,
		agentKey:  ws.Agent.Key, agent: connect(t, ws.URL, ws.Agent.Key),
		reviewerKey: ws.Reviewer.Key, reviewer: connect(t, ws.URL, ws.Reviewer.Key),
	}
}

func TestWaitOutlastsARestart(t *testing.T) {
	t.Parallel()
	s := serviceOn(t, servertest.Start(t))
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
