package export

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"

	"github.com/go-jose/go-jose/v4"

	"github.com/approvald/approvald/internal/platform/charset"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/signing"
)

const maxKeyFileBytes = 1 << 20

var errNotEd25519 = errors.New("it has no Ed25519 public key")

// ReadKeys reads public keys: a JWKS, one JWK, PEM, or a JWK's bare x. It returns at least one,
// since an empty list would mean that any key will do.
func ReadKeys(r io.Reader) ([]jose.JSONWebKey, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxKeyFileBytes))
	if err != nil {
		return nil, err
	}
	text, err := charset.Decode(data)
	if err != nil {
		return nil, err
	}
	var keys []jose.JSONWebKey
	if document, err := rawjson.Parse(text); err == nil && document.Kind() == rawjson.Object {
		keys = keysInJSON(document)
	} else if key, err := decodeBareKey(string(bytes.Trim(text, "\" \t\r\n"))); err == nil {
		keys = append(keys, key)
	} else {
		keys = keysInPEM(text)
	}
	if len(keys) == 0 {
		return nil, fmt.Errorf("%w; give a copy of /.well-known/jwks.json, one key from it, its x, or PEM", errNotEd25519)
	}
	return keys, nil
}

func keysInJSON(document rawjson.Value) (keys []jose.JSONWebKey) {
	if key, err := decodeJWK(document); err == nil {
		return append(keys, key)
	}
	for _, element := range document.Get("keys").Elements() {
		if key, err := decodeJWK(element); err == nil {
			keys = append(keys, key)
		}
	}
	return keys
}

func keysInPEM(text []byte) (keys []jose.JSONWebKey) {
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		parsed, _ := x509.ParsePKIXPublicKey(block.Bytes) // Other kinds of block are passed over.
		if public, ok := parsed.(ed25519.PublicKey); ok {
			keys = append(keys, signing.PublicKey(public))
		}
	}
	return keys
}
