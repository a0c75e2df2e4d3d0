package web

import (
	"net/url"
	"slices"

	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/platform/problem"
)

const deliveriesShown = 25

type webhookPage struct {
	*webhook.Endpoint
	Path, Subscription string
	Views              []adminTab
	Deliveries         []deliveryRow
	Narrowed           bool
	More               string
}

type deliveryRow struct {
	webhook.Delivery
	Badge badge
}

func (in *Inbox) renderWebhook(v *pageRequest, form adminForm) error {
	endpoint, err := in.addressedWebhook(v)
	if err != nil {
		return err
	}
	status := webhook.Status(v.query("status"))
	if status != "" && !slices.Contains(webhook.Statuses(), status) {
		return problem.New(problem.InvalidParameter, "deliveries have no such status")
	}
	after, err := paging.ParseCursor(v.query("cursor"), ids.Delivery)
	if err != nil {
		return err
	}
	found, err := in.Service.Webhooks.Deliveries(v.ctx, v.Caller, endpoint.ID, webhook.Filter{Status: status}, paging.Request{After: after, Limit: deliveriesShown})
	if err != nil {
		return err
	}

	page := webhookPage{Endpoint: endpoint, Path: webhookPath(endpoint.ID), Subscription: subscriptionOf(*endpoint), Narrowed: status != "" || after != nil}
	page.Views = []adminTab{{"All", page.Path, status == ""}}
	for _, each := range webhook.Statuses() {
		label := deliveryBadge(webhook.Delivery{Status: each}).Text
		page.Views = append(page.Views, adminTab{label, link(page.Path, url.Values{"status": {string(each)}}), each == status})
	}
	for _, delivery := range found.Items {
		page.Deliveries = append(page.Deliveries, deliveryRow{delivery, deliveryBadge(delivery)})
	}
	if found.Next != nil {
		page.More = link(page.Path, url.Values{"status": {string(status)}, "cursor": {found.Next.String()}})
	}
	return v.renderAdmin("admin-webhook", "Webhook", form, page)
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

func (in *Inbox) replayDelivery(v *pageRequest) error {
	delivery, err := in.Service.Webhooks.Replay(v.ctx, v.Caller, v.request.PathValue("id"), v.request.PathValue("delivery"))
	if err != nil {
		return v.showAgain(in.renderWebhook, err)
	}
	return v.adminDone(webhookPath(delivery.WebhookID), "replayed")
}
