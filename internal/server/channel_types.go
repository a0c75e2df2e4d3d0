package server

import (
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/notify/email"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/transport/slack"
)

// ChannelTypes registers the types of channel, in the order in which an admin is offered them.
// webhooks posts through the outbound guard. It may be nil if nothing will be sent.
func ChannelTypes(webhooks *webhook.Sender) notify.ChannelTypes {
	return notify.ChannelTypes{
		email.ChannelType(),
		slack.ChannelType(),
		webhook.ChannelType(webhooks),
	}
}
