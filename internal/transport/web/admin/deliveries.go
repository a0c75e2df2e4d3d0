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

func (h handlers) renderWebhook(req *site.Request, form formState) error {
	endpoint, err := h.addressedWebhook(req)
	if err != nil {
		return err
	}
	status := webhook.Status(req.Query("status"))
	if status != "" && !slices.Contains(webhook.Statuses(), status) {
		return problem.New(problem.InvalidParameter, "deliveries have no such status")
	}
	after, err := paging.ParseCursor(req.Query("cursor"), ids.Delivery)
	if err != nil {
		return err
	}
	found, err := h.Service.Webhooks.Deliveries(req.Ctx, req.Caller, endpoint.ID, webhook.Filter{Status: status}, paging.Request{After: after, Limit: deliveriesShown})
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
	return renderForm(req, "admin-webhook", "Webhook", form, page)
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

func (h handlers) replayDelivery(req *site.Request) error {
	delivery, err := h.Service.Webhooks.Replay(req.Ctx, req.Caller, req.HTTP.PathValue("id"), req.HTTP.PathValue("delivery"))
	if err != nil {
		return showAgain(req, h.renderWebhook, err)
	}
	return redirectDone(req, webhookPath(delivery.WebhookID), "replayed")
}

// badge is a word or two. Its Tone is good, warn, bad, info or empty.
type badge struct{ Text, Tone string }
