package service

import (
	"context"
	"fmt"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/budget"
	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/postgres"
)

const rememberedBudgets = 4096

// budgets prepares a new approval for what its budgets have left. The write checks that again, under a
// lock, so the first try can assume that there is room, and save a read.
type budgets struct {
	store   *postgres.Store
	secrets *secrets.Box
	// lacking holds the budgets that lately had no room. A wrong guess fails the commit, which others may share.
	lacking *lru.Cache[[32]byte, struct{}]
}

func newBudgets(store *postgres.Store, box *secrets.Box) *budgets {
	lacking, _ := lru.New[[32]byte, struct{}](rememberedBudgets) // The size is positive.
	return &budgets{store, box, lacking}
}

// chargesOf names each budget by a keyed hash, since a value of per may be a customer's id or address.
func (b *budgets) chargesOf(workspaceID int64, result approval.PolicyResult) (charges []postgres.Charge) {
	for _, charge := range result.Charges() {
		charges = append(charges, postgres.Charge{Charge: charge, Hash: b.secrets.Hash(fmt.Sprintf("budget %d %s", workspaceID, charge.Key))})
	}
	return charges
}

// enforce leaves to people the actions that their budgets have no room for.
func (b *budgets) enforce(ctx context.Context, workspaceID int64, result approval.PolicyResult, assume bool) (approval.PolicyResult, error) {
	charges := b.chargesOf(workspaceID, result)
	doubtful := func(charge postgres.Charge) bool {
		return !assume || !charge.Fits(budget.Usage{}) || b.lacking.Contains(charge.Hash)
	}
	if !slices.ContainsFunc(charges, doubtful) {
		return result, nil
	}
	spent, err := b.store.Budgets.Spent(ctx, workspaceID, charges)
	if err != nil {
		return result, err
	}
	for _, charge := range charges {
		// One that this charge fills is as good as spent.
		if charge.Fits(spent[charge.Key].Plus(charge.Usage)) {
			b.lacking.Remove(charge.Hash)
		} else {
			b.lacking.Add(charge.Hash, struct{}{})
		}
	}
	return result.WithinBudgets(spent), nil
}
