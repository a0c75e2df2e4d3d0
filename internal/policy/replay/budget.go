package replay

import (
	"math/big"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/budget"
)

// budgetedCall is what a call would take from a budget, and what becomes of it if that has no room.
type budgetedCall struct {
	charge    budget.Charge
	otherwise verdict
}

func (a replayedApproval) noteCharges(past *approval.Approval, requirements []approval.Requirement) {
	if !slices.ContainsFunc(requirements, func(r approval.Requirement) bool { return r.Budgeted != nil }) {
		return
	}
	unpaid := slices.Clone(requirements)
	for i, requirement := range requirements {
		if requirement.Budgeted != nil {
			unpaid[i] = requirement.Budgeted.Otherwise
		}
	}
	for i, otherwise := range treat(past, unpaid) {
		if requirements[i].Budgeted != nil && a.calls[i].after.treatment == Allowed {
			a.calls[i].budgeted = &budgetedCall{requirements[i].Budgeted.Charge, otherwise}
		}
	}
}

// ledger holds what each budget has spent within its window. Every budget starts empty.
type ledger map[budget.Key]*account

type account struct {
	spends []spend
	total  budget.Usage
}

type spend struct {
	at    time.Time
	usage budget.Usage
}

// charge takes approvals oldest first, and leaves to people the calls that do not fit.
func (l ledger) charge(a replayedApproval) {
	for i, call := range a.calls {
		if call.budgeted == nil {
			continue
		}
		charge := call.budgeted.charge
		if l[charge.Key] == nil {
			l[charge.Key] = new(account)
		}
		own := l[charge.Key]
		own.forgetUntil(a.asked.Add(-charge.Limits.Within))
		if charge.Fits(own.total) {
			own.spends = append(own.spends, spend{a.asked, charge.Usage})
			own.total = own.total.Plus(charge.Usage)
		} else {
			a.calls[i].after = call.budgeted.otherwise
		}
	}
}

func (a *account) forgetUntil(end time.Time) {
	for ; len(a.spends) > 0 && !a.spends[0].at.After(end); a.spends = a.spends[1:] {
		old := a.spends[0].usage
		a.total.Calls -= old.Calls
		if old.Amount != nil {
			a.total.Amount = new(big.Rat).Sub(a.total.Amount, old.Amount)
		}
	}
}
