package signin

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestBehindATLSProxyTheCookieIsSecureWithNoSetting(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	proxy := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(expect.Must(url.Parse(ws.URL))(t)))
	t.Cleanup(proxy.Close)
	for path, form := range map[string]url.Values{"/sign-in": {"key": {ws.Admin.Key}}, "/sign-in/link": {"token": {newLink(ws, "root")}}} {
		b := newBrowser(ws).at(proxy.URL)
		b.client.Transport = proxy.Client().Transport
		expect.Equal(t, "Secure", b.post(path, form, "Origin", proxy.URL).goesTo("/").cookies[0].Secure, true)
		b.isSignedInAs("root")
	}
	expect.Equal(t, "Secure over HTTP", newBrowser(ws).post("/sign-in", url.Values{"key": {ws.Admin.Key}}, "Origin", ws.URL).cookies[0].Secure, false)
}
