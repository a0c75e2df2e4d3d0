package postgres

import (
	"context"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// ApplyChange writes a change with its event, and sets its times. It returns ErrLostRace if somebody
// else changed the approval first, its deadline has passed, a freeze forbids it, or a grant that it uses has ended.
func (s ApprovalStore) ApplyChange(ctx context.Context, actor audit.Actor, change approval.Change) error {
	defer s.cache.forget(change.From.ID)
	var batch statements
	if change.Giving != nil {
		batch.Queue(lockWorkspaceRow, change.To.WorkspaceID)
	}
	written, err := queueChange(&batch, actor, change, nil)
	if err != nil {
		return err
	}
	if err := queueSettledBy(&batch, change); err != nil {
		return err
	}
	if err := s.writes.send(ctx, &batch); err != nil {
		return err
	}
	if !*written {
		return ErrLostRace
	}
	return nil
}

// queueChange queues a change, and what it does to grants.
func queueChange(batch *statements, actor audit.Actor, change approval.Change, successorTools []string) (written *bool, err error) {
	row := &changeRow{Change: change, actor: actor, audience: change.To.Audience(), successorTools: successorTools}
	if change.By != "" {
		row.actor = audit.Actor{Name: change.By, Entrance: audit.Policy}
	}
	if !change.Content.Empty() {
		if row.answer, err = audit.NewContent(change.Content); err != nil {
			return nil, err
		}
	}
	if row.details, err = encodeDetails(change.To, change.Details, row.answer); err != nil {
		return nil, err
	}
	written = batch.queueRow(changeApprovals.row(row))
	switch {
	case change.Content.GrantUses != nil:
		queueGrantUses(batch, row)
	case change.Giving != nil:
		err = queueGiving(batch, row)
	case change.Event == approval.EventRevoked && change.To.GrantsGiven != nil:
		queueEndOfGrantsGiven(batch, row)
	}
	return written, err
}

// encodeDetails marks the events whose content an export may withhold.
func encodeDetails(a *approval.Approval, details map[string]any, content audit.Content) (string, error) {
	if a.Maskable && content.Body != nil {
		details[audit.Maskable] = true
	}
	encoded, err := rawjson.Marshal(details)
	return string(encoded), err
}
