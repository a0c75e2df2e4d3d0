package site

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
)

const (
	// SignInCookie holds a sign-in's token.
	SignInCookie = "approvald_sign_in"
	// The page to return to travels in a cookie during a trip to the provider, and cookies are small.
	maxReturnBytes = 2000
)

func (s *Site) identify(req *Request) (auth.Caller, error) {
	token := s.Cookie(req, SignInCookie)
	if token == "" {
		return auth.Caller{}, problem.New(problem.Unauthenticated, "you are signed out")
	}
	return s.Admission.Identify(req.Ctx, token, s.Service.SignIns.Identify)
}

func (s *Site) askToSignIn(req *Request) error {
	req.Caller = auth.Caller{} // Their sign-in may have ended during this request.
	switch {
	case req.HTTP.Header.Get("X-Requested-With") == "fetch":
		http.Error(req, "You are signed out.", http.StatusUnauthorized)
		return nil
	case req.HTTP.Method == http.MethodPost:
		// A redirect would drop what they wrote, and could pass for success.
		return req.Render(http.StatusUnauthorized, "signed-out", Frame{Title: "Signed out"}, nil)
	}
	return req.Redirect("/sign-in", ReturningTo(req.HTTP.URL.RequestURI()))
}

// LocalPath returns next if it can only mean a page of ours, and otherwise the queue. Browsers
// read a backslash as a slash, and skip tabs and line breaks.
func LocalPath(next string) string {
	path, _, _ := strings.Cut(next, "?")
	unprintable := func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }
	if !strings.HasPrefix(path, "/") || strings.Contains(path, "//") || strings.Contains(path, `\`) ||
		strings.ContainsFunc(next, unprintable) || len(next) > maxReturnBytes {
		return "/"
	}
	return next
}

// ReturningTo is the query that carries the page to go to after signing in.
func ReturningTo(next string) url.Values {
	if next = LocalPath(next); next == "/" {
		return nil
	}
	return url.Values{"next": {next}}
}

// Origin is where the visitor reached the service. Anybody can send X-Forwarded-*, so those are not read.
func (s *Site) Origin(req *Request) string { return cmp.Or(s.PublicURL, "http://"+req.HTTP.Host) }

func (s *Site) overTLS() bool { return strings.HasPrefix(s.PublicURL, "https://") }

// cookieName adds the prefix that keeps other hosts of the domain, and plain HTTP, from setting the cookie.
func (s *Site) cookieName(name string) string {
	if s.overTLS() {
		return "__Host-" + name
	}
	return name
}

// Cookie is empty if the browser has none of this name.
func (s *Site) Cookie(req *Request, name string) string {
	cookie, err := req.HTTP.Cookie(s.cookieName(name))
	if err != nil {
		return ""
	}
	return cookie.Value
}

// SetCookie sets one that scripts cannot read.
func (s *Site) SetCookie(req *Request, name, value string, lifetime time.Duration) {
	// A form's Origin shows a TLS proxy that the settings do not. Forging it only makes one's own cookie stricter.
	secure := s.overTLS() || strings.HasPrefix(req.HTTP.Header.Get("Origin"), "https://")
	http.SetCookie(req, &http.Cookie{
		Name: s.cookieName(name), Value: value, Path: "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: secure,
	})
}

// ClearCookie has the browser drop one.
func (s *Site) ClearCookie(req *Request, name string) { s.SetCookie(req, name, "", -time.Second) }
