package wording

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/wordlist"
)

// GrantOf returns the id of the grant that a decider stands for. An old policy may have a rule whose
// name only begins like that.
func GrantOf(decider string) (id string, isGrant bool) {
	id, isGrant = strings.CutPrefix(decider, grant.DeciderPrefix)
	return id, isGrant && ids.Grant.Matches(id)
}

// NamesWithGivers is Names, with each grant named after its giver, as far as uses say who that was.
func NamesWithGivers(deciders []string, uses []grant.Use) string {
	others, grants := splitDeciders(deciders, uses)
	return wordlist.Join(append(withRulesNamed(others), grants...), "and")
}

// By follows a decision: "by dana", "under dana’s grant", or both. What a grant approved is never said
// to be approved by its giver, who did not see it.
func By(deciders []string, uses []grant.Use) string {
	return ByListed(deciders, uses, func(names []string) string { return wordlist.Join(withRulesNamed(names), "and") })
}

// ByListed is By for a place that has its own way to list names.
func ByListed(deciders []string, uses []grant.Use, list func([]string) string) string {
	switch others, grants := splitDeciders(deciders, uses); {
	case grants == nil:
		return "by " + list(others)
	case others == nil:
		return "under " + list(grants)
	default:
		return "by " + list(others) + ", and under " + list(grants)
	}
}

func splitDeciders(deciders []string, uses []grant.Use) (others, grants []string) {
	for _, decider := range deciders {
		id, isGrant := GrantOf(decider)
		if !isGrant {
			others = append(others, decider)
			continue
		}
		name := "a grant"
		if at := slices.IndexFunc(uses, func(use grant.Use) bool { return use.GrantID == id }); at >= 0 {
			name = uses[at].GivenBy + "’s grant"
		}
		if !slices.Contains(grants, name) {
			grants = append(grants, name)
		}
	}
	return others, grants
}

// GrantStatus says in a sentence why a grant has ended, or that it has not.
func GrantStatus(status grant.Status) string {
	switch status {
	case grant.Active:
		return "It is active."
	case grant.Expired:
		return "Its time ran out."
	case grant.UsedUp:
		return "All of its uses were spent."
	case grant.Revoked:
		return "It was ended early."
	case grant.DecisionRevoked:
		return "The decision that it came with was revoked."
	case grant.GiverChanged:
		return "Its giver was disabled, or their role, groups or email changed."
	case grant.AgentChanged:
		return "Its agent was disabled, or got another owner."
	case grant.RuleChanged:
		return "Its rule was changed or removed."
	case grant.Erased:
		return "The request that it came with was erased."
	case grant.Restored:
		return "The database was restored from a backup."
	}
	return "It has ended."
}
