// Package similar decides what a "similar" grant covers: it widens one approved call into a pattern, and
// compares later calls with that pattern.
//
// A call fits a pattern only if its own widening is no wider. So a call always fits its own widening, and
// a call that is too dangerous to widen fits nothing. Where no widening is both safe and useful, none is
// offered. The work is linear in the size of the arguments.
//
// Only text is judged. What a script does, or where a link leads, is for the person who gives the grant to know.
package similar

import (
	"slices"
	"sync"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/wordlist"
)

// Call is one call of a tool. It is read when it is first needed, and only once.
type Call struct {
	widen func() (grant.Pattern, error)
}

// Read returns the call of a tool with these arguments.
func Read(tool string, args rawjson.Value) *Call {
	return &Call{widen: sync.OnceValues(func() (grant.Pattern, error) { return widen(wordlist.Split(tool), args) })}
}

// Widen returns the narrowest useful pattern that the call fits. The error is a clause that tells a person
// why there is none, and never quotes the arguments.
func (c *Call) Widen() (grant.Pattern, error) {
	return c.widen()
}

// Fits reports whether a pattern covers the call. The caller compares the tool's name.
func (c *Call) Fits(pattern grant.Pattern) bool {
	own, err := c.widen()
	return err == nil &&
		own.Argument == pattern.Argument &&
		own.Rest == pattern.Rest &&
		own.Folder == pattern.Folder &&
		own.Activation == pattern.Activation &&
		subset(own.Programs, pattern.Programs) &&
		subset(own.Reads, pattern.Reads) &&
		subset(own.Trees, pattern.Trees) &&
		subset(own.Writes, pattern.Writes) &&
		subset(own.Outputs, pattern.Outputs) &&
		subset(own.Origins, pattern.Origins) &&
		subset(own.Free, pattern.Free)
}

// refusal is why a call cannot be widened, as a clause for a person.
type refusal string

func (r refusal) Error() string { return string(r) }

func subset[T comparable](some, all []T) bool {
	return !slices.ContainsFunc(some, func(one T) bool { return !slices.Contains(all, one) })
}
