package gate

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"

	"github.com/approvald/approvald/internal/gate/protocol"
	approvald "github.com/approvald/approvald/sdk/go"
)

const (
	stageLabel = "mcp_review"
	sealLabel  = "mcp_seal"
)

// record is an approval's metadata.
type record struct {
	// After is the approval before this one, of the same call and stage.
	After string `json:"after,omitempty"`
	// Terms changes when an earlier decision should no longer count.
	Terms string `json:"terms,omitempty"`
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

// seal proves that the gate posted an approval, which a caller could also do, with its own key and words.
// It covers the approval's place in its thread, so a copy of it is worth nothing.
func (c *caller) seal(thread, stage, context string, action approvald.ActionRequest, about record) string {
	if stage == resultStage.name {
		action.Description = "" // The service withholds it with the result.
	}
	return hex.EncodeToString(keyed(c.gate.options.Key, sealLabel, thread, stage, context, action.Description, about)[:16])
}

// newest returns the last approval of a call's stage, if any, and whether the gate posted it.
func (c *caller) newest(ctx context.Context, thread string, s stage) (_ *approvald.Approval, ours bool, _ error) {
	var last []*approvald.Approval
	for approval, err := range c.service.List(ctx, approvald.ListOptions{
		ThreadID: thread, Labels: map[string]string{stageLabel: s.name}, NewestFirst: true, PageSize: 2,
	}) {
		if err != nil {
			return nil, false, err
		}
		if last = append(last, approval); len(last) == 2 {
			break
		}
	}
	if len(last) == 0 {
		return nil, false, nil
	}
	found, about := last[0], recordOf(last[0].Metadata)
	seal := c.seal(thread, s.name, found.Context, approvald.ActionRequest{Description: found.ActionRequests[0].Description}, about)
	// With none before it, that one has been erased.
	if hmac.Equal([]byte(seal), []byte(found.Labels[sealLabel])) && (len(last) == 1 || last[1].ID == about.After) {
		return found, true, nil
	}
	if found.Status == approvald.StatusPending {
		_, _ = c.service.Cancel(ctx, found.ID, "The MCP gate cannot tell that it posted this.") // It is never used either way.
	}
	return found, false, nil
}

// post seals a request as the one that follows after, which may be nil.
func (c *caller) post(ctx context.Context, request approvald.ApprovalRequest, after *approvald.Approval) (*approvald.Approval, error) {
	about := recordOf(request.Metadata)
	if after != nil {
		about.After = after.ID
	}
	request.Metadata, request.Labels = []byte(protocol.Encode(about)), maps.Clone(request.Labels)
	request.Labels[sealLabel] = c.seal(request.ThreadID, request.InterruptID, request.Context, request.ActionRequests[0], about)
	return c.service.Create(ctx, request)
}
