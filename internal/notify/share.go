package notify

import "time"

const (
	// Window is the time over which an agent's messages to a channel are counted.
	Window = time.Minute
	// SinglesPerWindow is how many of them go one by one. Any more, and they go as a digest.
	SinglesPerWindow = 20
	// However near their deadlines, an agent's digests are this far apart.
	minDigestGap = 5 * time.Second
	// Updates is the AgentID of the share for messages that are to be brought up to date. It never floods.
	Updates int64 = 0
)

// Share is one agent's part of a channel: how many of its notices are waiting, and how many it has had
// sent lately.
//
// A channel sends one message at a time, so an agent that asks a thousand times could bury the one request
// that matters. Shares prevent that in two ways. They take turns, and a share that would go over
// SinglesPerWindow has all its waiting notices sent as one digest.
type Share struct {
	AgentID int64
	Waiting int
	// SendBy is the earliest time by which one of them should have gone.
	SendBy time.Time
	// ServedAt is when it last had a turn.
	ServedAt   time.Time
	WindowEnds time.Time
	// Sent counts its single messages in the current window.
	Sent int
	// Digested means that the window began with a digest, so the next waits for it to end, or for SendBy.
	Digested bool
}

// NextShare picks the agent that has waited longest for a turn. If each must wait, it returns nil,
// and the time until one need not.
func NextShare(shares []Share, now time.Time) (next *Share, wait time.Duration) {
	for _, share := range shares {
		if !share.WindowEnds.After(now) {
			share.WindowEnds = now.Add(Window)
			share.Sent = 0
			share.Digested = false
		}
		switch delay := share.digestDelay(now); {
		case delay > 0 && (wait == 0 || delay < wait):
			wait = delay
		case delay <= 0 && (next == nil || share.ServedAt.Before(next.ServedAt)):
			next = &share
		}
	}
	if next != nil {
		return next, 0
	}
	return nil, wait
}

// digestDelay is how much longer its next digest waits.
func (s Share) digestDelay(now time.Time) time.Duration {
	if !s.Digested {
		return 0
	}
	return min(s.WindowEnds.Sub(now), max(s.SendBy.Sub(now), s.ServedAt.Add(minDigestGap).Sub(now)))
}

// Floods reports that what is waiting should go as a digest.
func (s Share) Floods() bool { return s.Digested || s.Sent+s.Waiting > SinglesPerWindow }

// After returns the share once an attempt has been made at this time.
func (s Share) After(result Result, now time.Time) Share {
	s.ServedAt = now
	switch {
	case !result.Delivered(), s.AgentID == Updates:
	case s.Floods():
		s.WindowEnds = now.Add(Window)
		s.Digested = true
	default:
		s.Sent++
	}
	return s
}
