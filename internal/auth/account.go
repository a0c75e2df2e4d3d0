package auth

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
)

// EventPrincipalBound records that a principal was tied to an account at a provider.
const EventPrincipalBound = "principal.bound"

// Identity is what an OpenID Connect provider vouches for. It has no name, since people choose
// their own at many providers, and could take a colleague's.
type Identity struct {
	Issuer, Subject string
	// Email is empty unless the provider has verified it.
	Email string
	// Role is empty if no claim maps to one.
	Role Role
	// Groups are folded.
	Groups []string
}

// Account ties a principal to a person's identity at an OpenID Connect provider. It records what came
// from the provider's claims, so that later claims can change that and leave an admin's choices alone.
type Account struct {
	Issuer, Subject string
	// MadePrincipal means that no admin made the principal, so its role and email follow the claims.
	MadePrincipal bool
	// Groups are those of the principal's that came from claims.
	Groups []string
	// Lapsed means that the principal is disabled only because the claims gave no role.
	Lapsed bool
}

// ErrNoRole refuses somebody whom the provider knows, and whom nobody has let in.
func ErrNoRole() error {
	return problem.New(problem.Forbidden,
		"your identity provider knows you, but you have no role in approvald; ask an admin to add you, or to put you in a group that has one")
}

// Match finds the principal that an identity is at its first sign-in, or nil if it is new.
//
// Somebody with no verified email could be anybody: an agent's owner, the person an approval is
// for, or a reviewer who has already voted with a key. So they are not let in at all.
func (id Identity) Match(principals []Principal) (*Principal, error) {
	if !isEmail(id.Email) {
		return nil, problem.New(problem.Forbidden,
			"your identity provider gave no verified email for you, and approvald needs one to tell people apart; verify your email there, or ask an admin for a key")
	}
	folded := ids.Fold(id.Email)
	matches := slices.DeleteFunc(slices.Clone(principals), func(p Principal) bool { return ids.Fold(p.Email) != folded })
	switch {
	case len(matches) > 1:
		return nil, problem.New(problem.Forbidden, "more than one person here has your email; ask an admin to leave it on only one")
	case len(matches) == 1 && lowerASCII(matches[0].Email) == lowerASCII(id.Email):
		return &matches[0], nil
	case len(matches) == 1:
		return nil, problem.New(problem.Forbidden, "somebody here has an email that could be taken for yours; ask an admin")
	case id.Role == "":
		return nil, ErrNoRole()
	}
	return nil, nil
}

// lowerASCII keeps apart what folding joins: straße.example and strasse.example can have different owners.
func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}

// Principal is the one to make for a new identity.
func (id Identity) Principal() Principal {
	return Principal{Name: id.Email, Email: id.Email, Role: id.Role, Groups: id.Groups}
}

// Bind ties the account to an identity that matched by email. An address can pass to somebody else,
// so only a move to another provider replaces an earlier subject.
func (a *Account) Bind(id Identity) error {
	if a.Issuer == id.Issuer {
		return problem.New(problem.Forbidden, "your email belongs to a person here who signs in with another account; ask an admin")
	}
	a.Issuer = id.Issuer
	a.Subject = id.Subject
	return nil
}

// Follow brings a principal in line with the claims. What an admin gave it stays.
func (a *Account) Follow(id Identity, p *Principal) error {
	given := without(p.Groups, a.Groups)
	a.Groups = without(id.Groups, given)
	p.Groups = slices.Concat(given, a.Groups)
	switch {
	case !a.MadePrincipal:
	case id.Role == "":
		// Disabling also stops any key that they made while they had the role.
		a.Lapsed = a.Lapsed || !p.Disabled
		p.Disabled = true
		return nil
	default:
		p.Role = id.Role
		p.Disabled = p.Disabled && !a.Lapsed
		a.Lapsed = false
		if isEmail(id.Email) {
			p.Email = id.Email
		}
	}
	return p.ValidateUpdate()
}

func without(groups, others []string) []string {
	return slices.DeleteFunc(FoldGroups(groups), func(group string) bool { return slices.Contains(others, group) })
}
