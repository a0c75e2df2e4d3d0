package postgres

import (
	"testing"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/ids"
)

// BenchmarkApprovalCycle makes the store's calls for one approval: create, wait, change and read. Its
// time is mostly the database's, so the allocations are the figure to compare.
func BenchmarkApprovalCycle(b *testing.B) {
	w := newWriter(b)
	ctx := b.Context()
	scope := Scope{WorkspaceID: w.agent.Workspace.ID}
	actor := audit.Actor{Name: "billing"}
	b.ReportAllocs()
	for b.Loop() {
		a := w.asked(ids.Approval.New(), ids.Approval.New())
		check(b, w.Approvals.Create(ctx, actor, &Creation{Approval: a}))
		_, err := w.Approvals.TimeLeft(ctx, scope, a.ID)
		check(b, err)
		change, err := a.Cancel("billing", "no longer needed")
		check(b, err)
		check(b, w.Approvals.ApplyChange(ctx, actor, change))
		_, err = w.Approvals.Get(ctx, scope, a.ID)
		check(b, err)
	}
}
