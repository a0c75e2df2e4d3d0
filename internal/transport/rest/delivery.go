package rest

import (
	"cmp"
	"net/http"

	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

// ListDeliveries returns one page of an endpoint's log.
func (a *API) ListDeliveries(w http.ResponseWriter, r *http.Request, id string, params oapi.ListDeliveriesParams) {
	status, statusErr := parseWord("status", params.Status, webhook.Statuses())
	request, pageErr := ParsePage(params.Limit, params.Cursor, ids.Delivery)
	if err := cmp.Or(statusErr, pageErr); err != nil {
		Fail(w, r, err)
		return
	}
	page, err := a.service.Webhooks.Deliveries(r.Context(), callerOf(r), id, webhook.Filter{Status: status, ApprovalID: params.ApprovalID}, request)
	reply(w, r, http.StatusOK, oapi.DeliveryPage{Items: convertAll(page.Items, viewDelivery), NextCursor: page.Next.String()}, err)
}

// ReplayDelivery sends a delivery again.
func (a *API) ReplayDelivery(w http.ResponseWriter, r *http.Request, id, deliveryID string) {
	delivery, err := a.service.Webhooks.Replay(r.Context(), callerOf(r), id, deliveryID)
	if err != nil {
		Fail(w, r, err)
		return
	}
	reply(w, r, http.StatusAccepted, viewDelivery(*delivery), nil)
}

func viewDelivery(d webhook.Delivery) oapi.Delivery {
	return oapi.Delivery{
		ID: d.ID, WebhookID: d.WebhookID, Type: d.EventType, ApprovalID: d.ApprovalID, Callback: d.Callback,
		Status: string(d.Status), AttemptCount: d.AttemptCount,
		Attempts: convertAll(d.Attempts, func(a webhook.Attempt) oapi.DeliveryAttempt {
			return oapi.DeliveryAttempt{StartedAt: a.StartedAt, DurationMs: a.DurationMS, ResponseStatus: a.ResponseStatus, Error: a.Error}
		}),
		NextAttemptAt: optionalUTC(d.NextAttemptAt), CreatedAt: d.CreatedAt.UTC(),
	}
}
