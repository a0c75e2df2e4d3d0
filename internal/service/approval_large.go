package service

import (
	"context"
	"time"
)

const (
	// Nothing smaller waits for room.
	largeApproval = 64 << 10
	// This holds one of the largest requests. Reading and masking it takes many times its size.
	roomForLarge = 4 << 20
	// A job that finds no room comes back after this.
	retryWhenNoRoom = 250 * time.Millisecond
)

// withRoomFor runs work that reads an approval, where many are read at once and no caller's share bounds
// them: sweeps, bulk rejections, notices and webhooks. Large ones take turns, so work must not wait for a receiver.
func (s *Approvals) withRoomFor(ctx context.Context, workspaceID int64, id string, work func() error) error {
	size, err := s.store.Approvals.ContentBytes(ctx, workspaceID, id)
	if err != nil {
		return err
	}
	if size > largeApproval {
		weight := int64(min(size, roomForLarge))
		if s.large.Acquire(ctx, weight) != nil {
			return context.Cause(ctx)
		}
		defer s.large.Release(weight)
	}
	return work()
}
