package approval

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Effect is what a rule does with an action.
type Effect string

// The effects.
const (
	Allowed  Effect = "allow"
	Denied   Effect = "deny"
	Reviewed Effect = "review"
)

// PolicyResult is what the policy made of a request. It is zero when there was no policy. Its JSON
// form is stored beside the request's, so a later policy changes nothing.
type PolicyResult struct {
	PolicyVersion int `json:"policy_version,omitempty"`
	// Requirements has one for each action.
	Requirements []Requirement `json:"rulings,omitempty"`
	// Maskable means that some rule masks values of these tools, which the request or an edit may hold.
	Maskable bool `json:"maskable,omitempty"`
}

// requirementOf returns what an action was asked under, before any edit or escalation.
func (p PolicyResult) requirementOf(position int) Requirement {
	if p.Requirements == nil {
		return DefaultRequirement()
	}
	return p.Requirements[position]
}

// allRequirements lists what the request came under, for all its actions together.
func (p PolicyResult) allRequirements() (requirements []Requirement) {
	for _, requirement := range p.Requirements {
		requirements = append(requirements, requirement.all()...)
	}
	return requirements
}

// Requirement is what one policy rule requires of one action: that it be allowed, denied, or reviewed by
// so many people from such groups within such a time.
//
// It is a copy of the rule's terms, made when the action matched the rule and stored with the approval. So
// this package needs to know nothing of policies, and a later policy changes no approval that is under way.
//
// An action usually has one. It gains another if an edit makes it match a further rule, and it starts with
// several if a rule's expression failed, since any of them might have matched. It must satisfy them all.
type Requirement struct {
	// Rule is empty when none matched.
	Rule   string `json:"rule,omitempty"`
	Effect Effect `json:"effect"`
	// Note is for people, and Reason for the agent. Neither holds any of the request.
	Note   string `json:"note,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Reviewers are the groups whose members may vote, or nil for every reviewer.
	Reviewers []string `json:"reviewers,omitempty"`
	// Quorum is how many people must agree. It is 0 where an edit brought in a rule that asks no more of
	// anyone than the earlier ones do.
	Quorum int `json:"quorum,omitempty"`
	// Decisions is nil when the rule does not narrow them.
	Decisions []DecisionType `json:"allowed_decisions,omitempty"`
	// ExpiresIn is in seconds, and is 0 when the rule sets no deadline.
	ExpiresIn int `json:"expires_in,omitempty"`
	// Redact holds JSON pointers to the arguments that are masked.
	Redact []string `json:"redact,omitempty"`
	// SelfReview lets the agent's owner, and the person that it acts for, vote.
	SelfReview bool `json:"self_review,omitempty"`
	// AllowOnTimeout approves the action at the deadline, if nobody has objected.
	AllowOnTimeout bool `json:"allow_on_timeout,omitempty"`
	// Notify is nil for the default channels.
	Notify []string `json:"notify,omitempty"`
	// EscalationSchedule is in order of time.
	EscalationSchedule []EscalationStep `json:"ladder,omitempty"`
	DecideInSlack      bool             `json:"decide_in_slack,omitempty"`
	// Grants is set where the rule lets people give them.
	Grants *GrantLimit `json:"grants,omitempty"`
	// Spent tells people what a budget had spent, where it had no room for the action. It comes from
	// other requests, so unlike Note it stays out of the audit log's facts.
	Spent string `json:"spent,omitempty"`
	// Budgeted is set where the rule allows the action only within a budget. It matters only until the approval is stored.
	Budgeted *Budgeted `json:"-"`
	// Also holds the further rules to satisfy where an expression failed. They have no Also of their own.
	Also []Requirement `json:"also,omitempty"`
}

// GrantLimit is what a rule says of the grants under it.
type GrantLimit struct {
	// Seconds is the longest that one may last.
	Seconds int `json:"seconds"`
	// RuleHash changes when the rule does.
	RuleHash string `json:"rule_hash"`
}

// Explanation tells people why the action needs them, where the rule's name does not.
func (r Requirement) Explanation() string { return strings.TrimSpace(r.Note + " " + r.Spent) }

// And returns the requirement with another to satisfy, unless it has one that differs only by name.
func (r Requirement) And(other Requirement) Requirement {
	repeats := slices.ContainsFunc(r.all(), func(held Requirement) bool {
		held.Rule = other.Rule
		return reflect.DeepEqual(held, other)
	})
	if !repeats {
		r.Also = append(slices.Clip(r.Also), other)
	}
	return r
}

// all lists the requirement and those that come with it, side by side. A nil one has none.
func (r *Requirement) all() []Requirement {
	if r == nil {
		return nil
	}
	first := *r
	first.Also = nil
	return append([]Requirement{first}, r.Also...)
}

// beyond returns the requirement as it applies to an action that is already under others. If they imply
// it, it still brings its limits, but gives nobody else a say.
func (r Requirement) beyond(others []Requirement) Requirement {
	alwaysImplied := slices.ContainsFunc(others, func(other Requirement) bool { return other.afterSteps(len(other.EscalationSchedule)).implies(r) })
	implying := slices.IndexFunc(others, func(other Requirement) bool { return other.implies(r) })
	switch {
	case r.Effect == Allowed || alwaysImplied:
		r.Quorum = 0
	case implying >= 0: // It must still hold once the other has escalated.
		r = r.confinedTo(others[implying].Reviewers)
	}
	r.AllowOnTimeout = false
	return r
}

// DefaultRequirement is what holds where no rule does: any one independent reviewer decides.
func DefaultRequirement() Requirement { return Requirement{Effect: Reviewed, Quorum: 1} }

// Decider is the name under which the rule's decisions are recorded.
func (r Requirement) Decider() string { return ids.RulePrefix + r.Rule }

func (r Requirement) permits(decision DecisionType) bool {
	return r.Decisions == nil || slices.Contains(r.Decisions, decision)
}

// implies reports whether any votes that satisfy this requirement satisfy the other too.
func (r Requirement) implies(other Requirement) bool {
	narrower := other.Reviewers == nil ||
		r.Reviewers != nil && !slices.ContainsFunc(r.Reviewers, func(group string) bool { return !slices.Contains(other.Reviewers, group) })
	return r.Quorum >= other.Quorum && narrower && (other.SelfReview || !r.SelfReview)
}

// covers reports whether the other requirement would add nothing to this one.
func (r Requirement) covers(other Requirement) bool {
	return r.Rule == other.Rule && r.SelfReview == other.SelfReview && r.DecideInSlack == other.DecideInSlack
}

func (r Requirement) lifetime() time.Duration { return time.Duration(r.ExpiresIn) * time.Second }

func (r Requirement) denial(action Action) rawjson.Text {
	reason := ""
	if r.Reason != "" {
		reason = " Reason: " + r.Reason
	}
	return rawjson.Text(fmt.Sprintf("The policy rule %q denied this call. %s%s", r.Rule, action.finalConsequence(), reason))
}

// facts is what the audit log says of a requirement. The opt-outs are there for auditors to find.
func (r Requirement) facts() map[string]any {
	facts := map[string]any{"effect": r.Effect}
	if r.Rule != "" {
		facts["rule"] = r.Rule
	}
	if r.Note != "" {
		facts["note"] = r.Note
	}
	if r.Quorum > 1 {
		facts["quorum"] = r.Quorum
	}
	if r.SelfReview {
		facts["self_review"] = true
	}
	if r.AllowOnTimeout {
		facts["on_timeout"] = Allowed
	}
	if r.Also != nil {
		also := make([]map[string]any, len(r.Also))
		for i, other := range r.Also {
			also[i] = other.facts()
		}
		facts["also"] = also
	}
	return facts
}
