package signing

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/approvald/approvald/internal/platform/secrets"
)

// Replicas follow a rotation within this time.
const reloadEvery = time.Second

// State is a stored key's place in the rotation.
type State string

// The states. A key is published while it is next, so that verifiers have it before it signs.
const (
	Next    State = "next"
	Current State = "current"
	Retired State = "retired"
)

// Stored is a key as the database holds it. A retired one has no seed.
type Stored struct {
	ID            string
	State         State
	Public        []byte
	EncryptedSeed []byte
	CreatedAt     time.Time
}

// Generate makes a key to store.
func Generate(box *secrets.Box) Stored {
	seed := make([]byte, ed25519.SeedSize)
	_, _ = rand.Read(seed) // It never fails.
	public := KeyFromSeed(seed).Public
	return Stored{ID: public.KeyID, Public: public.Key.(ed25519.PublicKey), EncryptedSeed: box.Encrypt(string(seed), public.KeyID)}
}

// Keys are the key that signs, and all that are published, with that one first.
type Keys struct {
	Signer    Key
	Published []jose.JSONWebKey

	loadedAt time.Time
}

// Keyring gives the signing keys, and reads them from the database at most once a second.
type Keyring struct {
	load   func(context.Context) ([]Stored, error)
	box    *secrets.Box
	cached atomic.Pointer[Keys]
}

// NewKeyring makes a Keyring. load lists the stored keys, the current one first.
func NewKeyring(load func(context.Context) ([]Stored, error), box *secrets.Box) *Keyring {
	return &Keyring{load: load, box: box}
}

// Keys returns the keys as they were at most a second ago.
func (r *Keyring) Keys(ctx context.Context) (*Keys, error) {
	if keys := r.cached.Load(); keys != nil && time.Since(keys.loadedAt) < reloadEvery {
		return keys, nil
	}
	keys := &Keys{loadedAt: time.Now()}
	stored, err := r.load(ctx)
	if err != nil {
		return nil, err
	}
	if len(stored) == 0 || stored[0].State != Current {
		return nil, errors.New("there is no signing key; restart the service to make one")
	}
	seed, err := r.box.Decrypt(stored[0].EncryptedSeed, stored[0].ID)
	if err != nil {
		return nil, err
	}
	keys.Signer = KeyFromSeed([]byte(seed))
	for _, key := range stored {
		keys.Published = append(keys.Published, PublicKey(key.Public))
	}
	r.cached.Store(keys)
	return keys, nil
}
