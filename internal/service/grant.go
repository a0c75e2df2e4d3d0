package service

import (
	"context"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/postgres/wake"
)

// Grants lists and ends a workspace's grants. One is given with a ballot, through Approvals.Decide.
type Grants struct {
	store *postgres.Store
	bus   *wake.Bus
}

// List returns one page, newest first.
func (s *Grants) List(ctx context.Context, caller auth.Caller, filter grant.Filter, request paging.Request) (page paging.Page[grant.Grant], err error) {
	if err := caller.Require(auth.SeeGrants); err != nil {
		return page, err
	}
	if filter.Agent != "" && ids.CheckName(filter.Agent) != nil {
		return page, nil
	}
	return s.store.Grants.List(ctx, caller.Workspace.ID, filter, request)
}

// Get returns one grant, whether or not it has ended.
func (s *Grants) Get(ctx context.Context, caller auth.Caller, id string) (*grant.Grant, error) {
	if err := caller.Require(auth.SeeGrants); err != nil {
		return nil, err
	}
	found, err := s.store.Grants.Get(ctx, caller.Workspace.ID, id)
	if found == nil && err == nil {
		return nil, problem.New(problem.NotFound, "there is no grant with this id")
	}
	return found, err
}

// Revoke ends a grant, and returns it. That only brings more calls to people, so any reviewer may end
// anybody's. One that has ended already is left as it is.
func (s *Grants) Revoke(ctx context.Context, caller auth.Caller, id string) (*grant.Grant, error) {
	if err := caller.Require(auth.EndGrants); err != nil {
		return nil, err
	}
	if err := s.store.Grants.Revoke(ctx, caller, id); err != nil {
		return nil, err
	}
	s.bus.Unsealed.Raise()
	return s.Get(ctx, caller, id)
}
