package receipt

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/go-jose/go-jose/v4"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/signing"
)

func FuzzOnlyWhatWasSignedAsAReceiptIsRead(f *testing.F) {
	key := signing.KeyFromSeed(bytes.Repeat([]byte{1}, 32))
	signed := Claims{Workspace: "acme", Name: "pay", ExpiresAt: 1000}
	for tokenType, claims := range map[string]Claims{Type: signed, audit.CheckpointType: {Workspace: "acme", Name: "other"}} {
		token, err := key.Sign(tokenType, claims)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(token)
	}
	f.Fuzz(func(t *testing.T, token string) {
		claims, err := Read(token, []jose.JSONWebKey{key.Public}, "acme")
		if err == nil && !reflect.DeepEqual(claims, signed) || err != nil && !problem.Is(err, problem.InvalidReceipt) {
			t.Fatalf("got %+v, %v", claims, err)
		}
	})
}
