package postgres

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval"
)

// Disabled principals count, since the person may still have another.
const selectConflictedPeople = `
	SELECT name, email FROM principals
	WHERE workspace_id = $1 AND (name_key = ANY ($2) OR email <> '' AND lower(email) = ANY ($2))`

// AddConflictedPeople sets ConflictedPeople on the pending approvals that have an owner or a requester, who
// may not approve them. An agent never decides, so its reads go without.
func (s ApprovalStore) AddConflictedPeople(ctx context.Context, scope Scope, approvals ...*approval.Approval) error {
	if scope.AgentID != 0 {
		return nil
	}
	pending := slices.DeleteFunc(slices.Clone(approvals), func(a *approval.Approval) bool { return a.Status != approval.Pending })
	var names []string
	for _, a := range pending {
		names = append(names, a.ConflictedNames()...)
	}
	if len(names) == 0 {
		return nil
	}
	principals, err := lookUpAll(ctx, s.reads, func(row pgx.CollectableRow) (p approval.Person, err error) {
		err = row.Scan(&p.Name, &p.Email)
		return p, err
	}, selectConflictedPeople, scope.WorkspaceID, slices.DeleteFunc(names, isUnstorable))
	for _, a := range pending {
		a.FindConflictedPeople(principals)
	}
	return err
}

// isUnstorable reports text that Postgres would refuse. The display name of an address can be encoded, and so hold any bytes.
func isUnstorable(name string) bool { return !utf8.ValidString(name) || strings.ContainsRune(name, 0) }
