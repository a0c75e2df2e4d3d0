package approvald

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/approvald/approvald/sdk/go/oapi"
)

// Error is a reply that reports a failure. Its text may quote an agent's, so it is not safe to
// print to a terminal as it is.
type Error struct {
	// StatusCode is the HTTP status.
	StatusCode int
	// Code is stable and meant for programs, such as "already_claimed". It is empty when the
	// reply came from something other than approvald, such as a proxy.
	Code string
	// Detail says what is wrong and how to mend it.
	Detail string
	// Fields lists the faults in the request's body.
	Fields []FieldError
	// ApprovalStatus is set on a 409 about an approval.
	ApprovalStatus string
	// RequestID finds the request in the service's log.
	RequestID string
	// RetryAfter is how long the reply asked the client to stay away, or zero.
	RetryAfter time.Duration
	// NotStarted is set on a 503 for a call that was turned away before any work, and so changed nothing.
	NotStarted bool
}

func (e *Error) Error() string {
	parts := []string{e.Detail}
	if len(e.Fields) > 1 { // Detail then gives only the first, and a count.
		parts = nil
		for _, field := range e.Fields {
			parts = append(parts, cmp.Or(field.Pointer, "the body")+": "+field.Detail)
		}
	}
	if e.Code == "" {
		return strings.Join(parts, "; ")
	}
	return strings.Join(parts, "; ") + " (" + e.Code + ")"
}

// HasCode reports whether err is, or wraps, an [*Error] with this code.
func HasCode(err error, code string) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Code == code
}

// replyError explains a reply that is not the expected one.
func (c *Client) replyError(response *http.Response, body []byte) *Error {
	failure := &Error{StatusCode: response.StatusCode, RetryAfter: retryAfter(response.Header)}
	var problem oapi.Problem
	if json.Unmarshal(body, &problem) != nil || problem.Code == "" || problem.Detail == "" {
		failure.Detail = c.describeStranger(response)
		return failure
	}
	failure.Code = problem.Code
	failure.Detail = problem.Detail
	failure.Fields = problem.Errors
	failure.ApprovalStatus = problem.ApprovalStatus
	failure.RequestID = problem.RequestID
	failure.NotStarted = problem.NotStarted
	return failure
}

func (c *Client) describeStranger(response *http.Response) string {
	status := strings.TrimSpace(fmt.Sprintf("%d %s", response.StatusCode, http.StatusText(response.StatusCode)))
	if target, err := response.Location(); err == nil && response.StatusCode/100 == 3 {
		target.User = nil
		target.RawQuery = ""
		return fmt.Sprintf("%s redirects to %s, and a key is never sent after a redirect: use approvald's own URL",
			c.url, target)
	}
	if isTransientStatus(response.StatusCode) || response.StatusCode == http.StatusRequestEntityTooLarge {
		return fmt.Sprintf("%s answered %s, probably from a proxy in front of approvald", c.url, status)
	}
	return fmt.Sprintf("%s does not look like approvald (it answered %s, Content-Type %q): check the URL",
		c.url, status, response.Header.Get("Content-Type"))
}

func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}
