package approval

import (
	"slices"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/problem"
)

// checkCurrent refuses an approval whose answer is past use, whatever its status.
func (a *Approval) checkCurrent() error {
	if a.SupersededBy != "" {
		return a.conflict(problem.Superseded, "this approval was superseded by %s, and can no longer be used", a.SupersededBy)
	}
	return a.checkNotErased()
}

func (a *Approval) checkNotErased() error {
	if a.ErasedAt != nil {
		return a.conflict(problem.Erased, "this approval's content was erased, and it can no longer be used")
	}
	return nil
}

func (a *Approval) frozenRefusal(consequence string) error {
	return a.conflict(problem.Frozen, "this approval is under a freeze, so %s until an admin thaws it", consequence)
}

func (a *Approval) conflict(code problem.Code, format string, args ...any) error {
	err := problem.New(code, format, args...)
	err.ApprovalStatus = string(a.Status)
	return err
}

func (a *Approval) alreadyClosed() error {
	switch a.Status {
	case Decided:
		return a.conflict(problem.AlreadyClosed, "this approval was already decided by %s", problem.List(a.decidersInWords()))
	case Cancelled:
		return a.conflict(problem.AlreadyClosed, "this approval was cancelled by %s", a.CancelledBy)
	case Revoked:
		return a.conflict(problem.AlreadyClosed, "this approval's decision was revoked by %s; the agent must ask again", a.RevokedBy)
	case Superseded:
		return a.conflict(problem.AlreadyClosed, "this approval was superseded; see %s", a.SupersededBy)
	default:
		return a.conflict(problem.AlreadyClosed, "this approval is %s; the agent must ask again", a.Status)
	}
}

// decidersInWords calls a grant by its giver, unless that has been erased.
func (a *Approval) decidersInWords() (deciders []string) {
	for _, name := range a.DecidedBy {
		if at := slices.IndexFunc(a.GrantUses, func(use grant.Use) bool { return grant.Decider(use.GrantID) == name }); at >= 0 {
			name = a.GrantUses[at].GivenBy + "'s grant"
		}
		deciders = appendNew(deciders, name)
	}
	return deciders
}
