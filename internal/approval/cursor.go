package approval

import "github.com/approvald/approvald/internal/platform/paging"

// Cursor continues a list after this approval.
func (a *Approval) Cursor() *paging.Cursor { return &paging.Cursor{CreatedAt: a.CreatedAt, ID: a.ID} }
