// Package signing makes and checks the service's Ed25519 signatures, as compact JWS. Each kind of
// token has its own type in the signed header, so that one can never pass for another.
package signing

import (
	"crypto"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/go-jose/go-jose/v4"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// The types of the events that changes to signing keys record, in every workspace.
const (
	EventRotated   = "signing_key.rotated"
	EventWithdrawn = "signing_key.withdrawn"
)

// Key is an Ed25519 key that can sign, with its public half as a JWK.
type Key struct {
	Public  jose.JSONWebKey
	private ed25519.PrivateKey
}

// KeyFromSeed makes the key that 32 random bytes stand for.
func KeyFromSeed(seed []byte) Key {
	private := ed25519.NewKeyFromSeed(seed)
	return Key{PublicKey(private.Public().(ed25519.PublicKey)), private}
}

// PublicKey describes a public key. Its id is its RFC 7638 thumbprint.
func PublicKey(public ed25519.PublicKey) jose.JSONWebKey {
	key := jose.JSONWebKey{Key: public, Algorithm: string(jose.EdDSA), Use: "sig"}
	thumbprint, _ := key.Thumbprint(crypto.SHA256) // It fails only for other kinds of key.
	key.KeyID = base64.RawURLEncoding.EncodeToString(thumbprint)
	return key
}

// Sign returns the claims as a token of this type.
func (k Key) Sign(tokenType string, claims any) (string, error) {
	payload, err := rawjson.Marshal(claims)
	if err != nil {
		return "", err
	}
	signer, err := jose.NewSigner(
		jose.SigningKey{Algorithm: jose.EdDSA, Key: jose.JSONWebKey{Key: k.private, KeyID: k.Public.KeyID}},
		new(jose.SignerOptions).WithType(jose.ContentType(tokenType)))
	if err != nil {
		return "", err
	}
	signed, err := signer.Sign(payload)
	if err != nil {
		return "", err
	}
	return signed.CompactSerialize()
}

// Verify reads the claims of a token of this type that one of the keys has signed.
func Verify(token, tokenType string, keys []jose.JSONWebKey, claims any) error {
	signed, err := jose.ParseSignedCompact(token, []jose.SignatureAlgorithm{jose.EdDSA})
	if err != nil {
		return errors.New("it is not a compact JWS signed with EdDSA")
	}
	if signed.Signatures[0].Protected.ExtraHeaders[jose.HeaderType] != tokenType {
		return fmt.Errorf("its type is not %s", tokenType)
	}
	for _, key := range keys {
		if payload, err := signed.Verify(key); err == nil {
			return json.Unmarshal(payload, claims)
		}
	}
	return errors.New("its signature is not by a trusted key")
}
