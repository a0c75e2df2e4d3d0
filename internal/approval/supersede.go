package approval

// Supersede makes way for a new approval under the same names. A closed one keeps its status.
func (a *Approval) Supersede(by string) Change {
	change := a.change(EventSuperseded, ResponseContent{})
	change.Details = map[string]any{"superseded_by": by, "previous_status": a.Status}
	change.To.SupersededBy = by
	if a.Status == Pending {
		change.To.Status = Superseded
	}
	return change
}

// Answers reports whether a post with this digest is a repeat that this approval answers.
func (a *Approval) Answers(digest string) bool {
	return a.Digest == digest && !a.Claimed()
}
