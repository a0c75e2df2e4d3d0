package gate

import "time"

// AgeKeys makes every caller's key due for its next check.
func AgeKeys(g *Gate) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, each := range g.callers {
		each.checkedAt.Store(new(time.Now().Add(-keyTrustedFor)))
	}
}

// Kill stops a gate with no time to finish anything.
func Kill(g *Gate) {
	g.endLife()
	g.Close()
}

// Stall spares a test the wait after which an upstream counts as hanging.
func Stall(g *Gate, name string) {
	for _, server := range g.servers {
		server.Stalled.Store(server.Name == name)
	}
}
