package signin

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"
)

func TestBehindATLSProxyTheCookieIsSecureWithNoSetting(t *testing.T) {
	s := newSite(t)
	proxy := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(must(url.Parse(s.URL))))
	t.Cleanup(proxy.Close)
	for path, form := range map[string]url.Values{"/sign-in": {"key": {s.admin.Key}}, "/sign-in/link": {"token": {s.link("root")}}} {
		b := s.browser().at(proxy.URL)
		b.client.Transport = proxy.Client().Transport
		same(t, "Secure", b.post(path, form, "Origin", proxy.URL).goesTo("/").cookies[0].Secure, true)
		b.isSignedInAs("root")
	}
	same(t, "Secure over HTTP", s.browser().post("/sign-in", url.Values{"key": {s.admin.Key}}, "Origin", s.URL).cookies[0].Secure, false)
}
