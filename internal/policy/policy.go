// Package policy reads an operator's rules, and finds the one that decides a tool call.
//
// A document is accepted whole or refused, with the line of each fault, and no key is passed over. The
// first rule that matches decides. If an expression fails, the call never gets an easier review than
// either answer would have given it. The package does no I/O, so the same calls and policy always give
// the same result. Package expr runs the expressions.
package policy

import (
	"slices"
	"time"

	"github.com/approvald/approvald/internal/policy/expr"
)

// Effect is what a rule does with the calls that it matches.
type Effect string

// The effects.
const (
	Allow  Effect = "allow"
	Deny   Effect = "deny"
	Review Effect = "review"
)

// The limits of a document.
const (
	MaxDocumentBytes = 1 << 20
	MaxRules         = 1000
	MaxQuorum        = 20

	maxNameBytes   = 100
	maxReasonBytes = 2000
	maxWhenBytes   = 16 << 10
	maxRejections  = 1000
)

// Rule is one entry of a policy. Tools, Agents and When say which calls it matches, and Effect what
// becomes of them. Most of the rest describes the review, and is set only if the effect is Review.
type Rule struct {
	Name string
	Line int
	// Tools and Agents are globs, as they were written. Nil matches every name.
	Tools, Agents []string
	When          string
	Effect        Effect
	// Reason is what a denied agent is told.
	Reason string
	// Budget is set only if the effect is Allow.
	Budget *Budget
	// Reviewers are folded group names. Without any, every reviewer may decide.
	Reviewers []string
	Quorum    int
	// AllowedDecisions is nil where the rule does not narrow them.
	AllowedDecisions []string
	// ExpiresIn is zero where the rule sets no deadline.
	ExpiresIn time.Duration
	// Redact holds JSON pointers into the arguments. A segment * is every member or element.
	Redact         []string
	SelfReview     bool
	AllowOnTimeout bool
	// Notify holds folded channel names. Without any, the default channels are told.
	Notify []string
	// EscalationSchedule is in order of time.
	EscalationSchedule []EscalationStep
	DecideInSlack      bool
	// Grants is the longest that a grant under the rule may last, or zero where it allows none.
	Grants time.Duration

	// hash is set with Grants.
	hash string
}

// Repeats throttles an agent that keeps asking for a rejected call. The zero value is off.
type Repeats struct {
	MaxRejections int
	Within        time.Duration
}

// Policy is a document that Parse accepted. It is safe for concurrent use, so nothing that it
// holds or returns may be changed.
type Policy struct {
	Rules    []Rule
	Repeats  Repeats
	Examples []Example

	selectors []selector // one for each rule
	warnings  []string
}

// selector is the compiled part of a rule, which says what calls it is for.
type selector struct {
	tools, agents globs
	when          *expr.Expression
}

// Warnings names what is valid but probably not meant. Each begins with its line.
func (p *Policy) Warnings() []string {
	if p == nil {
		return nil
	}
	return slices.Clone(p.warnings)
}
