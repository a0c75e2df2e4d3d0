package rest

import (
	"net/http"
	"slices"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

const maxEventNames = 64

// CreateWebhook registers an endpoint.
func (a *API) CreateWebhook(w http.ResponseWriter, r *http.Request) {
	wanted, err := readBody(w, r, auth.Manage, readEndpoint)
	if err != nil {
		Fail(w, r, err)
		return
	}
	endpoint, err := a.service.Webhooks.Create(r.Context(), callerOf(r), wanted)
	replyWebhook(w, r, http.StatusCreated, endpoint, err)
}

// ListWebhooks lists the endpoints.
func (a *API) ListWebhooks(w http.ResponseWriter, r *http.Request) {
	endpoints, err := a.service.Webhooks.List(r.Context(), callerOf(r))
	reply(w, r, http.StatusOK, oapi.WebhookList{Items: convertAll(endpoints, viewWebhook)}, err)
}

// GetWebhook reads an endpoint.
func (a *API) GetWebhook(w http.ResponseWriter, r *http.Request, id string) {
	endpoint, err := a.service.Webhooks.Get(r.Context(), callerOf(r), id)
	replyWebhook(w, r, http.StatusOK, endpoint, err)
}

// RotateWebhookSecret replaces an endpoint's secret.
func (a *API) RotateWebhookSecret(w http.ResponseWriter, r *http.Request, id string) {
	endpoint, err := a.service.Webhooks.Rotate(r.Context(), callerOf(r), id)
	replyWebhook(w, r, http.StatusOK, endpoint, err)
}

// EnableWebhook undoes a receiver's 410.
func (a *API) EnableWebhook(w http.ResponseWriter, r *http.Request, id string) {
	endpoint, err := a.service.Webhooks.Enable(r.Context(), callerOf(r), id)
	replyWebhook(w, r, http.StatusOK, endpoint, err)
}

// DeleteWebhook removes an endpoint.
func (a *API) DeleteWebhook(w http.ResponseWriter, r *http.Request, id string) {
	replyEmpty(w, r, a.service.Webhooks.Delete(r.Context(), callerOf(r), id))
}

func readEndpoint(field jsonbody.Field) webhook.Endpoint {
	body := field.Object("url", "events", "agent")
	endpoint := webhook.Endpoint{URL: string(body.Get("url").Required().Text()), Agent: body.Get("agent").Name()}
	if events := body.Get("events"); events.Present() {
		endpoint.Events = []string{}
		for _, event := range events.List(maxEventNames) {
			if name := jsonbody.OneOf(event.Required(), append(approval.EventTypes(), audit.CheckpointWebhook)); !slices.Contains(endpoint.Events, name) {
				endpoint.Events = append(endpoint.Events, name)
			}
		}
	}
	return endpoint
}

func replyWebhook(w http.ResponseWriter, r *http.Request, status int, endpoint *webhook.Endpoint, err error) {
	if err != nil {
		Fail(w, r, err)
		return
	}
	reply(w, r, status, viewWebhook(*endpoint), nil)
}

func viewWebhook(endpoint webhook.Endpoint) oapi.Webhook {
	view := oapi.Webhook{
		ID: endpoint.ID, URL: endpoint.URL, Agent: endpoint.Agent, Status: "enabled",
		Secret: endpoint.Secret, CreatedAt: endpoint.CreatedAt.UTC(),
	}
	if endpoint.Disabled {
		view.Status = "disabled"
	}
	if endpoint.Events != nil {
		view.Events = &endpoint.Events
	}
	return view
}
