package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// checkGrants refuses grants under a rule where nobody could give one.
func (r *reader) checkGrants(rule *Rule, grants field) {
	switch {
	case rule.Grants > grant.MaxLifetime:
		r.refuse(grants, "must be at most %s, not %s", duration.Format(grant.MaxLifetime), describe(grants.node))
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
