package rest

import (
	"context"
	"errors"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/transport/middleware"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

// statusCallerLeft is nginx's status for a caller who hung up. Only the log sees it.
const statusCallerLeft = 499

// reply writes body, or else err.
func reply(w http.ResponseWriter, r *http.Request, status int, body any, err error) {
	if err == nil {
		err = rawjson.WriteLine(wholeReply{w, status, "application/json"}, body)
	}
	if err != nil {
		Fail(w, r, err)
	}
}

// replyEmpty writes 204, or else err.
func replyEmpty(w http.ResponseWriter, r *http.Request, err error) {
	if err != nil {
		Fail(w, r, err)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

// Fail answers with err as a problem.
func Fail(w http.ResponseWriter, r *http.Request, err error) {
	if errors.Is(err, context.Canceled) && r.Context().Err() != nil {
		w.WriteHeader(statusCallerLeft)
		return
	}
	known, encoded := Explain(stateOf(r), err)
	status := known.Code.Status()
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", strconv.Itoa(max(int(math.Ceil(known.RetryAfter.Seconds())), 1)))
	}
	_, _ = wholeReply{w, status, "application/problem+json"}.Write(append(encoded, '\n'))
}

// Explain words err for the caller, as JSON too, and keeps it for the log.
func Explain(state *middleware.State, err error) (*problem.Error, rawjson.Value) {
	known, ok := errors.AsType[*problem.Error](err)
	if !ok {
		known = &problem.Error{Code: problem.Internal, Detail: "this is a fault in approvald; its log has more under request_id", Cause: err}
	}
	known = jsonbody.Respell(known, state.Body)
	state.Code = known.Code
	state.Cause = known.Cause

	status := known.Code.Status()
	encoded, _ := rawjson.Marshal(oapi.Problem{ // It holds only strings and numbers.
		Type: "about:blank", Title: http.StatusText(status), Status: status, Code: string(known.Code), Detail: known.Detail,
		Errors: convertAll(known.Fields, func(f problem.Field) oapi.FieldError {
			return oapi.FieldError{Pointer: f.Pointer, Detail: f.Detail}
		}),
		ApprovalStatus: known.ApprovalStatus, NotStarted: known.NotStarted, RequestID: state.ID,
	})
	return known, encoded
}

// wholeReply sends the one write that it gets as the reply, which saves a copy of it.
type wholeReply struct {
	to          http.ResponseWriter
	status      int
	contentType string
}

func (r wholeReply) Write(body []byte) (int, error) {
	r.to.Header().Set("Content-Type", r.contentType)
	r.to.Header().Set("Content-Length", strconv.Itoa(len(body)))
	r.to.WriteHeader(r.status)
	_, _ = r.to.Write(body) // A caller who has left needs no error.
	return len(body), nil
}

// convertAll never returns nil, so that an empty list is written as [].
func convertAll[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func optionalUTC(t *time.Time) *time.Time {
	if t == nil {
		return nil
	}
	return new(t.UTC())
}
