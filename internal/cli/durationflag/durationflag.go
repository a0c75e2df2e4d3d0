// Package durationflag makes flags that take a length of time. Every such flag in the program is
// one of these, so all read and show the forms of package duration. pflag's own knows no days.
package durationflag

import (
	"time"

	"github.com/spf13/pflag"

	"github.com/approvald/approvald/internal/platform/duration"
)

// New returns a flag's value that is stored in target, which starts as initial. The parse is one of
// package duration's, and so says whether a bare number is refused or means seconds.
func New(target *time.Duration, initial time.Duration, parse func(string) (time.Duration, error)) pflag.Value {
	*target = initial
	return &value{target: target, parse: parse}
}

type value struct {
	target *time.Duration
	parse  func(string) (time.Duration, error)
}

func (v *value) Type() string { return "duration" }

func (v *value) String() string {
	if *v.target == 0 {
		return "0" // Help then shows no default.
	}
	return duration.Format(*v.target)
}

func (v *value) Set(text string) (err error) {
	*v.target, err = v.parse(text)
	return err
}
