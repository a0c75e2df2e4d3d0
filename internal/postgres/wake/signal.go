package wake

// Signal asks a background loop to run soon. Raising it many times before then counts as once.
type Signal chan struct{}

// NewSignal makes a Signal that is not raised.
func NewSignal() Signal { return make(Signal, 1) }

// Raise never blocks.
func (s Signal) Raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}
