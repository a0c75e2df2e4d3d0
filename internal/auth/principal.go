// Package auth says who is calling and what they may do. Identity is the principal, never the
// key, and always comes from the credential.
package auth

import (
	"net/mail"
	"regexp"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
)

// DefaultWorkspace is where principals go unless another is named.
const DefaultWorkspace = "default"

// Role is what a principal is for. It never changes, unless it comes from a provider's claims.
type Role string

// The roles.
const (
	Agent    Role = "agent"
	Reviewer Role = "reviewer"
	Viewer   Role = "viewer"
	Admin    Role = "admin"
)

// Roles lists every role.
func Roles() []Role { return []Role{Agent, Reviewer, Viewer, Admin} }

// Permission is a thing that some roles may do, worded to follow "may not".
type Permission string

// The permissions.
const (
	Ask        Permission = "ask for approval"
	Read       Permission = "read approvals"
	Decide     Permission = "decide"
	Cancel     Permission = "cancel approvals"
	Revoke     Permission = "revoke decisions"
	Claim      Permission = "claim answers or report outcomes"
	Redeem     Permission = "redeem receipts"
	ReadEvents Permission = "read events, statistics, the policy or the audit log"
	SeeOutages Permission = "list freezes or failing channels"
	SeeGrants  Permission = "list grants"
	EndGrants  Permission = "end grants"
	Manage     Permission = "manage principals, keys, webhooks, channels, policy, freezes and erasure"
)

func (p Permission) roles() []Role {
	switch p {
	case Ask, Claim, Redeem:
		return []Role{Agent}
	case Read:
		return Roles()
	case Decide, Revoke, EndGrants:
		return []Role{Reviewer, Admin}
	case Cancel:
		return []Role{Agent, Reviewer, Admin}
	case ReadEvents:
		return []Role{Viewer, Admin}
	case SeeOutages, SeeGrants:
		return []Role{Reviewer, Viewer, Admin}
	case Manage:
		return []Role{Admin}
	}
	return nil
}

// Workspace is a set of principals and approvals that sees nothing of any other.
type Workspace struct {
	ID   int64
	Name string
}

// Principal is a named agent or person in one workspace. Roles, groups, votes and limits all belong to
// the principal. Its keys and sign-ins only prove who it is, so a second key gives no second vote.
type Principal struct {
	Workspace Workspace
	ID        int64
	Name      string
	Role      Role
	Email     string
	// Owner is the name or email of the person who runs an agent.
	Owner string
	// SlackUser is the id of the member of Slack whose clicks count as this person's.
	SlackUser string
	// Groups are folded and sorted.
	Groups   []string
	Disabled bool
}

// MayDecide reports whether the principal is enabled, and has a role that decides.
func (p Principal) MayDecide() bool { return !p.Disabled && slices.Contains(Decide.roles(), p.Role) }

// Validate checks the fields that an admin chooses. Groups need not be folded yet.
func (p Principal) Validate() error {
	var faults problem.Faults
	if err := ids.CheckName(p.Name); err != nil {
		faults.Add("/name", "%v", err)
	} else if strings.TrimSpace(p.Name) != p.Name {
		faults.Add("/name", "must not begin or end with white space")
	} else if strings.HasPrefix(ids.Fold(p.Name), ids.RulePrefix) {
		faults.Add("/name", "must not begin with %s, which marks the decisions of policy rules", problem.Quote(ids.RulePrefix))
	}
	if !slices.Contains(Roles(), p.Role) {
		faults.Add("/role", "%s is not known; %s", problem.Quote(p.Role), problem.Suggest(p.Role, Roles()))
	}
	p.checkChangeable(&faults)
	return faults.Err()
}

// ValidateUpdate leaves out the name, so that a principal made under older rules can still be disabled.
func (p Principal) ValidateUpdate() error {
	var faults problem.Faults
	p.checkChangeable(&faults)
	return faults.Err()
}

func (p Principal) checkChangeable(faults *problem.Faults) {
	switch {
	case p.Email == "":
	case p.Role == Agent:
		faults.Add("/email", "is for people; an agent has an owner")
	case !isEmail(p.Email):
		faults.Add("/email", "must be a bare address, such as dana@example.com")
	}
	if p.Owner != "" {
		if p.Role != Agent {
			faults.Add("/owner", "is for agents; a person has an email")
		} else if err := ids.CheckName(p.Owner); err != nil {
			faults.Add("/owner", "%v", err)
		} else if strings.TrimSpace(p.Owner) == "" {
			faults.Add("/owner", "must be a person's name or email, or empty")
		}
	}
	switch {
	case p.SlackUser == "":
	case p.Role == Agent:
		faults.Add("/slack_user", "is for people")
	case !IsSlackUser(p.SlackUser):
		faults.Add("/slack_user", "must be a Slack member id, such as U0123ABCD; it is in the menu of their Slack profile")
	}
	checkGroups(faults, p.Groups)
}

var slackUser = regexp.MustCompile(`^[UW][A-Z0-9]{6,30}$`)

// IsSlackUser reports whether id has the form of a Slack member's.
func IsSlackUser(id string) bool { return slackUser.MatchString(id) }

// Enrol readies an existing principal for a new key, by adding the groups that the request names.
func (p *Principal) Enrol(wanted Principal) error {
	if err := p.CheckSame(wanted); err != nil {
		return err
	}
	if p.Disabled {
		return problem.New(problem.PrincipalConflict,
			"%s is disabled, so a new key would not work; enable the principal first, or choose another name", problem.Quote(p.Name))
	}
	p.Groups = slices.Concat(wanted.Groups, p.Groups)
	return p.ValidateUpdate()
}

// CheckSame refuses a request for a key that describes this existing principal differently.
// Taking it would either hand out the wrong role or quietly drop a limit on self-review.
func (p Principal) CheckSame(wanted Principal) error {
	differs := func(has, wants string) bool { return wants != "" && ids.Fold(has) != ids.Fold(wants) }
	switch {
	case p.Role != wanted.Role:
		return problem.New(problem.PrincipalConflict,
			"%s already exists with the role %s, and a role never changes; choose another name", problem.Quote(p.Name), p.Role)
	case differs(p.Email, wanted.Email), differs(p.Owner, wanted.Owner):
		return problem.New(problem.PrincipalConflict,
			"%s already exists with another email or owner; leave that out, or update the principal first", problem.Quote(p.Name))
	}
	return nil
}

func isEmail(text string) bool {
	address, err := mail.ParseAddress(text)
	return err == nil && address.Address == text && ids.CheckName(text) == nil
}
