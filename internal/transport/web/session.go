package web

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
	signInCookie = "approvald_sign_in"
	// The page to return to travels in a cookie during a trip to the provider, and cookies are small.
	maxReturnBytes = 2000
)

func (in *Inbox) addSignInRoutes(mux *http.ServeMux) {
	mux.Handle("GET /sign-in", in.public(in.showSignIn))
	mux.Handle("POST /sign-in", in.public(in.signInWithKey))
	mux.Handle("GET "+linkPath, in.public(in.showLink))
	mux.Handle("POST "+linkPath, in.public(in.signInWithLink))
	mux.Handle("POST /sign-out", in.public(in.signOut))
	if in.Service.SignIns.Provider != nil {
		mux.Handle("GET "+providerPath, in.public(in.goToProvider))
		mux.Handle("GET "+callbackPath, in.public(in.returnFromProvider))
	}
}

func (in *Inbox) identify(v *pageRequest) (auth.Caller, error) {
	token := in.cookie(v, signInCookie)
	if token == "" {
		return auth.Caller{}, problem.New(problem.Unauthenticated, "you are signed out")
	}
	return in.Admission.Identify(v.ctx, token, in.Service.SignIns.Identify)
}

func (in *Inbox) askToSignIn(v *pageRequest) error {
	v.Caller = auth.Caller{} // Their sign-in may have ended during this request.
	switch {
	case v.request.Header.Get("X-Requested-With") == "fetch":
		http.Error(v, "You are signed out.", http.StatusUnauthorized)
		return nil
	case v.request.Method == http.MethodPost:
		// A redirect would drop what they wrote, and could pass for success.
		return v.render(http.StatusUnauthorized, "signed-out", frame{Title: "Signed out"}, nil)
	}
	return v.redirect("/sign-in", returningTo(v.request.URL.RequestURI()))
}

// enter gives the browser its new sign-in, ends any other that it had, and goes on to the next page.
func (in *Inbox) enter(v *pageRequest, signIn auth.SignIn, next string) error {
	// It takes no turn: the visitor has just been proven, and a link that was used is spent.
	if in.cookie(v, signInCookie) != signIn.Token {
		if err := in.endSignIn(v); err != nil {
			return err
		}
	}
	in.setCookie(v, signInCookie, signIn.Token, signIn.Lifetime)
	// http.Redirect would clean the path, and so send something other than what was checked.
	v.Header().Set("Location", localPath(next))
	v.WriteHeader(http.StatusSeeOther)
	return nil
}

func (in *Inbox) signOut(v *pageRequest) error {
	if err := in.Admission.ForHolder(v.ctx, in.cookie(v, signInCookie), func() error { return in.endSignIn(v) }); err != nil {
		return err
	}
	in.clearCookie(v, signInCookie)
	return v.redirect("/sign-in", url.Values{"signed-out": {"1"}})
}

func (in *Inbox) endSignIn(v *pageRequest) error {
	if token := in.cookie(v, signInCookie); token != "" {
		return in.Service.SignIns.SignOut(v.ctx, token)
	}
	return nil
}

// localPath returns next if it can only mean a page of ours, and otherwise the queue. Browsers
// read a backslash as a slash, and skip tabs and line breaks.
func localPath(next string) string {
	path, _, _ := strings.Cut(next, "?")
	unprintable := func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }
	if !strings.HasPrefix(path, "/") || strings.Contains(path, "//") || strings.Contains(path, `\`) ||
		strings.ContainsFunc(next, unprintable) || len(next) > maxReturnBytes {
		return "/"
	}
	return next
}

// returningTo is the query that carries the page to go to after signing in.
func returningTo(next string) url.Values {
	if next = localPath(next); next == "/" {
		return nil
	}
	return url.Values{"next": {next}}
}

// origin is where the visitor reached the service. Anybody can send X-Forwarded-*, so those are not read.
func (in *Inbox) origin(v *pageRequest) string { return cmp.Or(in.PublicURL, "http://"+v.request.Host) }

func (in *Inbox) overTLS() bool { return strings.HasPrefix(in.PublicURL, "https://") }

// cookieName adds the prefix that keeps other hosts of the domain, and plain HTTP, from setting the cookie.
func (in *Inbox) cookieName(name string) string {
	if in.overTLS() {
		return "__Host-" + name
	}
	return name
}

func (in *Inbox) cookie(v *pageRequest, name string) string {
	cookie, err := v.request.Cookie(in.cookieName(name))
	if err != nil {
		return ""
	}
	return cookie.Value
}

func (in *Inbox) setCookie(v *pageRequest, name, value string, lifetime time.Duration) {
	// A form's Origin shows a TLS proxy that the settings do not. Forging it only makes one's own cookie stricter.
	secure := in.overTLS() || strings.HasPrefix(v.request.Header.Get("Origin"), "https://")
	http.SetCookie(v, &http.Cookie{
		Name: in.cookieName(name), Value: value, Path: "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: secure,
	})
}

func (in *Inbox) clearCookie(v *pageRequest, name string) { in.setCookie(v, name, "", -time.Second) }
