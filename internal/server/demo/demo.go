// Package demo fills a workspace of its own with sample requests. It goes through the use cases as
// any agent or reviewer does, so the audit log verifies.
package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/service"
)

const (
	// Workspace is the only one that Fill touches.
	Workspace = "demo"
	// Visitor is the admin whom a newcomer signs in as.
	Visitor = "Demo Visitor"

	maxPending = 1000
	holder     = "sample-worker"
)

// ErrWorkspaceInUse means that somebody has a workspace of this name for their own ends.
var ErrWorkspaceInUse = errors.New("there is already a workspace named " + Workspace + ", which `approvald demo` did not make, " +
	"so it was left alone; try the demo on another database, as with --data-dir")

type stage struct {
	service  *service.Service
	operator auth.Caller
	callers  map[string]auth.Caller
}

// Fill adds whatever is missing, so a second run asks again only what is no longer pending. It
// returns the workspace, and how many requests it left pending that were not before.
func Fill(ctx context.Context, store *postgres.Store, box *secrets.Box) (workspace auth.Workspace, added int, err error) {
	found, err := store.Workspaces.Ensure(ctx, Workspace)
	if err != nil {
		return workspace, 0, err
	}
	s := stage{
		service:  service.New(service.Config{Store: store, Secrets: box, MaxPending: maxPending}),
		operator: auth.Operator(*found),
		callers:  map[string]auth.Caller{},
	}
	if err := s.enrolCast(ctx); err != nil {
		return workspace, 0, err
	}
	if err := s.applyPolicy(ctx); err != nil {
		return workspace, 0, err
	}
	if _, err := s.playMissing(ctx, historyJSON); err != nil {
		return workspace, 0, err
	}
	if added, err = s.playMissing(ctx, pendingJSON, approval.Pending); err != nil {
		return workspace, added, err
	}
	_, err = store.Events.Seal(ctx) // No server may be running, and timelines show only sealed events.
	return *found, added, err
}

func (s stage) enrolCast(ctx context.Context) error {
	directory := s.service.Directory
	present, err := directory.Principals(ctx, s.operator)
	if err != nil {
		return err
	}
	// Principals are never renamed or deleted, so the first says for good who made the workspace.
	if len(present) > 0 && slices.MinFunc(present, func(a, b auth.Principal) int { return cmp.Compare(a.ID, b.ID) }).Name != Visitor {
		return ErrWorkspaceInUse
	}
	for _, wanted := range cast() {
		if slices.ContainsFunc(present, func(p auth.Principal) bool { return p.Name == wanted.Name }) {
			continue
		}
		// A principal comes with a key. Nobody ever sees this one.
		if _, err := directory.CreateKey(ctx, s.operator, wanted); err != nil {
			return err
		}
	}
	present, err = directory.Principals(ctx, s.operator)
	for _, principal := range present {
		s.callers[principal.Name] = auth.Caller{Principal: principal, Entrance: audit.Command}
	}
	return err
}

// applyPolicy keeps a policy that the visitor has changed.
func (s stage) applyPolicy(ctx context.Context) error {
	_, err := s.service.Policies.Apply(ctx, s.operator, samplePolicy, new(0))
	if problem.Is(err, problem.StaleVersion) {
		return nil
	}
	return err
}

// playMissing plays each sample whose thread has no approval in one of these statuses, or in any if
// none is given. It returns how many it left pending.
func (s stage) playMissing(ctx context.Context, document []byte, statuses ...approval.Status) (pending int, err error) {
	samples, err := readSamples(document)
	if err != nil {
		return 0, err
	}
	for _, sample := range samples {
		ask, err := sample.ask()
		if err != nil {
			return pending, err
		}
		filter := approval.Filter{ThreadID: ask.ThreadID, Statuses: statuses}
		present, err := s.service.Approvals.List(ctx, s.callers[sample.Agent], filter, paging.Request{Limit: 1})
		if err != nil {
			return pending, err
		}
		if len(present.Items) > 0 {
			continue
		}
		a, err := s.play(ctx, sample, ask)
		if err != nil {
			return pending, fmt.Errorf("the sample %s: %w", ask.ThreadID, err)
		}
		if a.Status == approval.Pending {
			pending++
		}
	}
	return pending, nil
}

// play asks, votes and reports.
func (s stage) play(ctx context.Context, sample sample, ask service.Ask) (*approval.View, error) {
	agent := s.callers[sample.Agent]
	a, _, err := s.service.Approvals.Create(ctx, agent, ask)
	if err != nil {
		return nil, err
	}
	for _, vote := range sample.Votes {
		// The visitor may have changed the policy, or the people.
		voter := s.callers[vote.By]
		if voter.Disabled || !a.Awaits(service.PersonOf(voter.Principal)) {
			return a, nil
		}
		ballot := approval.Ballot{Decisions: []approval.Decision{vote.Decision}, Version: a.Version}
		if a, err = s.service.Approvals.Decide(ctx, voter, a.ID, service.NewSubmission(ballot, nil)); err != nil {
			return nil, err
		}
	}
	if sample.Outcomes == nil {
		return a, nil
	}
	if _, _, err := s.service.Approvals.Claim(ctx, agent, a.ID, holder); err != nil {
		return nil, err
	}
	return s.service.Approvals.Report(ctx, agent, a.ID, holder, sample.Outcomes)
}
