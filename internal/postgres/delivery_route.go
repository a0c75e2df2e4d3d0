package postgres

import (
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/ids"
)

// route makes a delivery for each endpoint that wants an event, and one for its callback.
func route(events []unsealed, endpoints []webhook.Endpoint) []webhook.Delivery {
	var deliveries []webhook.Delivery
	for _, event := range events {
		add := func(webhookID string, callback bool) {
			deliveries = append(deliveries, webhook.Delivery{
				WorkspaceID: event.workspaceID, ID: ids.Delivery.New(), WebhookID: webhookID, Round: 1,
				EventType: event.Type, OccurredAt: event.OccurredAt, ApprovalID: event.Subject, Callback: callback,
			})
		}
		for _, endpoint := range endpoints {
			if event.agentID == 0 || endpoint.WorkspaceID != event.workspaceID {
				continue // Only the events that webhooks can carry have an agent.
			}
			if endpoint.Wants(event.Type, event.agentID, event.OccurredAt) {
				add(endpoint.ID, false)
			}
			if endpoint.ID == event.callbackWebhookID {
				add(endpoint.ID, true)
			}
		}
	}
	return deliveries
}
