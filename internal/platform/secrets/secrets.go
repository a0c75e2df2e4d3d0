// Package secrets encrypts the secrets that must be read back, under a key that is not in the
// database. A copy of the database alone reveals none of them.
package secrets

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"strings"

	"github.com/approvald/approvald/internal/platform/charset"
)

const keySize = 32

// format leads each ciphertext, so that a later one can be told from it.
const format = 1

// ErrUnreadable reports a secret that was encrypted under another key, or has been altered.
var ErrUnreadable = errors.New("the secret was not encrypted under this secrets key")

// Box encrypts and decrypts under one key.
type Box struct {
	aead        cipher.AEAD
	fingerprint []byte
	hashKey     []byte
}

// FromKey makes a Box from 32 bytes written as hex or base64.
func FromKey(text string) (*Box, error) {
	decoded, err := charset.Decode([]byte(text))
	if err != nil {
		return nil, err
	}
	master, err := decodeKey(strings.TrimSpace(string(decoded)))
	if err != nil {
		return nil, err
	}
	encryptionKey, err := hkdf.Key(sha256.New, master, nil, "approvald encryption", keySize)
	if err != nil {
		return nil, err
	}
	fingerprint, err := hkdf.Key(sha256.New, master, nil, "approvald fingerprint", keySize)
	if err != nil {
		return nil, err
	}
	hashKey, err := hkdf.Key(sha256.New, master, nil, "approvald hashing", keySize)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(encryptionKey)
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return &Box{aead, fingerprint, hashKey}, err
}

func decodeKey(text string) ([]byte, error) {
	unpadded := strings.TrimRight(text, "=")
	for _, decode := range []func(string) ([]byte, error){
		hex.DecodeString, base64.RawStdEncoding.DecodeString, base64.RawURLEncoding.DecodeString,
	} {
		if key, err := decode(unpadded); err == nil && len(key) == keySize {
			return key, nil
		}
	}
	return nil, errors.New("a secrets key is 32 bytes written as hex or base64; make one with `openssl rand -hex 32`")
}

// Fingerprint tells this key from others without revealing it.
func (b *Box) Fingerprint() []byte { return b.fingerprint }

// Hash is for a value that is only looked up, and that could be guessed from a plain hash.
func (b *Box) Hash(value string) [sha256.Size]byte {
	mac := hmac.New(sha256.New, b.hashKey)
	mac.Write([]byte(value))
	return [sha256.Size]byte(mac.Sum(nil))
}

// Encrypt binds a secret to its owner's id, so that it cannot be moved to another row.
func (b *Box) Encrypt(secret, ownerID string) []byte {
	return b.aead.Seal([]byte{format}, nil, []byte(secret), []byte(ownerID))
}

// Decrypt undoes Encrypt.
func (b *Box) Decrypt(encrypted []byte, ownerID string) (string, error) {
	if len(encrypted) == 0 || encrypted[0] != format {
		return "", ErrUnreadable
	}
	secret, err := b.aead.Open(nil, nil, encrypted[1:], []byte(ownerID))
	if err != nil {
		return "", ErrUnreadable
	}
	return string(secret), nil
}
