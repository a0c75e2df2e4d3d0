package approval

import (
	"maps"
	"slices"

	"github.com/approvald/approvald/internal/approval/budget"
)

// Budgeted is the condition on which a rule with a budget allows an action.
type Budgeted struct {
	Charge budget.Charge
	// Otherwise is the review that the action gets if the budget does not pay for it.
	Otherwise Requirement
}

// withoutBudget is the requirement for an action that is not charged.
func (r Requirement) withoutBudget() Requirement {
	if r.Budgeted == nil {
		return r
	}
	return r.Budgeted.Otherwise
}

// Charges lists what the allowed actions take, with one charge for each budget, in the order of their keys.
func (p PolicyResult) Charges() (charges []budget.Charge) {
	byKey := map[budget.Key]budget.Charge{}
	for _, requirement := range p.Requirements {
		if requirement.Budgeted != nil {
			charge := requirement.Budgeted.Charge
			charge.Usage = charge.Usage.Plus(byKey[charge.Key].Usage)
			byKey[charge.Key] = charge
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		charges = append(charges, byKey[key])
	}
	return charges
}

// WithinBudgets charges the actions in order, after what was spent, and leaves to people those that do not fit.
func (p PolicyResult) WithinBudgets(spent map[budget.Key]budget.Usage) PolicyResult {
	p.Requirements = slices.Clone(p.Requirements)
	inBatch := map[budget.Key]budget.Usage{}
	for i, requirement := range p.Requirements {
		if requirement.Budgeted == nil {
			continue
		}
		charge := requirement.Budgeted.Charge
		if before := spent[charge.Key].Plus(inBatch[charge.Key]); charge.Fits(before) {
			inBatch[charge.Key] = inBatch[charge.Key].Plus(charge.Usage)
		} else {
			p.Requirements[i] = requirement.withoutBudget()
			p.Requirements[i].Spent = charge.Describe(before)
		}
	}
	return p
}

// withoutSpent leaves out what budgets had spent. One may add up other agents' calls, which an agent may not read.
func (a *Approval) withoutSpent() *Approval {
	if !slices.ContainsFunc(a.Requirements, func(r Requirement) bool { return r.Spent != "" }) {
		return a
	}
	theirs := *a
	theirs.Requirements = slices.Clone(a.Requirements)
	for i := range theirs.Requirements {
		theirs.Requirements[i].Spent = ""
	}
	return &theirs
}
