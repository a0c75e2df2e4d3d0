// Package receipt lets a tool server check for itself that a call was approved. A receipt is a short-lived
// signed statement of exactly what may run, and holds a digest in place of the arguments. None is issued for an
// action that may not run, and one is redeemed only for the call that was both signed for and approved.
package receipt

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/signing"
)

const (
	// Type is the typ in a receipt's JWS header.
	Type = "approvald-receipt+jwt"
	// DefaultLifetime is how long a receipt is good for.
	DefaultLifetime = 5 * time.Minute
)

// Claims are what a receipt signs.
type Claims struct {
	Issuer     string   `json:"iss"`
	ID         string   `json:"jti"`
	IssuedAt   int64    `json:"iat"`
	ExpiresAt  int64    `json:"exp"`
	Workspace  string   `json:"workspace"`
	Agent      string   `json:"agent"`
	ApprovalID string   `json:"approval_id"`
	Action     int      `json:"action"`
	Name       string   `json:"name"`
	ArgsDigest string   `json:"args_digest"`
	DecidedBy  []string `json:"decided_by"`
}

// ArgsDigest hashes arguments in their canonical form.
func ArgsDigest(args rawjson.Value) string {
	sum := sha256.Sum256(args.Canonical())
	return "sha256:" + hex.EncodeToString(sum[:])
}

// Issue returns one receipt for each action of a claimed approval. It is empty for an action that may not run.
func Issue(key signing.Key, workspace string, a *approval.View, lifetime time.Duration) ([]string, error) {
	receipts := make([]string, len(a.Actions))
	for i, review := range a.Reviews() {
		if !a.MayRun(i) {
			continue
		}
		var err error
		if receipts[i], err = key.Sign(Type, Claims{
			Issuer: "approvald", ID: rand.Text(), IssuedAt: a.AsOf.Unix(), ExpiresAt: a.AsOf.Add(lifetime).Unix(),
			Workspace: workspace, Agent: a.Agent, ApprovalID: a.ID, Action: i,
			Name: review.Action.Name, ArgsDigest: ArgsDigest(a.FinalArgs(i)), DecidedBy: review.DecidedBy,
		}); err != nil {
			return nil, err
		}
	}
	return receipts, nil
}

// Read checks a receipt's signature and workspace. It does not check the time.
func Read(token string, keys []jose.JSONWebKey, workspace string) (Claims, error) {
	var claims Claims
	if err := signing.Verify(token, Type, keys, &claims); err != nil {
		return Claims{}, problem.New(problem.InvalidReceipt, "this is not a receipt from this service: %v; do not run the call", err)
	}
	if claims.Workspace != workspace {
		return Claims{}, problem.New(problem.InvalidReceipt, "this receipt is for another workspace; do not run the call")
	}
	return claims, nil
}

// Redeem lets the call run if it is the one that was both signed for and stored as approved.
func (c Claims) Redeem(a *approval.Approval, name string, args rawjson.Value) (approval.Change, error) {
	change, err := a.Redeem(c.Action, name, args)
	switch {
	case err != nil:
		return change, err
	case name != c.Name || ArgsDigest(args) != c.ArgsDigest:
		return approval.Change{}, problem.New(problem.ReceiptMismatch, "this is not the call that the receipt was signed for; do not run it")
	case a.AsOf.Unix() >= c.ExpiresAt:
		return approval.Change{}, problem.New(problem.ReceiptExpired, "this receipt has expired; its holder gets a new one by repeating the claim")
	}
	return change, nil
}
