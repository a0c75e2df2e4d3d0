package audit

import (
	"encoding/hex"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/approvald/approvald/internal/platform/signing"
)

const (
	// CheckpointType is the typ in a checkpoint's JWS header.
	CheckpointType = "approvald-checkpoint+jwt"
	// CheckpointWebhook is the webhook event that carries a checkpoint. It is not in the chain.
	CheckpointWebhook = "audit.checkpoint"
)

// CheckpointClaims are what a checkpoint signs: that a workspace's chain had this hash at this number.
type CheckpointClaims struct {
	Workspace string `json:"workspace"`
	Seq       int64  `json:"seq"`
	Hash      string `json:"hash"`
	IssuedAt  int64  `json:"iat"`
}

// Checkpoint is a signed head, in the form that the API, webhooks and exports all use. Only JWS is
// evidence. The rest repeats it for people, and Key says nothing about who holds that key.
type Checkpoint struct {
	CheckpointClaims
	JWS string          `json:"jws"`
	Key jose.JSONWebKey `json:"key"`
}

// Sign makes a checkpoint of the head.
func (h Head) Sign(key signing.Key, now time.Time) (Checkpoint, error) {
	claims := CheckpointClaims{h.Workspace, h.Seq, hex.EncodeToString(h.lastHash()), now.Unix()}
	token, err := key.Sign(CheckpointType, claims)
	return Checkpoint{claims, token, key.Public}, err
}
