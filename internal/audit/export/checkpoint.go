package export

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/go-jose/go-jose/v4"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/signing"
)

// readLastLine returns an export's checkpoint, if it is signed and says nothing that is not.
func readLastLine(line []byte, trusted []jose.JSONWebKey) (audit.Checkpoint, error) {
	if !isCompactObject(line) {
		return audit.Checkpoint{}, errNotJSON
	}
	checkpoint, err := decodeCheckpoint(rawjson.Value(line).Get("checkpoint"))
	if err != nil {
		return checkpoint, err
	}
	if signing.Verify(checkpoint.JWS, audit.CheckpointType, []jose.JSONWebKey{checkpoint.Key}, new(struct{})) != nil {
		return checkpoint, errors.New("it is not signed as a checkpoint by the key that it carries")
	}
	if respelt, err := rawjson.Marshal(map[string]any{"checkpoint": checkpoint}); err != nil || !rawjson.Equal(respelt, line) {
		return checkpoint, errors.New("it has fields that its signature and its key do not bear out")
	}
	if len(trusted) > 0 {
		err = checkSignature(checkpoint, trusted)
	}
	return checkpoint, err
}

func checkSignature(checkpoint audit.Checkpoint, keys []jose.JSONWebKey) error {
	err := signing.Verify(checkpoint.JWS, audit.CheckpointType, keys, new(audit.CheckpointClaims))
	if err != nil && checkpoint.Key.KeyID != "" {
		return fmt.Errorf("%w (it names the key %s)", err, checkpoint.Key.KeyID)
	}
	return err
}

// decodeCheckpoint takes the claims from the JWS, whose signature it leaves to the caller. The
// copies beside it are what people read, so they must agree.
func decodeCheckpoint(object rawjson.Value) (audit.Checkpoint, error) {
	checkpoint, err := decodeJWS(string(object.Get("jws").Text()))
	if err != nil {
		return checkpoint, err
	}
	signed, err := rawjson.Marshal(checkpoint.CheckpointClaims)
	if err != nil {
		return checkpoint, err
	}
	for name, value := range signed.Members() {
		if repeated := object.Get(name); repeated != nil && !rawjson.Equal(repeated, value) {
			return checkpoint, fmt.Errorf("its %s differs from the signed one", name)
		}
	}
	if key := object.Get("key"); key != nil {
		checkpoint.Key, err = decodeJWK(key)
	}
	return checkpoint, err
}

// decodeJWS refuses the other spellings that base64 allows, so that no character can change unseen.
func decodeJWS(token string) (audit.Checkpoint, error) {
	checkpoint := audit.Checkpoint{JWS: token}
	notJWS := errors.New("it has no checkpoint's JWS")
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return checkpoint, notJWS
	}
	for i, part := range parts {
		decoded, err := base64.RawURLEncoding.DecodeString(part)
		if err != nil || base64.RawURLEncoding.EncodeToString(decoded) != part ||
			i == 1 && json.Unmarshal(decoded, &checkpoint.CheckpointClaims) != nil {
			return checkpoint, notJWS
		}
	}
	return checkpoint, nil
}

// decodeJWK works out the key's id afresh, since the one that it comes with could be anything.
func decodeJWK(object rawjson.Value) (jose.JSONWebKey, error) {
	if object.Get("kty").Text() != "OKP" || object.Get("crv").Text() != "Ed25519" {
		return jose.JSONWebKey{}, errNotEd25519
	}
	return decodeBareKey(string(object.Get("x").Text()))
}

func decodeBareKey(x string) (jose.JSONWebKey, error) {
	public, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(x, "="))
	if err != nil || len(public) != ed25519.PublicKeySize {
		return jose.JSONWebKey{}, errNotEd25519
	}
	return signing.PublicKey(public), nil
}
