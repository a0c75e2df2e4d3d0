package argschema

import (
	"errors"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const (
	// Steps decide, so that a schema is taken or refused alike on a quiet host and a stalled one.
	maxSteps = 200_000
	// The clock only catches work that has been priced far too low.
	maxTime = 15 * time.Second
)

var errTooCostly = errors.New("it takes too much work to apply")

// budget stops a check that runs away, as a few nested references or one backtracking pattern
// can. The validator cannot be cancelled, so the budget panics and run recovers.
type budget struct {
	steps    int
	matching time.Duration
	deadline time.Time
	patterns map[string]jsonschema.Regexp
}

type overspent struct{}

func (b *budget) run(check func() error) (err error) {
	if b.deadline.IsZero() {
		b.deadline = time.Now().Add(maxTime)
		b.patterns = map[string]jsonschema.Regexp{}
	}
	defer func() {
		switch reason := recover(); reason {
		case nil:
		case overspent{}:
			err = errTooCostly
		default:
			panic(reason)
		}
	}()
	b.spend(1)
	return check()
}

// meter charges a step each time the subschema is entered. The validator skips extensions on
// several failing paths, so the hook is the format, which it checks before it descends. Only type,
// const and enum come earlier, and those are moved behind it. So is the real format: a failure there
// would hide the other keywords, and an edit can be excused from it.
func (b *budget) meter(s *jsonschema.Schema) {
	listed := listedComparisons(s)
	if s.Types != nil || s.Const != nil || s.Enum != nil || s.Format != nil {
		early := &jsonschema.Schema{DraftVersion: s.DraftVersion, Location: s.Location, Types: s.Types, Const: s.Const, Enum: s.Enum, Format: s.Format}
		s.Types = nil
		s.Const = nil
		s.Enum = nil
		s.AllOf = append(s.AllOf, early)
	}
	s.Format = &jsonschema.Format{Validate: func(value any) error {
		b.spend(enteringPrice(s, listed, value))
		return nil
	}}
}

func (b *budget) spend(steps int) {
	b.steps += steps
	if b.steps > maxSteps || time.Now().After(b.deadline) {
		panic(overspent{})
	}
}
