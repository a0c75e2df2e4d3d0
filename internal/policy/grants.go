package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

func (r *reader) grantLifetime(f field) time.Duration {
	wanted := fmt.Sprintf("the longest that a grant may last, from 1s to %dh, such as 8h", grant.MaxLifetime/time.Hour)
	if !r.is(f, yaml.ScalarNode, wanted) {
		return 0
	}
	lifetime, err := duration.ParseDeadline(f.node.Value)
	if err != nil || lifetime > grant.MaxLifetime {
		r.refuse(f, "must be %s, not %s", wanted, describe(f.node))
		return 0
	}
	return lifetime
}

// checkGrants refuses grants under a rule where nobody could give one.
func (r *reader) checkGrants(rule *Rule, grants field) {
	switch {
	case rule.Quorum > 1:
		r.refuse(grants, "cannot go with a quorum, since a grant is one person's word")
	case rule.AllowedDecisions != nil && !slices.Contains(rule.AllowedDecisions, "approve"):
		r.refuse(grants, "needs approve among allowed_decisions")
	}
}

// hashOf changes with anything that a rule says, and not with its comments, layout or place.
func hashOf(rule Rule) string {
	written, _ := rawjson.Marshal(newRuleJSON(rule)) // As in Policy.JSON.
	sum := sha256.Sum256(written)
	return hex.EncodeToString(sum[:16])
}

// GrantingRules lists the hashes of the rules under which grants can be given. A grant ends when its rule's is gone.
func (p *Policy) GrantingRules() (hashes []string) {
	for _, rule := range p.Rules {
		if rule.Grants > 0 {
			hashes = append(hashes, rule.hash)
		}
	}
	return hashes
}
