// Package site is what every page of the inbox stands on: who is signed in, their form, the layout, and
// how text becomes HTML. A handler that is wrapped here runs only for a same-origin request, under a
// strict content policy, and, unless it is Public, for a person who is signed in at that moment.
package site

import (
	"log/slog"
	"net/http"
	"strings"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/limit"
	"github.com/approvald/approvald/internal/transport/middleware"
)

// A person can paste a value of 4 MiB with indentation, and each byte can be percent-encoded.
const maxFormBytes = 32 << 20

// Sign-in leads to the provider by a link, so no form needs to leave this origin.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Config is what the inbox runs on.
type Config struct {
	Service   *service.Service
	Limiter   *limit.RateLimiter
	Admission *limit.Admission
	Logger    *slog.Logger
	// PublicURL is the origin at which people reach the service, or empty to go by each request.
	PublicURL string
}

// Site wraps the handlers of one replica's pages.
type Site struct {
	Config

	templates   *Templates
	crossOrigin *http.CrossOriginProtection
}

// New makes a Site.
func New(config Config, templates *Templates) (*Site, error) {
	s := &Site{Config: config, templates: templates, crossOrigin: http.NewCrossOriginProtection()}
	if config.PublicURL == "" {
		return s, nil
	}
	// A proxy may rewrite Host, which is all that older browsers' Origin can be compared with.
	return s, s.crossOrigin.AddTrustedOrigin(config.PublicURL)
}

// Fail answers with err as a page.
func (s *Site) Fail(w http.ResponseWriter, r *http.Request, err error) {
	s.begin(w, r).fail(err)
}

// Public serves a page that needs no sign-in. Its forms are small.
func (s *Site) Public(handle Handler) http.Handler {
	return s.serve(func(req *Request) error {
		if err := req.readForm(64 << 10); err != nil {
			return err
		}
		return handle(req)
	})
}

// SignedIn serves a page to a person, and sends anybody else to sign in.
func (s *Site) SignedIn(handle Handler) http.Handler {
	return s.serve(func(req *Request) error {
		if err := s.admit(req); problem.Is(err, problem.Unauthenticated) {
			return s.askToSignIn(req)
		} else if err != nil {
			return err
		}
		if owner := req.Posted(FormOwner); owner != "" && owner != req.identity() {
			return problem.New(problem.StaleVersion, "that page was shown to somebody else, or in another workspace, so nothing was done. "+
				"You are now signed in as %s in %s", req.Caller.Name, req.Caller.Workspace.Name)
		}
		return handle(req)
	})
}

// WithApprovals is SignedIn for a page that reads approvals, any of which may be large. Few of these
// are made at once, so that many tabs take no more memory than two.
func (s *Site) WithApprovals(handle Handler) http.Handler {
	return s.SignedIn(func(req *Request) (err error) {
		var waited bool
		if req.page, waited, err = s.Admission.Page(req.Ctx, limit.KeyOf(req.Caller)); err != nil {
			return err
		}
		defer req.page.Release()
		if waited {
			if err := req.ConfirmCaller(); problem.Is(err, problem.Unauthenticated) {
				return s.askToSignIn(req)
			} else if err != nil {
				return err
			}
		}
		return handle(req)
	})
}

// admit finds the person, takes their slot and reads their form.
func (s *Site) admit(req *Request) error {
	size := req.HTTP.ContentLength
	tooLarge := size > maxFormBytes
	if tooLarge {
		size = 0 // It is never read.
	} else if size < 0 {
		size = maxFormBytes
	}
	if err := req.Admit(req.Ctx, audit.Inbox, size, func() (auth.Caller, error) { return s.identify(req) }); err != nil {
		return err
	}
	if tooLarge {
		return errFormTooLarge()
	}
	if err := req.readForm(maxFormBytes); err != nil || size == 0 {
		return err
	}
	return req.ConfirmCaller()
}

func (s *Site) serve(handle Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		req := s.begin(w, r)
		if s.crossOrigin.Check(r) != nil {
			req.fail(problem.New(problem.Forbidden, "this form was sent from another site, so nothing was done"))
		} else if err := handle(req); err != nil {
			req.fail(err)
		}
	})
}

func (s *Site) begin(w http.ResponseWriter, r *http.Request) *Request {
	w.Header().Set("Content-Security-Policy", contentSecurityPolicy)
	w.Header().Set("X-Frame-Options", "DENY")
	w.Header().Set("Referrer-Policy", "same-origin")
	w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")

	state := middleware.StateOf(r.Context())
	_, path, _ := strings.Cut(r.Pattern, " ")
	// Open pages ask for news every few seconds, so only forms are logged by default.
	state.Route = middleware.Route{Operation: middleware.InboxOperation, Page: r.Pattern, Pattern: path, Quiet: r.Method != http.MethodPost}
	return &Request{ResponseWriter: w, HTTP: r, Ctx: r.Context(), State: state, templates: s.templates}
}
