package approvald

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"

	"github.com/approvald/approvald/sdk/go/oapi"
)

// Channel is a place where people are told of approvals. Its calls take an admin's key, and find it
// by its id or its name.
type Channel struct {
	oapi.Channel
	// Raw is the service's own JSON.
	Raw json.RawMessage `json:"-"`
}

// UnmarshalJSON fills in the fields and Raw.
func (c *Channel) UnmarshalJSON(data []byte) error {
	*c = Channel{Raw: bytes.Clone(data)}
	return json.Unmarshal(data, &c.Channel)
}

func (c *Channel) valid() bool { return c.ID != "" && c.Type != "" && c.To != nil }

// CreateChannel sets up a channel. Only this reply has a webhook's Secret. An attempt that may have
// taken effect is not repeated: that is [ErrUnconfirmed], and [Client.Channel] then tells.
func (c *Client) CreateChannel(ctx context.Context, request ChannelRequest) (*Channel, error) {
	send, err := withJSON(c.api.CreateChannel, request)
	if err != nil {
		return nil, err
	}
	return fetch(ctx, c, operation{send: send, once: true}, (*Channel).valid)
}

type channelList struct {
	Items []Channel `json:"items"`
}

// Channels lists them all, by name.
func (c *Client) Channels(ctx context.Context) ([]Channel, error) {
	list, err := callFor(ctx, c, c.api.ListChannels, func(list *channelList) bool { return list.Items != nil })
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

// Channel reads one.
func (c *Client) Channel(ctx context.Context, idOrName string) (*Channel, error) {
	if err := checkID(idOrName); err != nil {
		return nil, err
	}
	return callFor(ctx, c, func(ctx context.Context) (*http.Response, error) { return c.api.GetChannel(ctx, idOrName) }, (*Channel).valid)
}

// UpdateChannel replaces a channel's destinations, or changes whether it is a default. An empty field stays as it is.
func (c *Client) UpdateChannel(ctx context.Context, idOrName string, update ChannelUpdate) (*Channel, error) {
	if err := checkID(idOrName); err != nil {
		return nil, err
	}
	send := func(ctx context.Context, contentType string, body []byte) (*http.Response, error) {
		return c.api.UpdateChannel(ctx, idOrName, contentType, body)
	}
	return sendFor(ctx, c, send, update, (*Channel).valid)
}

// TestChannel sends one test message, and fails with "channel_failed" and the cause unless everybody
// was sent it. An attempt that may have sent it is not repeated: that is [ErrUnconfirmed].
func (c *Client) TestChannel(ctx context.Context, idOrName string) (*Channel, error) {
	if err := checkID(idOrName); err != nil {
		return nil, err
	}
	send := func(ctx context.Context) (*http.Response, error) { return c.api.TestChannel(ctx, idOrName) }
	return fetch(ctx, c, operation{send: send, once: true}, (*Channel).valid)
}

// DeleteChannel removes a channel, and gives up its unsent notices.
func (c *Client) DeleteChannel(ctx context.Context, idOrName string) error {
	return c.remove(ctx, c.api.DeleteChannel, idOrName)
}
