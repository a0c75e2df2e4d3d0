package rest

import (
	"context"
	"net/http"
	"strconv"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/audit/export"
	"github.com/approvald/approvald/internal/platform/httplimit"
)

// GetCheckpoint signs the head of the chain.
func (a *API) GetCheckpoint(w http.ResponseWriter, r *http.Request) {
	checkpoint, err := a.service.Audit.Checkpoint(r.Context(), callerOf(r))
	reply(w, r, http.StatusOK, checkpoint, err)
}

// ExportAudit streams the chain. A failure after its start shows as a missing checkpoint.
func (a *API) ExportAudit(w http.ResponseWriter, r *http.Request) {
	revoked, unwatch := a.service.Keys.Watch(callerOf(r))
	defer unwatch()
	ctx, stop := context.WithCancel(r.Context())
	defer stop()
	go func() {
		defer stop()
		select {
		case <-revoked:
		case <-a.service.Stopping:
		case <-ctx.Done():
		}
	}()

	begun := false
	err := export.Write(ctx, a.patient(w),
		func(ctx context.Context, begin func(int64), each func(*audit.Entry) error) (audit.Checkpoint, error) {
			return a.service.Audit.Export(ctx, callerOf(r), false, func(total int64) {
				begun = true
				w.Header().Set("Content-Type", "application/jsonl")
				w.Header().Set("X-Total-Events", strconv.FormatInt(total, 10))
				begin(total)
			}, each)
		})
	if err != nil && !begun {
		Fail(w, r, err)
	} else if ctx.Err() == nil {
		stateOf(r).Cause = err
	}
}

// patient is for a reply that may take longer than the server allows a whole one.
func (a *API) patient(w http.ResponseWriter) httplimit.StreamWriter {
	return httplimit.StreamWriter{ResponseWriter: w, Timeout: a.streamWriteTimeout}
}
