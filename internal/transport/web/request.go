package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/transport/limit"
	"github.com/approvald/approvald/internal/transport/middleware"
)

// A person can paste a value of 4 MiB with indentation, and each byte can be percent-encoded.
const maxFormBytes = 32 << 20

// Sign-in leads to the provider by a link, so no form needs to leave this origin.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// formOwner is the field that says whom a form was shown to.
const formOwner = "shown-to"

// pageRequest is one request for a page.
type pageRequest struct {
	http.ResponseWriter
	request *http.Request
	ctx     context.Context
	*middleware.State
	page limit.Reservation
	site *site
}

// handler answers a request. An error that it returns becomes a page.
type handler func(*pageRequest) error

func (v *pageRequest) WriteHeader(status int) {
	if status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		v.Header().Set("Retry-After", "1")
	}
	v.ResponseWriter.WriteHeader(status)
}

// public serves a page that needs no sign-in. Its forms are small.
func (in *Inbox) public(handle handler) http.Handler {
	return in.serve(func(v *pageRequest) error {
		if err := v.readForm(64 << 10); err != nil {
			return err
		}
		return handle(v)
	})
}

// signedIn serves a page to a person, and sends anybody else to sign in.
func (in *Inbox) signedIn(handle handler) http.Handler {
	return in.serve(func(v *pageRequest) error {
		if err := in.admit(v); problem.Is(err, problem.Unauthenticated) {
			return in.askToSignIn(v)
		} else if err != nil {
			return err
		}
		if owner := v.posted(formOwner); owner != "" && owner != v.identity() {
			return problem.New(problem.StaleVersion, "that page was shown to somebody else, or in another workspace, so nothing was done. "+
				"You are now signed in as %s in %s", v.Caller.Name, v.Caller.Workspace.Name)
		}
		return handle(v)
	})
}

// withApprovals is signedIn for a page that reads approvals, any of which may be large. Few of these
// are made at once, so that many tabs take no more memory than two.
func (in *Inbox) withApprovals(handle handler) http.Handler {
	return in.signedIn(func(v *pageRequest) (err error) {
		var waited bool
		if v.page, waited, err = in.Admission.Page(v.ctx, limit.KeyOf(v.Caller)); err != nil {
			return err
		}
		defer v.page.Release()
		if waited {
			if err := v.ConfirmCaller(); problem.Is(err, problem.Unauthenticated) {
				return in.askToSignIn(v)
			} else if err != nil {
				return err
			}
		}
		return handle(v)
	})
}

// admit finds the person, takes their slot and reads their form.
func (in *Inbox) admit(v *pageRequest) error {
	size := v.request.ContentLength
	tooLarge := size > maxFormBytes
	if tooLarge {
		size = 0 // It is never read.
	} else if size < 0 {
		size = maxFormBytes
	}
	if err := v.Admit(v.ctx, audit.Inbox, size, func() (auth.Caller, error) { return in.identify(v) }); err != nil {
		return err
	}
	if tooLarge {
		return errFormTooLarge()
	}
	if err := v.readForm(maxFormBytes); err != nil || size == 0 {
		return err
	}
	return v.ConfirmCaller()
}

// identity tells apart the people who use one browser in turn.
func (v *pageRequest) identity() string {
	return fmt.Sprintf("%d-%d", v.Caller.Workspace.ID, v.Caller.ID)
}

func (in *Inbox) serve(handle handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := in.begin(w, r)
		if in.crossOrigin.Check(r) != nil {
			v.fail(problem.New(problem.Forbidden, "this form was sent from another site, so nothing was done"))
		} else if err := handle(v); err != nil {
			v.fail(err)
		}
	})
}

func (in *Inbox) begin(w http.ResponseWriter, r *http.Request) *pageRequest {
	w.Header().Set("Content-Security-Policy", contentSecurityPolicy)
	w.Header().Set("X-Frame-Options", "DENY")
	w.Header().Set("Referrer-Policy", "same-origin")
	w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")

	state := middleware.StateOf(r.Context())
	_, path, _ := strings.Cut(r.Pattern, " ")
	// Open pages ask for news every few seconds, so only forms are logged by default.
	state.Route = middleware.Route{Operation: middleware.InboxOperation, Page: r.Pattern, Pattern: path, Quiet: r.Method != http.MethodPost}
	return &pageRequest{ResponseWriter: w, request: r, ctx: r.Context(), State: state, site: in.site}
}

func (v *pageRequest) readForm(limit int64) error {
	v.request.Body = http.MaxBytesReader(v.ResponseWriter, v.request.Body, limit)
	err := v.request.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return errFormTooLarge()
	} else if errors.Is(err, os.ErrDeadlineExceeded) {
		return problem.New(problem.RequestTimeout, "this form did not arrive in time, so nothing was done")
	} else if err != nil {
		return problem.New(problem.InvalidParameter, "this address or form cannot be read")
	}
	return nil
}

func errFormTooLarge() error { return problem.New(problem.BodyTooLarge, "this form is too large") }

// query returns a parameter of the address.
func (v *pageRequest) query(name string) string {
	return strings.TrimSpace(v.request.URL.Query().Get(name))
}

// posted returns a field of the form, with the line breaks that the person typed.
func (v *pageRequest) posted(name string) string {
	return strings.ReplaceAll(v.request.PostForm.Get(name), "\r\n", "\n")
}

func (v *pageRequest) may(permission auth.Permission) bool {
	return v.Caller.Require(permission) == nil
}

// redirect goes to one of our own paths.
func (v *pageRequest) redirect(path string, query url.Values) error {
	http.Redirect(v, v.request, link(path, query), http.StatusSeeOther)
	return nil
}

func link(path string, query url.Values) string {
	if len(query) == 0 {
		return path
	}
	return path + "?" + query.Encode()
}

// fail shows an error, and keeps its cause for the log if the fault is ours.
func (v *pageRequest) fail(err error) {
	if errors.Is(err, context.Canceled) && v.ctx.Err() != nil {
		return
	}
	known, ok := errors.AsType[*problem.Error](err)
	if !ok {
		known = &problem.Error{Code: problem.Internal, Detail: "this is a fault in approvald; its log has more under " + v.ID, Cause: err}
	}
	status := known.Code.Status()
	v.Cause = errors.Join(known.Cause, v.render(status, "error", frame{Title: http.StatusText(status)}, sentence(known.Detail)))
}
