package webhook

import "github.com/approvald/approvald/internal/notify"

// ChannelType is a channel that posts its notices to a URL, such as a pager's.
func ChannelType(sender *Sender) notify.ChannelType {
	return notify.ChannelType{
		Name:        "webhook",
		Label:       "Webhook, such as a pager’s",
		Destination: notify.Destination{Label: "URL", Hint: "One URL, to which signed notices are posted.", IsURL: true},
		Connect:     func(map[string]string) (notify.Sender, error) { return Pager{sender}, nil },
	}
}
