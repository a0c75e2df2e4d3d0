package approval

import (
	"slices"

	"github.com/approvald/approvald/internal/platform/problem"
)

// ConflictedNames lists the folded names and emails by which the agent's owner and the requester may be known.
func (a *Approval) ConflictedNames() []string {
	if a.AgentOwner == "" && a.RequestedFor == "" {
		return nil
	}
	return slices.Concat(spellingsOf(a.AgentOwner), spellingsOf(a.RequestedFor))
}

// FindConflictedPeople sets ConflictedPeople to the principals that have one of the ConflictedNames.
func (a *Approval) FindConflictedPeople(principals []Person) {
	names := a.ConflictedNames()
	a.ConflictedPeople = slices.DeleteFunc(slices.Clone(principals), func(p Person) bool { return !p.answersTo(names) })
}

// OwnsOnlyAs reports whether an agent's owner is this person by way of another principal, and not by their own name or email.
func (p Person) OwnsOnlyAs(alias Person, owner string) bool {
	return !p.Is(owner) && alias.Is(owner) && p.isSame(alias)
}

// checkIndependent refuses the agent's owner and the person that it acts for, under any of their names.
func (a *Approval) checkIndependent(person Person) error {
	switch {
	case person.Is(a.AgentOwner):
		return problem.New(problem.SelfReview, "you own the agent %s, so somebody else must decide", problem.Quote(a.Agent))
	case person.Is(a.RequestedFor):
		return problem.New(problem.SelfReview, "this was asked on your behalf (requested_for), so somebody else must decide")
	}
	if at := slices.IndexFunc(a.ConflictedPeople, person.isSame); at >= 0 {
		return problem.New(problem.SelfReview, "you are the same person as %s, who owns the agent or on whose behalf this was asked, "+
			"so somebody else must decide", problem.Quote(a.ConflictedPeople[at].Name))
	}
	return nil
}
