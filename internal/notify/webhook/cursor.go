package webhook

import "github.com/approvald/approvald/internal/platform/paging"

// Cursor continues a list after this delivery.
func (d Delivery) Cursor() *paging.Cursor { return &paging.Cursor{CreatedAt: d.CreatedAt, ID: d.ID} }
