package approvald

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/approvald/approvald/sdk/go/oapi"
)

// Freeze keeps everything under it from being approved, allowed, claimed or redeemed.
type Freeze struct {
	oapi.Freeze
	// Raw is the service's own JSON.
	Raw json.RawMessage `json:"-"`
}

// UnmarshalJSON fills in the fields and Raw.
func (f *Freeze) UnmarshalJSON(data []byte) error {
	*f = Freeze{Raw: bytes.Clone(data)}
	return json.Unmarshal(data, &f.Freeze)
}

// Freeze places a freeze, with an admin's key, or returns the one already in force on the same thing.
func (c *Client) Freeze(ctx context.Context, request FreezeRequest) (*Freeze, error) {
	return sendFor(ctx, c, c.api.Freeze, request, func(freeze *Freeze) bool { return freeze.ID != "" && !freeze.CreatedAt.IsZero() })
}

type freezeList struct {
	Items []Freeze `json:"items"`
}

// Freezes lists those in force, oldest first, with a person's key.
func (c *Client) Freezes(ctx context.Context) ([]Freeze, error) {
	list, err := callFor(ctx, c, c.api.ListFreezes, func(list *freezeList) bool { return list.Items != nil })
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

// Thaw ends a freeze, with an admin's key.
func (c *Client) Thaw(ctx context.Context, id string) error {
	return c.remove(ctx, c.api.Thaw, id)
}
