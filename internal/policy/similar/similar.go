// Package similar decides what a "similar" grant covers: it widens one approved call into a pattern, and
// compares later calls with that pattern.
//
// A call always fits its own widening, and a call that is too dangerous to widen fits no pattern. Where
// no widening is both safe and useful, none is offered. The work is linear in the size of the arguments.
package similar

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"sync"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Call is one call of a tool. It is read when it is first needed, and only once.
type Call struct {
	widen func() (grant.Pattern, error)
}

// Read returns the call of a tool with these arguments.
func Read(tool string, args rawjson.Value) *Call {
	return &Call{widen: sync.OnceValues(func() (grant.Pattern, error) { return widen(words(tool), args) })}
}

// Widen returns the narrowest useful pattern that the call fits. The error is a clause that tells a person
// why there is none, and never quotes the arguments.
func (c *Call) Widen() (grant.Pattern, error) {
	return c.widen()
}

// Fits reports whether a pattern covers the call. The caller compares the tool's name.
func (c *Call) Fits(pattern grant.Pattern) bool {
	own, err := c.widen()
	return err == nil && own.Argument == pattern.Argument && own.Folder == pattern.Folder &&
		own.Rest == pattern.Rest && subset(own.Free, pattern.Free)
}

func widen(tool name, args rawjson.Value) (grant.Pattern, error) {
	var pattern grant.Pattern
	if tool.has("delete remove rm") {
		return pattern, errors.New("the tool's name says that it destroys something")
	}
	free := "subject body message"
	for key, value := range args.Members() {
		if words(key).has("path filename") && pattern.Argument == "" {
			folder, err := folderOf(string(value.Text()))
			if err != nil {
				return pattern, err
			}
			pattern.Argument = key
			pattern.Folder = folder
			free = "content"
		}
	}
	rest := rawjson.ObjectOf(func(yield func(string, rawjson.Value) bool) {
		for key, value := range args.Members() {
			if words(key).has(free) && value.Kind() == rawjson.String {
				pattern.Free = append(pattern.Free, key)
			} else if key != pattern.Argument && !yield(key, value) {
				return
			}
		}
	})
	if pattern.Argument == "" && len(pattern.Free) == 0 {
		return pattern, errors.New("none of its arguments is safe to leave free")
	}
	if len(rest) > len("{}") {
		sum := sha256.Sum256(rest.Canonical())
		pattern.Rest = hex.EncodeToString(sum[:])
	}
	return pattern, nil
}

func subset[T comparable](some, all []T) bool {
	return !slices.ContainsFunc(some, func(one T) bool { return !slices.Contains(all, one) })
}
