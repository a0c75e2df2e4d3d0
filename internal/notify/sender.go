package notify

import (
	"context"
	"time"
)

// SendTimeout bounds one attempt.
const SendTimeout = 15 * time.Second

// Sender reaches one type of channel. It makes one attempt, and must return when ctx ends.
type Sender interface {
	Send(ctx context.Context, notice Notice) Result
}

// Updater is a Sender that follows up a message when its approval changes.
type Updater interface {
	// Update gets the Ref that Send returned.
	Update(ctx context.Context, ref string, notice Notice) Result
}
