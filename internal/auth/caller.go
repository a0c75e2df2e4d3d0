package auth

import (
	"slices"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/problem"
)

// Caller is who is making a request: a principal, the key that it used and the way by which it came in.
// The use cases take one as an argument, and check its role with Require.
type Caller struct {
	Principal
	// KeyID is empty when the credential is not a key.
	KeyID    string
	Entrance audit.Entrance
}

// Operator is whoever runs a command with access to the database. They act as a nameless admin.
func Operator(workspace Workspace) Caller {
	return Caller{Principal: Principal{Workspace: workspace, Role: Admin}, Entrance: audit.Command}
}

// Require refuses a caller whose role lacks the permission.
func (c Caller) Require(permission Permission) error {
	if roles := permission.roles(); !slices.Contains(roles, c.Role) {
		return problem.New(problem.Forbidden, "the role %s may not %s; use a key with one of these roles: %s",
			c.Role, permission, problem.List(roles))
	}
	return nil
}

// Actor is the caller as events record them.
func (c Caller) Actor() audit.Actor {
	return audit.Actor{Name: c.Name, Entrance: c.Entrance}
}

// OnlyAgentID is the agent whose approvals are all that this caller may see, or 0 for a person.
func (c Caller) OnlyAgentID() int64 {
	if c.Role == Agent {
		return c.ID
	}
	return 0
}
