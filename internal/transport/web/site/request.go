package site

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/transport/limit"
	"github.com/approvald/approvald/internal/transport/middleware"
	"github.com/approvald/approvald/internal/transport/wording"
)

// FormOwner is the field that says whom a form was shown to.
const FormOwner = "shown-to"

// Request is one request for a page, and the writer of its reply.
type Request struct {
	http.ResponseWriter
	HTTP *http.Request
	Ctx  context.Context
	*middleware.State
	page      limit.Reservation
	templates *Templates
}

// Handler answers a request. An error that it returns becomes a page.
type Handler func(*Request) error

func (v *Request) WriteHeader(status int) {
	if status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		v.Header().Set("Retry-After", "1")
	}
	v.ResponseWriter.WriteHeader(status)
}

// identity tells apart the people who use one browser in turn.
func (v *Request) identity() string {
	return fmt.Sprintf("%d-%d", v.Caller.Workspace.ID, v.Caller.ID)
}

func (v *Request) readForm(limit int64) error {
	v.HTTP.Body = http.MaxBytesReader(v.ResponseWriter, v.HTTP.Body, limit)
	err := v.HTTP.ParseForm()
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

// Query returns a parameter of the address.
func (v *Request) Query(name string) string {
	return strings.TrimSpace(v.HTTP.URL.Query().Get(name))
}

// Posted returns a field of the form, with the line breaks that the person typed.
func (v *Request) Posted(name string) string {
	return strings.ReplaceAll(v.HTTP.PostForm.Get(name), "\r\n", "\n")
}

// May reports whether the person's role allows something.
func (v *Request) May(permission auth.Permission) bool {
	return v.Caller.Require(permission) == nil
}

// Redirect goes to one of our own paths.
func (v *Request) Redirect(path string, query url.Values) error {
	http.Redirect(v, v.HTTP, Link(path, query), http.StatusSeeOther)
	return nil
}

// Link joins a path and a query.
func Link(path string, query url.Values) string {
	if len(query) == 0 {
		return path
	}
	return path + "?" + query.Encode()
}

// fail shows an error, and keeps its cause for the log if the fault is ours.
func (v *Request) fail(err error) {
	if errors.Is(err, context.Canceled) && v.Ctx.Err() != nil {
		return
	}
	known, ok := errors.AsType[*problem.Error](err)
	if !ok {
		known = &problem.Error{Code: problem.Internal, Detail: "this is a fault in approvald; its log has more under " + v.ID, Cause: err}
	}
	status := known.Code.Status()
	v.Cause = errors.Join(known.Cause, v.Render(status, "error", Frame{Title: http.StatusText(status)}, wording.Sentence(known.Detail)))
}

// Typed returns a field of one line.
func (v *Request) Typed(name string) string { return strings.TrimSpace(v.Posted(name)) }

// TypedLines returns a field that has one entry on each line.
func (v *Request) TypedLines(name string) (lines []string) {
	for line := range strings.Lines(v.Posted(name)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
