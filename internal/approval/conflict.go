package approval

import "slices"

// ConflictedNames lists the folded names and emails by which the agent's owner and the requester may be known.
func (a *Approval) ConflictedNames() []string {
	if a.AgentOwner == "" && a.RequestedFor == "" {
		return nil
	}
	return slices.Concat(spellingsOf(a.AgentOwner), spellingsOf(a.RequestedFor))
}

// FindConflictedPeople sets Parties to those of these principals that have such a name or email.
func (a *Approval) FindConflictedPeople(principals []Person) {
	names := a.ConflictedNames()
	a.ConflictedPeople = slices.DeleteFunc(slices.Clone(principals), func(p Person) bool { return !p.answersTo(names) })
}

// CountPeople says how many of a quorum these principals could make up.
func CountPeople(principals []Person, quorum int) int {
	var people []Person
	for _, principal := range principals {
		if len(people) < quorum && !slices.ContainsFunc(people, principal.isSame) {
			people = append(people, principal)
		}
	}
	return len(people)
}
