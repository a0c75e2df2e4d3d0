package rest

import (
	"net/http"
	"strings"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/httplimit"
	"github.com/approvald/approvald/internal/transport/middleware"
)

func needsKey(r *http.Request) bool {
	return strings.HasPrefix(r.URL.Path, "/v1/")
}

func admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if needsKey(r) {
			state := stateOf(r)
			if err := state.AdmitByKey(r, audit.API, bytesNeeded(r)); err != nil {
				Fail(w, r, err)
				return
			}
			state.Slot.ForReply = isListOfApprovals(r)
		}
		next.ServeHTTP(w, r)
	})
}

func bytesNeeded(r *http.Request) int64 {
	switch {
	case r.ContentLength < 0, isListOfApprovals(r):
		return httplimit.MaxBodyBytes
	case r.ContentLength > httplimit.MaxBodyBytes:
		return 0 // It is never read.
	}
	return r.ContentLength
}

// isListOfApprovals reports the calls whose reply can hold several large bodies.
func isListOfApprovals(r *http.Request) bool {
	if r.Method != http.MethodGet {
		return false
	}
	thread, ofThread := strings.CutPrefix(r.URL.EscapedPath(), "/v1/threads/")
	return r.URL.Path == "/v1/approvals" || ofThread && !strings.Contains(thread, "/")
}

func stateOf(r *http.Request) *middleware.State { return middleware.StateOf(r.Context()) }

func callerOf(r *http.Request) auth.Caller { return stateOf(r).Caller }
