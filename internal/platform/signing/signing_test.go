package signing

import (
	"context"
	"encoding/base64"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/approvald/approvald/internal/platform/secrets"
)

func newBox(t *testing.T, hexByte string) *secrets.Box {
	t.Helper()
	box, err := secrets.FromKey(strings.Repeat(hexByte, 32))
	if err != nil {
		t.Fatal(err)
	}
	return box
}

func storedAs(state State, box *secrets.Box) Stored {
	key := Generate(box)
	key.State = state
	return key
}

// The key and its thumbprint are the example in RFC 8037, appendix A.
func TestAKeysIDIsItsThumbprint(t *testing.T) {
	seed, _ := base64.RawURLEncoding.DecodeString("nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A")
	if got, want := KeyFromSeed(seed).Public.KeyID, "kPrK_qmxVWaYVA9wwBF6Iuo3vVzz7TxHCTwXBygrS4k"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestATokenVerifiesOnlyAsItsTypeAndWithItsKey(t *testing.T) {
	key, other := KeyFromSeed(make([]byte, 32)), KeyFromSeed([]byte(strings.Repeat("x", 32)))
	token, err := key.Sign("a+jwt", map[string]int{"n": 7})
	if err != nil {
		t.Fatal(err)
	}
	var claims map[string]int
	for name, err := range map[string]error{
		"another type": Verify(token, "b+jwt", []jose.JSONWebKey{key.Public}, &claims),
		"another key":  Verify(token, "a+jwt", []jose.JSONWebKey{other.Public}, &claims),
		"no key":       Verify(token, "a+jwt", nil, &claims),
	} {
		if err == nil || claims != nil {
			t.Errorf("with %s, got %v and %v", name, claims, err)
		}
	}
	if err := Verify(token, "a+jwt", []jose.JSONWebKey{other.Public, key.Public}, &claims); err != nil || claims["n"] != 7 {
		t.Errorf("got %v and %v", claims, err)
	}
}

func TestAKeyringFollowsTheDatabaseAndNeverFallsBackOnOldKeys(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		box := newBox(t, "5a")
		first, second := storedAs(Current, box), storedAs(Current, box)
		stored, failure := []Stored{first}, error(nil)
		ring := NewKeyring(func(context.Context) ([]Stored, error) { return stored, failure }, box)
		wantSigner := func(want Stored) {
			t.Helper()
			if keys, err := ring.Keys(t.Context()); err != nil || keys.Signer.Public.KeyID != want.ID {
				t.Errorf("got %v and %v, want %s to sign", keys, err, want.ID)
			}
		}
		wantSigner(first)
		stored = []Stored{second}
		wantSigner(first)
		time.Sleep(reloadEvery)
		wantSigner(second)

		failure = errors.New("the database is away")
		time.Sleep(reloadEvery)
		if _, err := ring.Keys(t.Context()); !errors.Is(err, failure) {
			t.Errorf("got %v", err)
		}
	})
}

func TestAKeyringNeedsACurrentKeyThatItCanRead(t *testing.T) {
	box := newBox(t, "5a")
	for name, stored := range map[string][]Stored{
		"none":                      nil,
		"only a next one":           {storedAs(Next, box)},
		"under another secrets key": {storedAs(Current, newBox(t, "5b"))},
	} {
		if _, err := NewKeyring(func(context.Context) ([]Stored, error) { return stored, nil }, box).Keys(t.Context()); err == nil {
			t.Errorf("%s: got no error", name)
		}
	}
}
