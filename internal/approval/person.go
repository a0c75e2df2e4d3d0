package approval

import (
	"net/mail"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
)

// Person is who decides.
type Person struct {
	Name  string
	Email string
	// Groups are folded.
	Groups []string
}

// CanDecide reports whether an action is open to this person's vote.
func (a *Approval) CanDecide(person Person, review Review) bool {
	return a.Status == Pending && review.Open() && a.eligibility(person, review.Requirements) != nil
}

// DependsOnPeople reports whether deciding needs to know people's groups, or who may still vote.
func (a *Approval) DependsOnPeople() bool {
	return a.Votes != nil || slices.ContainsFunc(a.allRequirements(), func(r Requirement) bool { return r.Reviewers != nil })
}

// eligibility lists the positions of the requirements under which a person may vote.
func (a *Approval) eligibility(person Person, requirements []Requirement) (positions []int) {
	for i, requirement := range requirements {
		if requirement.Quorum > 0 && person.IsAmong(requirement.Reviewers) && (requirement.SelfReview || a.checkIndependent(person) == nil) {
			positions = append(positions, i)
		}
	}
	return positions
}

// CheckEligibility says why a person may not vote on an action.
func (a *Approval) CheckEligibility(person Person, review Review) error {
	if a.eligibility(person, review.Requirements) != nil {
		return nil
	}
	var groups []string
	for _, requirement := range review.Requirements {
		switch {
		case requirement.Quorum == 0:
		case person.IsAmong(requirement.Reviewers):
			return a.checkIndependent(person)
		default:
			groups = append(groups, requirement.Reviewers...)
		}
	}
	return problem.New(problem.NotEligible, "only members of %s may decide %s; send null for an action that is not yours to decide",
		problem.List(slices.Compact(slices.Sorted(slices.Values(groups)))), problem.Quote(review.Action.Name))
}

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

// IsAmong reports membership of any of the groups. No groups means everybody.
func (p Person) IsAmong(groups []string) bool {
	return len(groups) == 0 || slices.ContainsFunc(groups, func(group string) bool { return slices.Contains(p.Groups, group) })
}

// isSame takes two principals with one email, or one named after the other's, for one person.
func (p Person) isSame(other Person) bool { return p.Is(other.Name) || p.Is(other.Email) }

// Is reports whether who names this person, by name, by email or as "Name <email>".
func (p Person) Is(who string) bool {
	if who == "" {
		return false
	}
	return p.answersTo(spellingsOf(who))
}

func (p Person) answersTo(spellings []string) bool {
	return slices.Contains(spellings, ids.Fold(p.Name)) || slices.Contains(spellings, ids.Fold(p.Email))
}

// spellingsOf lists the folded names and emails that who may stand for.
func spellingsOf(who string) []string {
	spellings := []string{ids.Fold(who)}
	if address, err := mail.ParseAddress(who); err == nil {
		spellings = append(spellings, ids.Fold(address.Address), ids.Fold(address.Name))
	}
	return slices.DeleteFunc(spellings, func(spelling string) bool {
		return spelling == "" || strings.ContainsRune(spelling, 0) || !utf8.ValidString(spelling) // An encoded display name can hold any byte.
	})
}
