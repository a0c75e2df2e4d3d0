package approval

import "github.com/approvald/approvald/internal/platform/problem"

const (
	// A form may be longer than a body. This leaves room to edit the largest request, masks and all.
	maxWrittenAtOnce = maxMaskedBytes + largeContent
	// Every vote is kept whole, and is read with its approval.
	maxWrittenWhilePending = 2 * maxWrittenAtOnce
)

func checkWrittenSize(size int) error {
	if size > maxWrittenAtOnce {
		return problem.New(problem.BodyTooLarge, "what was written has %d bytes, and may have %d", size, maxWrittenAtOnce)
	}
	return nil
}

// checkVotesFit counts the earlier votes only against a ballot that leaves the approval pending.
func (a *Approval) checkVotesFit(votes []Vote, closes bool) error {
	size := writtenBytes(votes)
	if total := size + writtenBytes(a.Votes); size > 0 && !closes && total > maxWrittenWhilePending {
		return problem.New(problem.BodyTooLarge, "the edits and answers on this approval would come to %d bytes, and may come to %d; "+
			"approve it as it stands, or reject it so that the agent asks again", total, maxWrittenWhilePending)
	}
	return checkWrittenSize(size)
}

// writtenBytes counts an edit as it was typed, so that a refusal says nothing of a masked value.
func writtenBytes(votes []Vote) (size int) {
	for _, vote := range votes {
		if vote.Typed != nil {
			size += len(vote.Typed)
		} else {
			size += vote.ContentBytes()
		}
	}
	return size
}
