package approval

import (
	"fmt"
	"reflect"
	"slices"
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

// Governance is what the policy made of a request. It is zero when there was no policy. Its JSON
// form is stored beside the request's, so a later policy changes nothing.
type Governance struct {
	PolicyVersion int `json:"policy_version,omitempty"`
	// Rulings has one for each action.
	Rulings []Ruling `json:"rulings,omitempty"`
	// Maskable means that some rule masks values of these tools, which the request or an edit may hold.
	Maskable bool `json:"maskable,omitempty"`
}

// allRulings lists what the request came under, for all its actions together.
func (g Governance) allRulings() (rulings []Ruling) {
	for _, ruling := range g.Rulings {
		rulings = append(rulings, ruling.all()...)
	}
	return rulings
}

// Ruling is what one rule requires of one action.
type Ruling struct {
	// Rule is empty when none matched.
	Rule   string `json:"rule,omitempty"`
	Effect Effect `json:"effect"`
	// Note is for people, and Reason for the agent. Neither holds any of the request.
	Note      string   `json:"note,omitempty"`
	Reason    string   `json:"reason,omitempty"`
	Reviewers []string `json:"reviewers,omitempty"`
	// Quorum is 0 for an edit's ruling that asks no more of anyone than the earlier ones do.
	Quorum int `json:"quorum,omitempty"`
	// Decisions is nil when the rule does not narrow them.
	Decisions      []DecisionType `json:"allowed_decisions,omitempty"`
	ExpiresIn      int            `json:"expires_in,omitempty"`
	Redact         []string       `json:"redact,omitempty"`
	SelfReview     bool           `json:"self_review,omitempty"`
	AllowOnTimeout bool           `json:"allow_on_timeout,omitempty"`
	// Notify is nil for the default channels.
	Notify []string `json:"notify,omitempty"`
	// Ladder is in order of time.
	Ladder        []Step `json:"ladder,omitempty"`
	DecideInSlack bool   `json:"decide_in_slack,omitempty"`
	// Also holds the further rules to satisfy where an expression failed. They have no Also of their own.
	Also []Ruling `json:"also,omitempty"`
}

// And returns the ruling with another to satisfy, unless it has one that differs only by name.
func (r Ruling) And(other Ruling) Ruling {
	repeats := slices.ContainsFunc(r.all(), func(held Ruling) bool {
		held.Rule = other.Rule
		return reflect.DeepEqual(held, other)
	})
	if !repeats {
		r.Also = append(slices.Clip(r.Also), other)
	}
	return r
}

// all lists the ruling and those that come with it, side by side. A nil one has none.
func (r *Ruling) all() []Ruling {
	if r == nil {
		return nil
	}
	first := *r
	first.Also = nil
	return append([]Ruling{first}, r.Also...)
}

// beyond returns the ruling as it applies to an action that is already under others. If they imply
// it, it still brings its limits, but gives nobody else a say.
func (r Ruling) beyond(others []Ruling) Ruling {
	impliedForGood := slices.ContainsFunc(others, func(other Ruling) bool { return other.widened(len(other.Ladder)).implies(r) })
	implying := slices.IndexFunc(others, func(other Ruling) bool { return other.implies(r) })
	switch {
	case r.Effect == Allowed || impliedForGood:
		r.Quorum = 0
	case implying >= 0: // It must still hold once the other has escalated.
		r = r.confinedTo(others[implying].Reviewers)
	}
	r.AllowOnTimeout = false
	return r
}

// Unruled is what holds where no rule does: any one independent reviewer decides.
func Unruled() Ruling { return Ruling{Effect: Reviewed, Quorum: 1} }

// Decider is the name under which the rule's decisions are recorded.
func (r Ruling) Decider() string { return ids.RulePrefix + r.Rule }

func (r Ruling) permits(decision DecisionType) bool {
	return r.Decisions == nil || slices.Contains(r.Decisions, decision)
}

// implies reports whether any votes that satisfy this ruling satisfy the other too.
func (r Ruling) implies(other Ruling) bool {
	narrower := other.Reviewers == nil ||
		r.Reviewers != nil && !slices.ContainsFunc(r.Reviewers, func(group string) bool { return !slices.Contains(other.Reviewers, group) })
	return r.Quorum >= other.Quorum && narrower && (other.SelfReview || !r.SelfReview)
}

// covers reports whether the other ruling would add nothing to this one.
func (r Ruling) covers(other Ruling) bool {
	return r.Rule == other.Rule && r.SelfReview == other.SelfReview && r.DecideInSlack == other.DecideInSlack
}

func (r Ruling) lifetime() time.Duration { return time.Duration(r.ExpiresIn) * time.Second }

func (r Ruling) denial(action Action) rawjson.Text {
	reason := ""
	if r.Reason != "" {
		reason = " Reason: " + r.Reason
	}
	return rawjson.Text(fmt.Sprintf("The policy rule %q denied this call. %s%s", r.Rule, action.finalConsequence(), reason))
}

// facts is what the audit log says of a ruling. The opt-outs are there for auditors to find.
func (r Ruling) facts() map[string]any {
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
