package admin

import (
	"net/url"
	"slices"

	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/transport/web/site"
)

const deliveriesShown = 25

type webhookPage struct {
	*webhook.Endpoint
	Path, Subscription string
	Views              []tab
	Deliveries         []deliveryRow
	Narrowed           bool
	More               string
}

type deliveryRow struct {
	webhook.Delivery
	Badge badge
}

func (h handlers) renderWebhook(v *site.Request, form formState) error {
	endpoint, err := h.addressedWebhook(v)
	if err != nil {
		return err
	}
	status := webhook.Status(v.Query("status"))
	if status != "" && !slices.Contains(webhook.Statuses(), status) {
		return problem.New(problem.InvalidParameter, "deliveries have no such status")
	}
	after, err := paging.ParseCursor(v.Query("cursor"), ids.Delivery)
	if err != nil {
		return err
	}
	found, err := h.Service.Webhooks.Deliveries(v.Ctx, v.Caller, endpoint.ID, webhook.Filter{Status: status}, paging.Request{After: after, Limit: deliveriesShown})
	if err != nil {
		return err
	}

	page := webhookPage{Endpoint: endpoint, Path: webhookPath(endpoint.ID), Subscription: subscriptionOf(*endpoint), Narrowed: status != "" || after != nil}
	page.Views = []tab{{"All", page.Path, status == ""}}
	for _, each := range webhook.Statuses() {
		label := deliveryBadge(webhook.Delivery{Status: each}).Text
		page.Views = append(page.Views, tab{label, site.Link(page.Path, url.Values{"status": {string(each)}}), each == status})
	}
	for _, delivery := range found.Items {
		page.Deliveries = append(page.Deliveries, deliveryRow{delivery, deliveryBadge(delivery)})
	}
	if found.Next != nil {
		page.More = site.Link(page.Path, url.Values{"status": {string(status)}, "cursor": {found.Next.String()}})
	}
	return renderForm(v, "admin-webhook", "Webhook", form, page)
}

func deliveryBadge(delivery webhook.Delivery) badge {
	switch {
	case delivery.Status == webhook.Succeeded:
		return badge{"Delivered", "good"}
	case delivery.Status == webhook.Failed:
		return badge{"Given up", "bad"}
	case delivery.RoundAttempts > 0:
		return badge{"Retrying", "warn"}
	}
	return badge{"Pending", "info"}
}

func (h handlers) replayDelivery(v *site.Request) error {
	delivery, err := h.Service.Webhooks.Replay(v.Ctx, v.Caller, v.HTTP.PathValue("id"), v.HTTP.PathValue("delivery"))
	if err != nil {
		return showAgain(v, h.renderWebhook, err)
	}
	return redirectDone(v, webhookPath(delivery.WebhookID), "replayed")
}

// badge is a word or two. Its Tone is good, warn, bad, info or empty.
type badge struct{ Text, Tone string }
