package approval

// Supersede makes way for a new approval, whose id is by, under the same thread and interrupt ids.
// A closed approval keeps its status, but can no longer be claimed.
func (a *Approval) Supersede(by string) Change {
	change := a.change(EventSuperseded, ResponseContent{})
	change.Details = map[string]any{"superseded_by": by, "previous_status": a.Status}
	change.To.SupersededBy = by
	if a.Status == Pending {
		change.To.Status = Superseded
	}
	return change
}

// Answers reports whether a request with this digest gets this approval back, in place of a new one.
func (a *Approval) Answers(digest string) bool {
	return a.Digest == digest && !a.Claimed()
}
