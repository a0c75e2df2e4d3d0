package service

import (
	"context"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
)

// CallerInSlack finds the person whom a member of Slack acts as. It is read afresh for each click,
// so unlinking or disabling holds at once. Their role is for the use case to check, as with a key.
func (s *Approvals) CallerInSlack(ctx context.Context, workspaceID int64, member string) (auth.Caller, error) {
	principal, err := s.Store.Principals.InSlack(ctx, workspaceID, member)
	switch {
	case err != nil:
		return auth.Caller{}, err
	case principal == nil || principal.Disabled:
		return auth.Caller{}, problem.New(problem.Unauthenticated, "this member of Slack is linked to nobody who is enabled")
	}
	return auth.Caller{Principal: *principal, Entrance: audit.Slack}, nil
}
