package rest

import (
	"context"
	"net/http"
	"time"

	"github.com/approvald/approvald/internal/transport/limit"
	"github.com/approvald/approvald/internal/transport/middleware"
)

// replyAfterWait sends an approval once it has an answer, or as it stands when the time is up.
func (a *API) replyAfterWait(w http.ResponseWriter, r *http.Request, status int, id string, wait time.Duration) {
	result, waiter, err := a.service.Approvals.Wait(r.Context(), callerOf(r), id, wait)
	if waiter == nil {
		replyApproval(w, r, status, result, err)
		return
	}
	place, err := a.admission.Park(limit.KeyOf(callerOf(r)))
	if err != nil {
		waiter.Abandon()
		if r.Method == http.MethodPost { // It has asked, and a refusal would say that it had not.
			result, err = a.service.Approvals.Get(r.Context(), callerOf(r), id)
		}
		replyApproval(w, r, status, result, err)
		return
	}
	a.noteRoute(r) // The router forgets it when this handler returns.
	stateOf(r).Park(w, r, place, func(w http.ResponseWriter, r *http.Request) {
		result, err := waiter.Finish(r.Context(), parkedSlot{a.admission, stateOf(r)})
		replyApproval(w, r, status, result, err)
	})
}

// parkedSlot has a long-poll take a slot each time that it wakes.
type parkedSlot struct {
	admission *limit.Admission
	state     *middleware.State
}

func (p parkedSlot) Begin(ctx context.Context) (err error) {
	p.state.Slot, err = p.admission.Resume(ctx, limit.KeyOf(p.state.Caller))
	return err
}

func (p parkedSlot) End() { p.state.Slot.End() }
