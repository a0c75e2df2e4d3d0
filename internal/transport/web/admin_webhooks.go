package web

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
)

const webhooksPath = "/admin/webhooks"

type endpointRow struct {
	service.EndpointHealth
	Subscription string
}

func webhookPath(id string) string { return webhooksPath + "/" + id }

func webhookEvents() []string { return append(approval.EventTypes(), audit.CheckpointWebhook) }

func (in *Inbox) showWebhooks(v *pageRequest) error {
	// Health alone would give a viewer an empty list.
	if err := v.Caller.Require(auth.Manage); err != nil {
		return err
	}
	health, err := in.Service.Webhooks.Health(v.ctx, v.Caller)
	if err != nil {
		return err
	}
	page := struct {
		Tabs      []adminTab
		Endpoints []endpointRow
	}{Tabs: adminTabs(v, webhooksPath)}
	for _, endpoint := range health.Endpoints {
		page.Endpoints = append(page.Endpoints, endpointRow{endpoint, subscriptionOf(endpoint.Endpoint)})
	}
	return v.renderAdmin("admin-webhooks", "Webhooks", adminForm{}, page)
}

func subscriptionOf(endpoint webhook.Endpoint) string {
	events := names(endpoint.Events)
	if endpoint.Events == nil {
		events = "Every approval event"
	}
	return cmp.Or(events, "Callbacks only") + ", for " + cmp.Or(endpoint.Agent, "every agent")
}

func (in *Inbox) renderNewWebhook(v *pageRequest, form adminForm) error {
	endpoints, err := in.Service.Webhooks.List(v.ctx, v.Caller)
	if err != nil {
		return err
	}
	page := struct {
		Form   adminForm
		Seen   []webhook.Endpoint
		Events []string
		Chosen map[string]bool
	}{form, endpoints, webhookEvents(), map[string]bool{}}
	for _, event := range form.Values["events"] {
		page.Chosen[event] = true
	}
	return v.renderAdmin("admin-webhook-new", "Add a webhook", form, page)
}

func (in *Inbox) addWebhook(v *pageRequest) error {
	wanted, err := readWebhookForm(v)
	if err != nil {
		return v.showAgain(in.renderNewWebhook, err)
	}
	endpoint, err := in.Service.Webhooks.CreateOnce(v.ctx, v.Caller, wanted, v.request.PostForm["seen"])
	if err != nil {
		return v.showAgain(in.renderNewWebhook, err)
	}
	return v.revealWebhookSecret(endpoint, "The receiver checks each request's signature with it, as Standard Webhooks specifies.")
}

func readWebhookForm(v *pageRequest) (webhook.Endpoint, error) {
	wanted := webhook.Endpoint{URL: strings.ToValidUTF8(v.typed("url"), "\uFFFD"), Agent: v.typed("agent")}
	switch v.posted("send") {
	case "callbacks":
		wanted.Events = []string{}
	case "chosen":
		wanted.Events = slices.DeleteFunc(webhookEvents(), func(event string) bool { return !slices.Contains(v.request.PostForm["events"], event) })
		if len(wanted.Events) == 0 {
			return wanted, problem.At("/events", "choose at least one event")
		}
	}
	return wanted, v.checkNames("agent")
}

func (v *pageRequest) revealWebhookSecret(endpoint *webhook.Endpoint, use string) error {
	return v.revealSecret(adminSecret{
		Title: "Copy the signing secret", Subject: endpoint.URL, Label: "Secret", Secret: endpoint.Secret, Use: use, Back: webhookPath(endpoint.ID),
	})
}

func (in *Inbox) addressedWebhook(v *pageRequest) (*webhook.Endpoint, error) {
	return in.Service.Webhooks.Get(v.ctx, v.Caller, v.request.PathValue("id"))
}

func (in *Inbox) askToRotate(v *pageRequest) error {
	endpoint, err := in.addressedWebhook(v)
	if err != nil {
		return err
	}
	effects := []string{"You get a new secret. The present one signs too for " + span(webhook.RotationOverlap) + ", and then stops."}
	if len(endpoint.EncryptedSecrets) > 1 {
		effects = append(effects, "The secret from before the last rotation still signs, and will stop at once.")
	}
	return v.askAdmin(adminQuestion{
		Title: "Rotate this secret?", Subject: endpoint.URL, Effects: effects, Button: "Rotate", Back: webhookPath(endpoint.ID),
		Carried: url.Values{"seen": {service.SecretMark(endpoint)}},
	})
}

func (in *Inbox) rotateWebhook(v *pageRequest) error {
	endpoint, err := in.Service.Webhooks.RotateOnce(v.ctx, v.Caller, v.request.PathValue("id"), v.posted("seen"))
	if err != nil {
		return v.showAgain(in.renderWebhook, err)
	}
	return v.revealWebhookSecret(endpoint, "Give it to the receiver within "+span(webhook.RotationOverlap)+". Until then the previous secret signs too.")
}

func (in *Inbox) enableWebhook(v *pageRequest) error {
	endpoint, err := in.Service.Webhooks.Enable(v.ctx, v.Caller, v.request.PathValue("id"))
	if err != nil {
		return err
	}
	return v.adminDone(webhookPath(endpoint.ID), "enabled")
}

func (in *Inbox) askToDeleteWebhook(v *pageRequest) error {
	endpoint, err := in.addressedWebhook(v)
	if err != nil {
		return err
	}
	return v.askAdmin(adminQuestion{
		Title: "Delete this webhook?", Subject: endpoint.URL, Button: "Delete", Back: webhookPath(endpoint.ID),
		Effects: []string{
			"Its secret and its log go with it, and events that have not been delivered never will be. This cannot be undone.",
			"Agents’ callbacks wait three days for another webhook that covers their address.",
		},
	})
}

func (in *Inbox) deleteWebhook(v *pageRequest) error {
	if err := in.Service.Webhooks.Delete(v.ctx, v.Caller, v.request.PathValue("id")); err != nil {
		return err
	}
	return v.adminDone(webhooksPath, "deleted")
}
