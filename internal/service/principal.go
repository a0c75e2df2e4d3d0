package service

import (
	"context"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/shellquote"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/postgres/wake"
)

// Directory manages principals, which are the agents and people of a workspace, and their keys. A change
// holds at once on this replica, and within two seconds on the others.
type Directory struct {
	store *postgres.Store
	bus   *wake.Bus
	keys  *auth.Authenticator
}

// CreateKey makes a key, and its principal if that is new. The principal joins the wanted groups.
func (s *Directory) CreateKey(ctx context.Context, caller auth.Caller, wanted auth.Principal) (auth.Key, error) {
	return s.createKey(ctx, caller, wanted, nil)
}

// AddPrincipal makes a principal and its first key. It refuses a name that is taken, which would
// otherwise get a key to somebody else's identity.
func (s *Directory) AddPrincipal(ctx context.Context, caller auth.Caller, wanted auth.Principal) (auth.Key, error) {
	return s.createKey(ctx, caller, wanted, func(isNew bool, _ int) error {
		if !isNew {
			return problem.At("/name", "this name is taken, so no key was made; its own page can make another")
		}
		return nil
	})
}

// AddKey makes another key for a principal, unless it has more than the caller saw. Revoked keys
// count, so their number only ever rises.
func (s *Directory) AddKey(ctx context.Context, caller auth.Caller, holder auth.Principal, seen int) (auth.Key, error) {
	return s.createKey(ctx, caller, auth.Principal{Name: holder.Name, Role: holder.Role}, func(_ bool, keys int) error {
		if keys != seen {
			return problem.New(problem.StaleVersion,
				"a key was made since that form was opened, so no other was made; if you did not copy it, revoke it and make a new one")
		}
		return nil
	})
}

func (s *Directory) createKey(ctx context.Context, caller auth.Caller, wanted auth.Principal, check postgres.KeyCheck) (auth.Key, error) {
	if err := caller.Require(auth.Manage); err != nil {
		return auth.Key{}, err
	}
	if err := wanted.Validate(); err != nil {
		return auth.Key{}, err
	}
	defer s.changed()
	return s.store.Principals.CreateKey(ctx, caller, wanted, check)
}

// Keys lists the workspace's keys.
func (s *Directory) Keys(ctx context.Context, caller auth.Caller) ([]auth.Key, error) {
	if err := caller.Require(auth.Manage); err != nil {
		return nil, err
	}
	return s.store.Principals.Keys(ctx, caller.Workspace.ID)
}

// RevokeKey ends a key for good. Repeating it changes nothing.
func (s *Directory) RevokeKey(ctx context.Context, caller auth.Caller, id string) error {
	if err := caller.Require(auth.Manage); err != nil {
		return err
	}
	found, err := s.store.Principals.RevokeKey(ctx, caller, id)
	if err != nil {
		return err
	}
	if !found {
		return problem.New(problem.NotFound, "this workspace has no key with this id; ids begin with key_, and the list of keys shows them")
	}
	s.changed(auth.KeyRef{WorkspaceID: caller.Workspace.ID, ID: id})
	return nil
}

// Principals lists the workspace's principals.
func (s *Directory) Principals(ctx context.Context, caller auth.Caller) ([]auth.Principal, error) {
	if err := caller.Require(auth.Manage); err != nil {
		return nil, err
	}
	return s.store.Principals.List(ctx, caller.Workspace.ID)
}

// PrincipalUpdate leaves a nil field as it is, and clears an empty one.
type PrincipalUpdate struct {
	Email, Owner, SlackUser *string
	// Groups replaces them all. Leave applies after that, and Join last.
	Groups      *[]string
	Join, Leave []string
	Disabled    *bool
	// Seen, if set, has the email, owner and Slack member that the caller believes it is replacing.
	Seen *auth.Principal
}

// overtaken reports that the update would replace a value that the caller has not seen.
func (u PrincipalUpdate) overtaken(p auth.Principal) bool {
	if u.Seen == nil {
		return false
	}
	unseen := func(wanted *string, seen, stored string) bool {
		return wanted != nil && stored != seen && stored != *wanted
	}
	return unseen(u.Email, u.Seen.Email, p.Email) || unseen(u.Owner, u.Seen.Owner, p.Owner) || unseen(u.SlackUser, u.Seen.SlackUser, p.SlackUser)
}

func errOvertaken() error {
	return problem.New(problem.StaleVersion, "somebody else has changed what you were editing, so nothing was saved")
}

func (u PrincipalUpdate) apply(p *auth.Principal) {
	if u.Email != nil {
		p.Email = *u.Email
	}
	if u.Owner != nil {
		p.Owner = *u.Owner
	}
	if u.SlackUser != nil {
		p.SlackUser = strings.TrimSpace(*u.SlackUser)
	}
	if u.Groups != nil {
		p.Groups = slices.Clone(*u.Groups)
	}
	leave := auth.FoldGroups(u.Leave)
	p.Groups = slices.DeleteFunc(p.Groups, func(group string) bool { return slices.Contains(leave, ids.Fold(group)) })
	p.Groups = append(p.Groups, u.Join...)
	if u.Disabled != nil {
		p.Disabled = *u.Disabled
	}
}

// UpdatePrincipal changes a principal's email, owner, Slack member or groups, or disables or enables it.
func (s *Directory) UpdatePrincipal(ctx context.Context, caller auth.Caller, name string, update PrincipalUpdate) (*auth.Principal, error) {
	if err := caller.Require(auth.Manage); err != nil {
		return nil, err
	}
	defer s.changed()
	principal, err := s.store.Principals.Update(ctx, caller, name, func(p *auth.Principal) error {
		if update.overtaken(*p) {
			return errOvertaken()
		}
		if update.apply(p); p.Disabled && p.ID == caller.ID {
			return problem.New(problem.Forbidden, "you cannot disable yourself; ask another admin, or use `approvald principals update --workspace %s`",
				shellquote.Word(caller.Workspace.Name))
		}
		return p.ValidateUpdate()
	})
	if err == nil && principal == nil {
		err = problem.New(problem.NotFound, "this workspace has no principal named %s", problem.Quote(name))
	}
	return principal, err
}

// changed has this replica forget what it knew of keys. Others notice within a second.
func (s *Directory) changed(revoked ...auth.KeyRef) {
	s.keys.Refresh(revoked...)
	s.bus.Unsealed.Raise()
}

// CallerInSlack finds the person whom a member of Slack acts as. It is read afresh for each click,
// so unlinking or disabling holds at once. Their role is for the use case to check, as with a key.
func (s *Directory) CallerInSlack(ctx context.Context, workspaceID int64, member string) (auth.Caller, error) {
	principal, err := s.store.Principals.InSlack(ctx, workspaceID, member)
	switch {
	case err != nil:
		return auth.Caller{}, err
	case principal == nil || principal.Disabled:
		return auth.Caller{}, problem.New(problem.Unauthenticated, "this member of Slack is linked to nobody who is enabled")
	}
	return auth.Caller{Principal: *principal, Entrance: audit.Slack}, nil
}
