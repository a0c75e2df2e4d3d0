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

func (req *Request) WriteHeader(status int) {
	if status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		req.Header().Set("Retry-After", "1")
	}
	req.ResponseWriter.WriteHeader(status)
}

// identity tells apart the people who use one browser in turn.
func (req *Request) identity() string {
	return fmt.Sprintf("%d-%d", req.Caller.Workspace.ID, req.Caller.ID)
}

func (req *Request) readForm(limit int64) error {
	req.HTTP.Body = http.MaxBytesReader(req.ResponseWriter, req.HTTP.Body, limit)
	err := req.HTTP.ParseForm()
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
func (req *Request) Query(name string) string {
	return strings.TrimSpace(req.HTTP.URL.Query().Get(name))
}

// Posted returns a field of the form, with the line breaks that the person typed.
func (req *Request) Posted(name string) string {
	return strings.ReplaceAll(req.HTTP.PostForm.Get(name), "\r\n", "\n")
}

// May reports whether the person's role allows something.
func (req *Request) May(permission auth.Permission) bool {
	return req.Caller.Require(permission) == nil
}

// Redirect goes to one of our own paths.
func (req *Request) Redirect(path string, query url.Values) error {
	http.Redirect(req, req.HTTP, Link(path, query), http.StatusSeeOther)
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
func (req *Request) fail(err error) {
	if errors.Is(err, context.Canceled) && req.Ctx.Err() != nil {
		return
	}
	known, ok := errors.AsType[*problem.Error](err)
	if !ok {
		known = &problem.Error{Code: problem.Internal, Detail: "this is a fault in approvald; its log has more under " + req.ID, Cause: err}
	}
	status := known.Code.Status()
	req.Cause = errors.Join(known.Cause, req.Render(status, "error", Frame{Title: http.StatusText(status)}, wording.Sentence(known.Detail)))
}

// Typed returns a field of one line.
func (req *Request) Typed(name string) string { return strings.TrimSpace(req.Posted(name)) }

// TypedLines returns a field that has one entry on each line.
func (req *Request) TypedLines(name string) (lines []string) {
	for line := range strings.Lines(req.Posted(name)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
