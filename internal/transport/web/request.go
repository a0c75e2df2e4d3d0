package web

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/tracing"
	"github.com/approvald/approvald/internal/transport/limit"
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
	// caller is zero until somebody is signed in.
	caller auth.Caller
	turn   limit.Slot
	page   limit.Reservation
	site   *site
	span   *tracing.Span
	id     string
	status int
}

// handler answers a visit. An error that it returns becomes a page.
type handler func(*pageRequest) error

func (v *pageRequest) WriteHeader(status int) {
	if status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		v.Header().Set("Retry-After", "1")
	}
	v.status = status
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
				"You are now signed in as %s in %s", v.caller.Name, v.caller.Workspace.Name)
		}
		return handle(v)
	})
}

// withApprovals is signedIn for a page that reads approvals, any of which may be large. Few of these
// are made at once, so that many tabs take no more memory than two.
func (in *Inbox) withApprovals(handle handler) http.Handler {
	return in.signedIn(func(v *pageRequest) (err error) {
		var waited bool
		if v.page, waited, err = in.Admission.Page(v.ctx, limit.KeyOf(v.caller)); err != nil {
			return err
		}
		defer v.page.Release()
		if waited {
			if err := in.findCaller(v); problem.Is(err, problem.Unauthenticated) {
				return in.askToSignIn(v)
			} else if err != nil {
				return err
			}
		}
		return handle(v)
	})
}

// admit finds the person, takes their turn and reads their form.
func (in *Inbox) admit(v *pageRequest) (err error) {
	if err := in.findCaller(v); err != nil {
		return err
	}
	if err := in.Limiter.Admit(v.caller.Workspace.ID, v.caller.ID); err != nil {
		return err
	}
	size := v.request.ContentLength
	if size > maxFormBytes {
		return errFormTooLarge()
	} else if size < 0 {
		size = maxFormBytes
	}
	if v.turn, err = in.Admission.Begin(v.ctx, limit.KeyOf(v.caller), size); err != nil {
		return err
	}
	if err := v.readForm(maxFormBytes); err != nil || !v.turn.Waited && size == 0 {
		return err
	}
	return in.findCaller(v) // The sign-in may have ended during the wait for the turn or the form.
}

func (in *Inbox) findCaller(v *pageRequest) (err error) {
	v.caller, err = in.identify(v)
	v.caller.Entrance = audit.Inbox
	return err
}

// identity tells apart the people who use one browser in turn.
func (v *pageRequest) identity() string {
	return fmt.Sprintf("%d-%d", v.caller.Workspace.ID, v.caller.ID)
}

func (in *Inbox) serve(handle handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := &pageRequest{ResponseWriter: w, request: r, ctx: r.Context(), site: in.site, id: strings.ToLower(rand.Text()), status: http.StatusOK}
		for name, value := range map[string]string{
			"Content-Security-Policy": contentSecurityPolicy, "X-Frame-Options": "DENY", "X-Content-Type-Options": "nosniff",
			"Referrer-Policy": "same-origin", "Cross-Origin-Opener-Policy": "same-origin", "Cache-Control": "no-store", "X-Request-Id": v.id,
		} {
			w.Header().Set(name, value)
		}
		v.span = in.Tracer.Begin(r)
		defer v.turn.End()
		started := time.Now()
		var cause error
		if err := in.attempt(v, handle); err != nil {
			cause = v.fail(err)
		}
		in.record(v, time.Since(started), cause)
	})
}

func (in *Inbox) attempt(v *pageRequest, handle handler) (err error) {
	defer func() {
		if reason := recover(); reason != nil {
			err = fmt.Errorf("panic: %v\n%s", reason, debug.Stack())
		}
	}()
	if in.crossOrigin.Check(v.request) != nil {
		return problem.New(problem.Forbidden, "this form was sent from another site, so nothing was done")
	}
	return handle(v)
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
	return v.caller.Require(permission) == nil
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

// fail shows an error, and returns its cause if the fault is ours.
func (v *pageRequest) fail(err error) (cause error) {
	if errors.Is(err, context.Canceled) && v.ctx.Err() != nil {
		return nil
	}
	known, ok := errors.AsType[*problem.Error](err)
	if !ok {
		known = &problem.Error{Code: problem.Internal, Detail: "this is a fault in approvald; its log has more under " + v.id, Cause: err}
	}
	status := known.Code.Status()
	return errors.Join(known.Cause, v.render(status, "error", frame{Title: http.StatusText(status)}, sentence(known.Detail)))
}

// record logs the route and never the address, which can hold a search or a sign-in token.
func (in *Inbox) record(v *pageRequest, took time.Duration, cause error) {
	in.Approvals.Metrics.Requests.WithLabelValues("inbox", strconv.Itoa(v.status)).Observe(took.Seconds())
	fields := []slog.Attr{
		slog.String("request_id", v.id), slog.String("page", v.request.Pattern),
		slog.Int("status", v.status), slog.Float64("duration_ms", float64(took.Microseconds())/1000),
	}
	if v.caller.Name != "" {
		fields = append(fields, slog.String("workspace", v.caller.Workspace.Name), slog.String("principal", v.caller.Name))
	}
	level := slog.LevelInfo
	if cause != nil {
		level, fields = slog.LevelError, append(fields, slog.String("error", cause.Error()))
	} else if v.request.Method != http.MethodPost {
		level = slog.LevelDebug // Open pages ask for news every few seconds.
	}
	in.Logger.LogAttrs(v.ctx, level, "request", v.span.End(fields)...)
}
