package gate

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"time"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
)

const (
	stageLabel = "mcp_review"
	sealLabel  = "mcp_seal"
)

// record is an approval's metadata.
type record struct {
	// After is the approval before this one, of the same call and stage. It makes each seal new.
	After     string `json:"after,omitempty"`
	ExpiresIn int    `json:"expires_in"`
	// Schema is the fingerprint of the tool's input schema.
	Schema string `json:"schema,omitempty"`
	// ApprovalID and Edited tell of the run whose result is under review.
	ApprovalID string `json:"approval_id,omitempty"`
	Edited     bool   `json:"edited,omitempty"`
}

func recordOf(metadata []byte) (read record) {
	_ = json.Unmarshal(metadata, &read) // What the gate did not write fails its seal.
	return read
}

func keyed(key string, parts ...any) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write(protocol.Encode(parts))
	return mac.Sum(nil)
}

// seal proves that the gate wrote what an approval's digest leaves out. A caller has its own key, and
// could post the same call in its own words.
func (c *caller) seal(request approvald.ApprovalRequest) string {
	description := request.ActionRequests[0].Description
	if request.InterruptID == resultStage.name {
		description = "" // The service withholds it with the result.
	}
	metadata, _ := rawjson.Parse(request.Metadata)
	return hex.EncodeToString(keyed(c.gate.options.Key, sealLabel, request.ThreadID, request.InterruptID,
		request.Context, description, request.ValidFor, request.CallbackURL, metadata)[:16])
}

// withWordsOf gives a request all that an approval's seal covers.
func withWordsOf(request approvald.ApprovalRequest, approval *approvald.Approval) approvald.ApprovalRequest {
	request.ThreadID, request.InterruptID, request.Context = approval.ThreadID, approval.InterruptID, approval.Context
	request.ValidFor, request.CallbackURL, request.Metadata = approval.ValidFor, approval.CallbackURL, approval.Metadata
	request.ActionRequests[0].Description, request.ExpiresIn = approval.ActionRequests[0].Description, recordOf(approval.Metadata).ExpiresIn
	return request
}

func (c *caller) postSealed(ctx context.Context, request approvald.ApprovalRequest) (*approvald.Approval, error) {
	request.Labels = maps.Clone(request.Labels)
	request.Labels[sealLabel] = c.seal(request)
	return c.service.Create(ctx, request)
}

// postAfter opens an approval in place of the last one, which may be nil.
func (c *caller) postAfter(ctx context.Context, last *approvald.Approval, request approvald.ApprovalRequest) (*approvald.Approval, error) {
	if last != nil {
		request.Metadata = []byte(protocol.Set(rawjson.Value(request.Metadata), "after", last.ID))
	}
	return c.postSealed(ctx, request)
}

// newest returns the last approval of a call's stage, if any, and whether it has the gate's seal.
func (c *caller) newest(ctx context.Context, thread string, s stage) (_ *approvald.Approval, sealed bool, _ error) {
	found, err := c.first(ctx, approvald.ListOptions{ThreadID: thread, Labels: map[string]string{stageLabel: s.name}, NewestFirst: true})
	if found == nil {
		return nil, false, err
	}
	if sealed, err = c.isSealed(ctx, found, s); err == nil && !sealed && found.Status == approvald.StatusPending {
		_, _ = c.service.Cancel(ctx, found.ID, "The MCP gate cannot tell that it posted this.") // It is never used either way.
	}
	return found, sealed, err
}

func (c *caller) isSealed(ctx context.Context, found *approvald.Approval, s stage) (bool, error) {
	words, seal := withWordsOf(approvald.ApprovalRequest{ActionRequests: make([]approvald.ActionRequest, 1)}, found), found.Labels[sealLabel]
	lifetime := func(approval *approvald.Approval) time.Duration { return approval.ExpiresAt.Sub(approval.CreatedAt) }
	switch asked := time.Duration(words.ExpiresIn) * time.Second; {
	case !hmac.Equal([]byte(c.seal(words)), []byte(seal)), lifetime(found) > asked:
		return false, nil
	case s == callStage && lifetime(found) == asked:
		return true, nil
	}
	// A rule may have shortened it, and a result cannot be read. So only the first with this seal tells a copy.
	original, err := c.first(ctx, approvald.ListOptions{ThreadID: found.ThreadID, Labels: map[string]string{sealLabel: seal}})
	return original != nil && (original.ID == found.ID || s == callStage && lifetime(original) == lifetime(found)), err
}

func (c *caller) first(ctx context.Context, options approvald.ListOptions) (*approvald.Approval, error) {
	options.PageSize = 1
	for approval, err := range c.service.List(ctx, options) {
		return approval, err
	}
	return nil, nil
}
