package client

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/policy"
)

// largestPolicies returns two policies of the most rules and about the most bytes that the service
// takes. The second has every rule changed, and in the opposite order.
func largestPolicies() (old, updated policyDocument) {
	rule := func(number int, letter string) policyKeys {
		return policyKeys{
			"name":   json.RawMessage(fmt.Sprintf(`"rule-%d"`, number)),
			"effect": json.RawMessage(`"deny"`),
			"reason": json.RawMessage(`"` + strings.Repeat(letter, policy.MaxDocumentBytes/policy.MaxRules-50) + `"`),
		}
	}
	for number := range policy.MaxRules {
		old.Rules = append(old.Rules, rule(number, "a"))
		updated.Rules = append(updated.Rules, rule(number, "b"))
	}
	slices.Reverse(updated.Rules)
	return old, updated
}

// The library gives up on the shortest diff after 100 edits, which must cost no change its place.
func TestEveryChangeToTheLargestPolicyIsListed(t *testing.T) {
	t.Parallel()
	lines := policyChanges(largestPolicies())
	if len(lines) != 3*policy.MaxRules+3 {
		t.Fatalf("got %d lines, want three for each rule and three for the order", len(lines))
	}
	for _, order := range lines[len(lines)-2:] {
		if named := strings.Count(order, "rule-"); named != policy.MaxRules {
			t.Errorf("%.40s… names %d rules", order, named)
		}
	}
}

func BenchmarkChangesToTheLargestPolicy(b *testing.B) {
	old, updated := largestPolicies()
	b.ReportAllocs()
	for b.Loop() {
		policyChanges(old, updated)
	}
}
