//go:build e2e

package baseline

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/approvald/approvald/test/kit/harness"
	"github.com/approvald/approvald/test/kit/oidctest"
)

// outside is all that the service may call: a receiver of webhooks, and an identity provider.
type outside struct {
	receiverURL, issuer string
	provider            *oidctest.Provider

	mu       sync.Mutex
	received []message
}

type message struct {
	path   string
	header http.Header
	body   []byte
}

// newOutside has its receiver answer 200 on any path that is not in statuses.
func newOutside(t testing.TB, statuses map[string]int) *outside {
	o := &outside{}
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // One that is cut short does not verify.
		o.mu.Lock()
		defer o.mu.Unlock()
		o.received = append(o.received, message{r.URL.Path, r.Header, body})
		if status, ok := statuses[r.URL.Path]; ok {
			w.WriteHeader(status)
		}
	}))
	t.Cleanup(receiver.Close)
	provider := httptest.NewUnstartedServer(nil)
	t.Cleanup(provider.Close)
	o.receiverURL, o.issuer = receiver.URL, "http://"+provider.Listener.Addr().String()
	o.provider = oidctest.New(o.issuer)
	provider.Config.Handler = o.provider
	provider.Start()
	return o
}

func (o *outside) settings() []string {
	return []string{
		"APPROVALD_PUBLIC_URL=http://approvals.invalid", "APPROVALD_OIDC_ISSUER=" + o.issuer,
		"APPROVALD_OIDC_CLIENT_ID=" + oidctest.ClientID, "APPROVALD_OIDC_CLIENT_SECRET=" + oidctest.ClientSecret,
		"APPROVALD_OIDC_ROLES=staff=reviewer", "APPROVALD_OIDC_GROUPS=staff=finance",
	}
}

// withAddresses lets a script read the servers' addresses as settings.
func (o *outside) withAddresses(script string) string {
	return fmt.Sprintf("SET baseline.receiver = '%s'; SET baseline.issuer = '%s';\n%s", o.receiverURL, o.issuer, script)
}

func (o *outside) awaitSigned(t testing.TB, path, secret string) {
	t.Helper()
	verifier, err := standardwebhooks.NewWebhook(secret)
	must(t, err)
	harness.Eventually(t, "a message to "+path+" that is signed with "+secret, func() bool {
		o.mu.Lock()
		defer o.mu.Unlock()
		return slices.ContainsFunc(o.received, func(m message) bool { return m.path == path && verifier.Verify(m.body, m.header) == nil })
	})
}
