package service

import (
	"context"
	"errors"
	"time"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/signing"
	"github.com/approvald/approvald/internal/platform/spool"
	"github.com/approvald/approvald/internal/postgres"
)

const (
	// Each export holds a temporary file, as large as the log, for as long as its reader takes.
	maxExports = 2
	// A running erasure keeps spoiling an export's snapshot, so this is some seconds' worth.
	maxExportTries = 200
)

// Audit exports the log, and signs its head as a checkpoint. Both cover every change acknowledged so far.
type Audit struct {
	store   *postgres.Store
	signing *signing.Keyring
	events  *Events
	exports chan struct{}
}

// Checkpoint signs a head that covers every change acknowledged so far.
func (s *Audit) Checkpoint(ctx context.Context, caller auth.Caller) (audit.Checkpoint, error) {
	if err := caller.Require(auth.ReadEvents); err != nil {
		return audit.Checkpoint{}, err
	}
	if err := s.events.awaitSealed(ctx, caller.Workspace.ID); err != nil {
		return audit.Checkpoint{}, err
	}
	return s.signLatest(ctx, caller.Workspace.ID)
}

// Export hands each entry of the chain to each, in order, and signs the head that they lead to.
// Only somebody who can read the database anyway may have it unmasked.
func (s *Audit) Export(
	ctx context.Context, caller auth.Caller, unmasked bool, begin func(total int64), each func(*audit.Entry) error,
) (audit.Checkpoint, error) {
	if err := caller.Require(auth.ReadEvents); err != nil {
		return audit.Checkpoint{}, err
	}
	if unmasked && caller.Entrance != audit.Command {
		return audit.Checkpoint{}, problem.New(problem.Forbidden, "only a command on the database may export masked values")
	}
	select {
	case s.exports <- struct{}{}:
		defer func() { <-s.exports }()
	default:
		return audit.Checkpoint{}, problem.New(problem.Unavailable, "this replica is already making %d exports; try again later", maxExports)
	}
	// The snapshot is read at the database's pace, so that a reader who stalls does not keep it open.
	var head audit.Head
	err := spool.Relay(ctx, func(ctx context.Context, put func(*audit.Entry) error) (err error) {
		head, err = s.readSealed(ctx, caller.Workspace, unmasked, begin, put)
		return err
	}, each)
	if errors.Is(err, spool.ErrNoRoom) {
		err = &problem.Error{Code: problem.Unavailable, Detail: "an export needs room for a temporary file; see TMPDIR", Cause: err}
	}
	if err != nil {
		return audit.Checkpoint{}, err
	}
	return s.sign(ctx, head)
}

func (s *Audit) readSealed(
	ctx context.Context, workspace auth.Workspace, unmasked bool, begin func(total int64), each func(*audit.Entry) error,
) (audit.Head, error) {
	for tries := 1; ; tries++ {
		if err := s.events.awaitSealed(ctx, workspace.ID); err != nil {
			return audit.Head{}, err
		}
		head, err := s.store.Events.Export(ctx, workspace, unmasked, begin, each)
		if !errors.Is(err, postgres.ErrUnsealedErasure) || tries == maxExportTries {
			return head, err
		}
	}
}

func (s *Audit) signLatest(ctx context.Context, workspaceID int64) (audit.Checkpoint, error) {
	head, err := s.store.Events.Head(ctx, workspaceID)
	if err != nil {
		return audit.Checkpoint{}, err
	}
	return s.sign(ctx, head)
}

func (s *Audit) sign(ctx context.Context, head audit.Head) (audit.Checkpoint, error) {
	keys, err := s.signing.Keys(ctx)
	if err != nil {
		return audit.Checkpoint{}, err
	}
	return head.Sign(keys.Signer, time.Now())
}
