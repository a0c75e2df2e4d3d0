package approvald

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/go-jose/go-jose/v4"
)

// receiptType tells a receipt from an audit checkpoint, which the same keys sign.
const receiptType = "approvald-receipt+jwt"

// Why [VerifyReceipt] refuses a receipt.
var (
	ErrInvalidReceipt  = errors.New("this is not a receipt for this workspace")
	ErrReceiptExpired  = errors.New("the receipt has expired")
	ErrReceiptMismatch = errors.New("this is not the call that was approved")
	ErrReceiptUsed     = errors.New("this action has been run already")
)

// ToolCall is what a tool server is about to run.
type ToolCall struct {
	// Workspace is the tool server's own, since the same keys sign for all.
	Workspace string
	Name      string
	// Args is the JSON as it arrived. Read it with [DecodeExact].
	Args json.RawMessage
	// IsFirstUse records the pair in one atomic step, and reports whether it is new. It is required, since
	// a default in memory would not hold across processes or restarts. [Client.Redeem] needs none.
	IsFirstUse func(ctx context.Context, approvalID string, action int) (bool, error)
}

// ReceiptClaims is what a receipt says.
type ReceiptClaims struct {
	Issuer    string `json:"iss"`
	Workspace string `json:"workspace"`
	Agent     string `json:"agent"`
	// ApprovalID and Action together identify the call, in every receipt for it.
	ApprovalID string   `json:"approval_id"`
	Action     int      `json:"action"`
	Name       string   `json:"name"`
	ArgsDigest string   `json:"args_digest"`
	DecidedBy  []string `json:"decided_by"`
	// IssuedAt and ExpiresAt are seconds since 1970.
	IssuedAt  int64 `json:"iat"`
	ExpiresAt int64 `json:"exp"`
}

// VerifyReceipt checks offline that exactly this call was approved, and spends it with call.IsFirstUse.
func VerifyReceipt(ctx context.Context, keys *KeySet, receipt string, call ToolCall) (*ReceiptClaims, error) {
	if call.IsFirstUse == nil {
		return nil, errors.New("set ToolCall.IsFirstUse so that the call passes once, or else use Client.Redeem")
	}
	claims, err := readReceipt(ctx, keys, receipt)
	switch {
	case err != nil:
		return nil, err
	case call.Workspace == "" || claims.Workspace != call.Workspace:
		return nil, fmt.Errorf("%w: it is for %q, not %q", ErrInvalidReceipt, claims.Workspace, call.Workspace)
	case time.Now().Unix() >= claims.ExpiresAt:
		return nil, ErrReceiptExpired
	}
	switch digest, err := ArgsDigest(call.Args); {
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrReceiptMismatch, err)
	case claims.Name != call.Name || claims.ArgsDigest != digest:
		return nil, ErrReceiptMismatch
	}
	switch isFirst, err := call.IsFirstUse(ctx, claims.ApprovalID, claims.Action); {
	case err != nil:
		return nil, fmt.Errorf("the receipt's use could not be recorded: %w", err)
	case !isFirst:
		return nil, ErrReceiptUsed
	}
	return claims, nil
}

func readReceipt(ctx context.Context, keys *KeySet, receipt string) (*ReceiptClaims, error) {
	signed, err := jose.ParseSignedCompact(receipt, []jose.SignatureAlgorithm{jose.EdDSA})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalidReceipt, err)
	}
	header := signed.Signatures[0].Protected
	if header.ExtraHeaders[jose.HeaderType] != receiptType {
		return nil, fmt.Errorf("%w: its typ is not %s", ErrInvalidReceipt, receiptType)
	}
	candidates, err := keys.find(ctx, header.KeyID)
	if err != nil {
		return nil, err
	}
	for _, key := range candidates {
		var claims ReceiptClaims
		if payload, err := signed.Verify(key); err == nil && json.Unmarshal(payload, &claims) == nil && claims.Issuer == "approvald" {
			return &claims, nil
		}
	}
	return nil, fmt.Errorf("%w: no published key signed it", ErrInvalidReceipt)
}
