package secrets_test

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/secrets"
)

func fromKey(t *testing.T, text string) *secrets.Box {
	t.Helper()
	box, err := secrets.FromKey(text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return box
}

func TestEverySpellingOfAKeyIsTheSameKey(t *testing.T) {
	t.Parallel()
	key := bytes.Repeat([]byte{0xfb, 0xff}, 16) // The two base64 alphabets spell these differently.
	inHex := hex.EncodeToString(key)
	want := fromKey(t, inHex).Fingerprint()
	for _, text := range []string{
		strings.ToUpper(inHex), " " + inHex + "\n", "\uFEFF" + inHex + "\r\n",
		base64.StdEncoding.EncodeToString(key), base64.RawStdEncoding.EncodeToString(key),
		base64.URLEncoding.EncodeToString(key), base64.RawURLEncoding.EncodeToString(key),
	} {
		if !bytes.Equal(fromKey(t, text).Fingerprint(), want) {
			t.Errorf("%q is another key", text)
		}
	}
}

func TestABadKeyIsRefusedWithoutBeingQuoted(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "zzz", strings.Repeat("z", 32), strings.Repeat("z", 64), strings.Repeat("ab", 31), strings.Repeat("ab", 33)} {
		_, err := secrets.FromKey(text)
		if err == nil || !strings.Contains(err.Error(), "openssl rand") || text != "" && strings.Contains(err.Error(), text) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

// If this fails, databases in use can no longer be read.
func TestTheStoredFormsArePinned(t *testing.T) {
	t.Parallel()
	box := fromKey(t, strings.Repeat("5a", 32))
	if got := hex.EncodeToString(box.Fingerprint()); got != "35f531eaa977b0ba3f77d44987a6b5fd36c6be652e6366ff0f08847d78952f2a" {
		t.Errorf("the fingerprint is %s", got)
	}
	stored, _ := hex.DecodeString("01070707070707070707070707d263ec0c2449e5cbcfa1925ba067d5104d565434b944")
	if got, err := box.Decrypt(stored, "whk_1"); got != "secret" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestOnlyAnUntouchedSecretDecryptsAndOnlyForItsOwner(t *testing.T) {
	t.Parallel()
	box, other := fromKey(t, strings.Repeat("5a", 32)), fromKey(t, strings.Repeat("5b", 32))
	encrypted := box.Encrypt("secret", "whk_1")
	if got, err := box.Decrypt(encrypted, "whk_1"); got != "secret" {
		t.Fatalf("got %q, %v", got, err)
	}
	if bytes.Equal(encrypted, box.Encrypt("secret", "whk_1")) {
		t.Error("a nonce was used twice")
	}

	refuses := func(what string, box *secrets.Box, encrypted []byte, owner string) {
		if got, err := box.Decrypt(encrypted, owner); got != "" || !errors.Is(err, secrets.ErrUnreadable) {
			t.Errorf("%s: got %q, %v", what, got, err)
		}
	}
	refuses("another key", other, encrypted, "whk_1")
	refuses("another owner", box, encrypted, "whk_2")
	for i := range encrypted {
		altered := bytes.Clone(encrypted)
		altered[i] ^= 1
		refuses("altered", box, altered, "whk_1")
		refuses("cut short", box, encrypted[:i], "whk_1")
	}
}
