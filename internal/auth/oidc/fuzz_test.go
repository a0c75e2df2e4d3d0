package oidc

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

func holdsText(value any, text string) bool {
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, func(element any) bool { return holdsText(element, text) })
	case map[string]any:
		for _, member := range value {
			if holdsText(member, text) {
				return true
			}
		}
		return false
	}
	return value == text
}

func FuzzClaimsGiveOnlyWhatTheyState(f *testing.F) {
	f.Add(`{"groups":["ops",1],"email":"a@example.com","email_verified":"true"}`, "groups")
	f.Add(`{"realm":{"roles":"ops"},"email":"a@example.com","email_verified":[true]}`, "realm.roles")
	f.Add(`{"https://example.com/roles":["ops2"],"":{"":{}}}`, "https://example.com/roles")
	f.Fuzz(func(t *testing.T, document, claim string) {
		var stated claims
		if json.Unmarshal([]byte(document), &stated) != nil {
			return
		}
		id := Mapping{Claim: claim, Roles: Pairs{"ops": {string(auth.Admin)}}}.identity("issuer", "subject", stated)
		if id.Role != "" && !holdsText(map[string]any(stated), "ops") {
			t.Fatalf("it gave the role %s", id.Role)
		}
		if verified := stated["email_verified"]; id.Email != "" && (id.Email != stated["email"] || verified == nil || verified == false) {
			t.Fatalf("it gave the email %s", id.Email)
		}
	})
}
