package admin

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/web/site"
	"github.com/approvald/approvald/internal/transport/wording"
)

const webhooksPath = "/admin/webhooks"

type endpointRow struct {
	service.EndpointHealth
	Subscription string
}

func webhookPath(id string) string { return webhooksPath + "/" + id }

func webhookEvents() []string { return append(approval.EventTypes(), audit.CheckpointWebhook) }

func (h handlers) showWebhooks(req *site.Request) error {
	// Health alone would give a viewer an empty list.
	if err := req.Caller.Require(auth.Manage); err != nil {
		return err
	}
	health, err := h.Service.Webhooks.Health(req.Ctx, req.Caller)
	if err != nil {
		return err
	}
	page := struct {
		Tabs      []tab
		Endpoints []endpointRow
	}{Tabs: tabsFor(req, webhooksPath)}
	for _, endpoint := range health.Endpoints {
		page.Endpoints = append(page.Endpoints, endpointRow{endpoint, subscriptionOf(endpoint.Endpoint)})
	}
	return renderForm(req, "admin-webhooks", "Webhooks", formState{}, page)
}

func subscriptionOf(endpoint webhook.Endpoint) string {
	events := wording.Names(endpoint.Events...)
	if endpoint.Events == nil {
		events = "Every approval event"
	}
	return cmp.Or(events, "Callbacks only") + ", for " + cmp.Or(endpoint.Agent, "every agent")
}

func (h handlers) renderNewWebhook(req *site.Request, form formState) error {
	endpoints, err := h.Service.Webhooks.List(req.Ctx, req.Caller)
	if err != nil {
		return err
	}
	page := struct {
		Form   formState
		Seen   []webhook.Endpoint
		Events []string
		Chosen map[string]bool
	}{form, endpoints, webhookEvents(), map[string]bool{}}
	for _, event := range form.Values["events"] {
		page.Chosen[event] = true
	}
	return renderForm(req, "admin-webhook-new", "Add a webhook", form, page)
}

func (h handlers) addWebhook(req *site.Request) error {
	wanted, err := readWebhookForm(req)
	if err != nil {
		return showAgain(req, h.renderNewWebhook, err)
	}
	endpoint, err := h.Service.Webhooks.CreateOnce(req.Ctx, req.Caller, wanted, req.HTTP.PostForm["seen"])
	if err != nil {
		return showAgain(req, h.renderNewWebhook, err)
	}
	return revealWebhookSecret(req, endpoint, "The receiver checks each request's signature with it, as Standard Webhooks specifies.")
}

func readWebhookForm(req *site.Request) (webhook.Endpoint, error) {
	wanted := webhook.Endpoint{URL: strings.ToValidUTF8(req.Typed("url"), "\uFFFD"), Agent: req.Typed("agent")}
	switch req.Posted("send") {
	case "callbacks":
		wanted.Events = []string{}
	case "chosen":
		wanted.Events = slices.DeleteFunc(webhookEvents(), func(event string) bool { return !slices.Contains(req.HTTP.PostForm["events"], event) })
		if len(wanted.Events) == 0 {
			return wanted, problem.At("/events", "choose at least one event")
		}
	}
	return wanted, checkNames(req, "agent")
}

func revealWebhookSecret(req *site.Request, endpoint *webhook.Endpoint, use string) error {
	return revealSecret(req, secretPage{
		Title: "Copy the signing secret", Subject: endpoint.URL, Label: "Secret", Secret: endpoint.Secret, Use: use, Back: webhookPath(endpoint.ID),
	})
}

func (h handlers) addressedWebhook(req *site.Request) (*webhook.Endpoint, error) {
	return h.Service.Webhooks.Get(req.Ctx, req.Caller, req.HTTP.PathValue("id"))
}

func (h handlers) askToRotate(req *site.Request) error {
	endpoint, err := h.addressedWebhook(req)
	if err != nil {
		return err
	}
	effects := []string{"You get a new secret. The present one signs too for " + wording.Span(webhook.RotationOverlap) + ", and then stops."}
	if len(endpoint.EncryptedSecrets) > 1 {
		effects = append(effects, "The secret from before the last rotation still signs, and will stop at once.")
	}
	return confirm(req, confirmation{
		Title: "Rotate this secret?", Subject: endpoint.URL, Effects: effects, Button: "Rotate", Back: webhookPath(endpoint.ID),
		Carried: url.Values{"seen": {service.SecretMark(endpoint)}},
	})
}

func (h handlers) rotateWebhook(req *site.Request) error {
	endpoint, err := h.Service.Webhooks.RotateOnce(req.Ctx, req.Caller, req.HTTP.PathValue("id"), req.Posted("seen"))
	if err != nil {
		return showAgain(req, h.renderWebhook, err)
	}
	return revealWebhookSecret(req, endpoint, "Give it to the receiver within "+wording.Span(webhook.RotationOverlap)+". Until then the previous secret signs too.")
}

func (h handlers) enableWebhook(req *site.Request) error {
	endpoint, err := h.Service.Webhooks.Enable(req.Ctx, req.Caller, req.HTTP.PathValue("id"))
	if err != nil {
		return err
	}
	return redirectDone(req, webhookPath(endpoint.ID), "enabled")
}

func (h handlers) askToDeleteWebhook(req *site.Request) error {
	endpoint, err := h.addressedWebhook(req)
	if err != nil {
		return err
	}
	return confirm(req, confirmation{
		Title: "Delete this webhook?", Subject: endpoint.URL, Button: "Delete", Back: webhookPath(endpoint.ID),
		Effects: []string{
			"Its secret and its log go with it, and events that have not been delivered never will be. This cannot be undone.",
			"Agents’ callbacks wait three days for another webhook that covers their address.",
		},
	})
}

func (h handlers) deleteWebhook(req *site.Request) error {
	if err := h.Service.Webhooks.Delete(req.Ctx, req.Caller, req.HTTP.PathValue("id")); err != nil {
		return err
	}
	return redirectDone(req, webhooksPath, "deleted")
}
