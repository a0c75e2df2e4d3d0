package gate

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"iter"
	"maps"
	"time"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/label"
	"github.com/approvald/approvald/internal/platform/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
)

const (
	stageLabel = "mcp_review"
	sealLabel  = label.GateSeal
)

// approvalMetadata is what the gate stores in an approval's metadata, so that any gate can go on with it.
type approvalMetadata struct {
	// After is the call's approval before this one. It makes each seal new.
	After     string `json:"after,omitempty"`
	ExpiresIn int    `json:"expires_in"`
	// Schema is the fingerprint of the tool's input schema.
	Schema string `json:"schema,omitempty"`
	// ApprovalID and Edited tell of the run whose result is under review.
	ApprovalID string `json:"approval_id,omitempty"`
	Edited     bool   `json:"edited,omitempty"`
}

func metadataOf(metadata []byte) (read approvalMetadata) {
	_ = json.Unmarshal(metadata, &read) // What the gate did not write fails its seal.
	return read
}

func keyedHash(key string, parts ...any) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write(protocol.Encode(parts))
	return mac.Sum(nil)
}

// seal proves that the gate wrote what an approval's digest leaves out. A caller has its own key, and
// could post the same call in its own words.
func (c *caller) seal(request approvald.ApprovalRequest) string {
	description := request.ActionRequests[0].Description
	if request.InterruptID != callStage.name {
		description = "" // The service withholds it with the result.
	}
	metadata, _ := rawjson.Parse(request.Metadata)
	return hex.EncodeToString(keyedHash(c.gate.options.Key, sealLabel, request.ThreadID, request.InterruptID,
		request.Context, description, request.ValidFor, request.CallbackURL, metadata)[:16])
}

// withSealedFields gives a request all that an approval's seal covers.
func withSealedFields(request approvald.ApprovalRequest, approval *approvald.Approval) approvald.ApprovalRequest {
	request.ThreadID = approval.ThreadID
	request.InterruptID = approval.InterruptID
	request.Context = approval.Context
	request.ValidFor = approval.ValidFor
	request.CallbackURL = approval.CallbackURL
	request.Metadata = approval.Metadata
	request.ActionRequests[0].Description = approval.ActionRequests[0].Description
	request.ExpiresIn = metadataOf(approval.Metadata).ExpiresIn
	return request
}

func (c *caller) postSealed(ctx context.Context, request approvald.ApprovalRequest) (*approvald.Approval, error) {
	request.Labels = maps.Clone(request.Labels)
	request.Labels[sealLabel] = c.seal(request)
	return c.service.Create(ctx, request)
}

// history yields the approvals of a call's stage, newest first.
func (c *caller) history(ctx context.Context, thread string, s stage) iter.Seq2[*approvald.Approval, error] {
	return c.service.List(ctx, approvald.ListOptions{ThreadID: thread, Labels: map[string]string{stageLabel: s.name}, NewestFirst: true, PageSize: 1})
}

// isOurs cancels a pending approval that is not, so that no reviewer takes it for the gate's.
func (c *caller) isOurs(ctx context.Context, found *approvald.Approval, s stage) (bool, error) {
	sealed, err := c.isSealed(ctx, found, s)
	if err == nil && !sealed && found.Status == approvald.StatusPending {
		_, _ = c.service.Cancel(ctx, found.ID, "The MCP gate cannot tell that it posted this.") // It is never used either way.
	}
	return sealed, err
}

func (c *caller) isSealed(ctx context.Context, found *approvald.Approval, s stage) (bool, error) {
	sealed := withSealedFields(approvald.ApprovalRequest{ActionRequests: make([]approvald.ActionRequest, 1)}, found)
	seal := found.Labels[sealLabel]
	lifetime := func(approval *approvald.Approval) time.Duration { return approval.ExpiresAt.Sub(approval.CreatedAt) }
	switch asked := time.Duration(sealed.ExpiresIn) * time.Second; {
	case !hmac.Equal([]byte(c.seal(sealed)), []byte(seal)), lifetime(found) > asked:
		return false, nil
	case s == callStage && lifetime(found) == asked:
		return true, nil
	}
	// A rule may have shortened it, and a result cannot be read. So only the first with this seal tells a copy.
	original, err := c.firstWithSeal(ctx, found.ThreadID, seal)
	return original != nil && (original.ID == found.ID || s == callStage && lifetime(original) == lifetime(found)), err
}

func (c *caller) firstWithSeal(ctx context.Context, thread, seal string) (*approvald.Approval, error) {
	return first(c.service.List(ctx, approvald.ListOptions{ThreadID: thread, Labels: map[string]string{sealLabel: seal}, PageSize: 1}))
}

func first(approvals iter.Seq2[*approvald.Approval, error]) (*approvald.Approval, error) {
	for approval, err := range approvals {
		return approval, err
	}
	return nil, nil
}
