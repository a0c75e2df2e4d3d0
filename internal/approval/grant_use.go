package approval

import (
	"slices"
	"sync"

	"github.com/approvald/approvald/internal/approval/grant"
)

// AllowByGrants closes a pending approval if the agent's grants cover every action that is open, and
// otherwise returns nil. Where a person must look at a batch anyway, they decide all of it, and no use is spent.
//
// The grants need only have been active when they were read. The store checks each again as it counts the use.
func (a *Approval) AllowByGrants(active []grant.Grant, grants GrantContext) *Change {
	if a.Status != Pending || len(active) == 0 {
		return nil
	}
	reviews := a.Reviews()
	var uses []grant.Use
	taken := map[string]int{}
	selfReview := false
	for i, review := range reviews {
		if !review.Open() {
			continue
		}
		if a.checkGrantable(i, review) != nil || !grants.keepsRule(i, a.requirementOf(i)) {
			return nil
		}
		covers := a.coverTest(i, grants.Read)
		at := slices.IndexFunc(active, func(g grant.Grant) bool { return g.HasRoomFor(taken[g.ID]+1) && covers(&g) })
		if at < 0 {
			return nil
		}
		use := grant.Use{Action: i, GrantID: active[at].ID, GivenBy: active[at].GivenBy}
		taken[use.GrantID]++
		uses = append(uses, use)
		selfReview = selfReview || a.checkIndependent(giverOf(&active[at])) != nil
		reviews[i].allowByGrant(use)
	}
	if uses == nil {
		return nil
	}
	change := a.closeAsDecided(reviews, nil)
	change.Content.GrantUses = uses
	change.To.GrantUses = uses
	change.Details["grants"] = uses
	if selfReview {
		change.Details["self_review"] = true
	}
	change.By = grant.Decider(uses[0].GrantID)
	change.Releases = true
	return &change
}

// WaitingUnder selects the pending approvals that some grants, which came with this one, might cover. An agent
// can have a hundred thousand waiting, and each that is selected has to be read.
func (a *Approval) WaitingUnder(given []grant.Grant) Filter {
	filter := Filter{Statuses: []Status{Pending}, ThreadID: a.ThreadID, Tool: given[0].Tool}
	for _, g := range given {
		if g.Scope != grant.Thread {
			filter.ThreadID = ""
		}
		if g.Tool != filter.Tool {
			filter.Tool = ""
		}
	}
	return filter
}

// coverTest returns the test of whether a grant covers one action. It reads the arguments at most once for each kind of cover.
func (a *Approval) coverTest(position int, read ReadCall) func(*grant.Grant) bool {
	action := a.Actions[position]
	requirement := a.requirementOf(position)
	ruleHash := requirement.grantLimit().RuleHash
	threadHash := hashOf([]byte(a.ThreadID))
	labelsHash := a.labelsHash()
	argsHash := sync.OnceValue(func() string { return hashOf(action.Args.Canonical()) })
	call := read(action.Name, action.Args)
	return func(g *grant.Grant) bool {
		switch {
		case g.Tool != action.Name || g.Content.Kind != string(action.Kind) || g.RuleHash != ruleHash || !a.AsOf.Before(g.ExpiresAt):
			return false
		case g.Scope == grant.Thread && g.Content.ThreadHash != threadHash, g.Content.LabelsHash != labelsHash:
			return false
		case !requirement.SelfReview && a.checkIndependent(giverOf(g)) != nil:
			return false
		case g.Covers == grant.Same:
			return g.Content.ArgsHash == argsHash()
		}
		return call.Fits(*g.Content.Pattern)
	}
}

func giverOf(g *grant.Grant) Person { return Person{Name: g.GivenBy, Email: g.GiverEmail} }
