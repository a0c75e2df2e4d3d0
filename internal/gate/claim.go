package gate

import (
	"os"
	"time"

	approvald "github.com/approvald/approvald/sdk/go"
)

// claim is the spending of one answer. It is never cut short, since it might still be made, and then
// nobody would hold it. One that comes too late for its call is left in the callLock, for the retry.
type claim struct {
	stage  stage
	closed *approvald.Approval
	began  time.Time
	// marker is the file that markClaim left, if this is a result's claim. Another gate may take it first.
	marker string

	done    chan struct{}
	claimed *approvald.Approval
	err     error
}

func (c *call) tooLate() bool { return c.startCtx.Err() != nil || c.gate.serving.Err() != nil }

// claim spends an answer, a denial too, so that the same call can be asked about again. It returns
// the approval only if that grants what was asked, and the client is still there to get it.
func (c *call) claim(s stage, closed *approvald.Approval) (*approvald.Approval, error) {
	if c.tooLate() {
		return nil, s.pending(closed.ID)
	}
	held := c.lock.claim
	if held != nil && held.closed.ID != closed.ID {
		return nil, s.pending(closed.ID) // An identical call has yet to pick that up.
	}
	if held == nil {
		held = &claim{stage: s, closed: closed, began: time.Now(), done: make(chan struct{})}
		if s == resultStage {
			held.marker = c.outbox.markClaim(closed.ID)
		}
		c.lock.claim = held
		c.gate.work.Go(func() {
			defer close(held.done)
			held.claimed, held.err = c.service.TryClaim(c.gate.life, closed.ID)
		})
	} else if now, err := c.service.Get(c.startCtx, closed.ID); err != nil {
		return nil, c.failed(s, closed.ID, err)
	} else if now.Frozen {
		return nil, s.frozen(closed.ID)
	}
	select {
	case <-held.done:
	case <-c.startCtx.Done():
	}
	if c.startCtx.Err() != nil {
		return nil, s.pending(closed.ID)
	}
	c.lock.claim = nil
	switch {
	case held.err != nil:
		if !isUnreachable(held.err) && held.marker != "" {
			_ = os.Remove(held.marker) // This claim was surely not made.
		}
		return nil, c.failed(s, closed.ID, held.err)
	case held.marker != "" && !c.outbox.takeClaimMarker(closed.ID, held.marker):
		return nil, taken(closed.ID)
	case !grants(held.claimed) || s == callStage && !held.claimed.MayRun(0):
		return nil, s.refusal(held.claimed)
	}
	return held.claimed, nil
}

// heldClaim returns what an earlier attempt has left, unless that is of no use any more.
func (c *call) heldClaim() *claim {
	held := c.lock.claim
	if held != nil && (isClosed(held.done) && held.err != nil || time.Since(held.began) > c.gate.config.ValidFor ||
		held.stage == callStage && metadataOf(held.closed.Metadata).Schema != c.tool.fingerprint) {
		c.lock.claim = nil
	}
	return c.lock.claim
}
