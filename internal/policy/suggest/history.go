package suggest

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/mask"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/policy"
	"github.com/approvald/approvald/internal/policy/replay"
)

// These bound the memory. Evidence that does not fit is left out, and a tool whose refusals do not fit gets no rule.
const (
	maxEvidencePerTool = 5000
	maxEvidenceBytes   = 32 << 20
	maxRefusalBytes    = 32 << 20
	// No condition is learned from an argument that is larger than this.
	maxValueBytes = 4 << 10
	// overhead is about what a call, a tool or an argument takes beside its text.
	overhead = 256
)

// upstreamLabel is how the gate says which MCP server a call is for. Staging's tools have the same names as production's.
const upstreamLabel = "mcp_upstream"

// History gathers what people decided. Give it the evidence first, newest first, and then every
// approval that may hold an objection. It keeps a bounded amount, however much it is given.
type History struct {
	current   *document
	tools     map[string]*tool
	reviewers reviewers
	approvals int

	evidenceBytes, refusalBytes int
}

// tool is what is known of the calls that have one name.
type tool struct {
	name      string
	arguments arguments
	// approved holds the newest calls that people approved unchanged, and refused all that anybody objected to.
	approved, refused           []*call
	approvedCount, refusedCount int
	// unchecked says, for an agent, why some refusal of its calls cannot be tried against a rule.
	unchecked map[string]string
	// setAside says why some approvals are not in approved.
	setAside string
}

// call is one action that people decided.
type call struct {
	agent, bareName string
	upstream        string
	args            rawjson.Value
	// shown is args with its masks, or nil if there are none.
	shown rawjson.Value
	asked time.Time

	// The rest is only for an approved call.
	thread  string
	ballots []*ballot
	// rule is the one that decides the call under the current policy, or nil if none does.
	rule *policy.Rule
}

// NewHistory makes an empty History for a policy. source is its document, and is empty if there is no policy.
func NewHistory(source string, rules *policy.Policy) *History {
	return &History{current: newDocument(source, rules), tools: map[string]*tool{}, reviewers: reviewers{}}
}

// AddEvidence takes the calls in an approval that people approved unchanged.
func (h *History) AddEvidence(past *approval.Approval) {
	if past.ErasedAt != nil || past.Status != approval.Decided && past.Status != approval.Stale {
		return
	}
	h.approvals++
	reviews := past.Reviews()
	matches := policy.MatchActions(h.current.rules, past, past.Actions)
	shown, secrets := maskedArgs(reviews, matches)
	ballots := h.reviewers.addBallots(past, reviews)
	for i, review := range reviews {
		if !isCall(review.Action) || !approvedByPeople(past, i, review) {
			continue
		}
		t := h.toolNamed(review.Action.Name)
		if t == nil {
			continue
		}
		t.approvedCount++
		if len(t.approved) == maxEvidencePerTool || h.evidenceBytes > maxEvidenceBytes {
			continue
		}
		h.evidenceBytes += t.arguments.observe(review.Action.Args, shown[i])
		if len(matches[i].Failures) > 0 {
			t.setAside = "A rule's expression fails on its calls, and no later rule can allow those."
			continue
		}
		if !decidedByItsReviewers(review, matches[i].Rule) {
			t.setAside = "Its rule names reviewers, and too few of its approvals were reserved for them."
			continue
		}
		if upstream := past.Labels[upstreamLabel]; secrets.Text(upstream) != upstream || !isPrintable(upstream) {
			t.setAside = "Its calls name their MCP server in a way that a rule cannot show."
			continue
		}
		approved := newCall(past, review.Action, withoutLargeValues(review.Action.Args), withoutLargeValues(shown[i]))
		approved.thread = past.ThreadID
		approved.ballots = ballots[i]
		approved.rule = matches[i].Rule
		t.approved = append(t.approved, approved)
		h.evidenceBytes += approved.size()
	}
}

// AddObjections takes the calls in an approval that somebody refused, edited, answered or revoked.
func (h *History) AddObjections(past *approval.Approval) {
	if past.ErasedAt != nil {
		h.addErased(past)
		return
	}
	reviews := past.Reviews()
	var shown []rawjson.Value
	for i, review := range reviews {
		result, by := replay.Objection(past, i, review)
		if result == "" {
			continue
		}
		h.reviewers.noteRefusal(by)
		t := h.tools[review.Action.Name]
		if t == nil || !isCall(review.Action) {
			continue
		}
		if shown == nil {
			shown, _ = maskedArgs(reviews, policy.MatchActions(h.current.rules, past, past.Actions))
		}
		t.refusedCount++
		refused := newCall(past, review.Action, review.Action.Args, withoutLargeValues(shown[i]))
		if h.refusalBytes+refused.size() > maxRefusalBytes {
			t.cannotCheck(past.Agent, "People refused more calls than can be checked against a rule.")
			continue
		}
		t.refused = append(t.refused, refused)
		h.refusalBytes += refused.size() + t.arguments.observe(refused.args, shown[i])
	}
}

// addErased counts a refusal whose arguments are gone against every rule for its tool and agent.
func (h *History) addErased(past *approval.Approval) {
	for i, action := range past.Actions {
		result, by := replay.ErasedObjection(past, i)
		if result == "" {
			continue
		}
		h.reviewers.noteRefusal(by)
		if t := h.tools[action.Name]; t != nil && !slices.Contains(past.NonExecutable, i) {
			t.refusedCount++
			t.cannotCheck(past.Agent, "A call that somebody refused has been erased, so no rule can be checked against it.")
		}
	}
}

// toolNamed returns nil if the tool is new, and there is no room for it.
func (h *History) toolNamed(name string) *tool {
	if h.tools[name] == nil && h.evidenceBytes <= maxEvidenceBytes {
		h.tools[name] = &tool{name: name}
		h.evidenceBytes += overhead + len(name)
	}
	return h.tools[name]
}

func (t *tool) cannotCheck(agent, reason string) {
	if t.unchecked == nil {
		t.unchecked = map[string]string{}
	}
	t.unchecked[agent] = reason
}

func newCall(past *approval.Approval, action approval.Action, args, shown rawjson.Value) *call {
	return &call{agent: past.Agent, bareName: action.BareName, upstream: past.Labels[upstreamLabel], args: args, shown: shown, asked: past.CreatedAt}
}

func (c *call) size() int {
	return overhead + len(c.args) + len(c.shown) + len(c.thread) + len(c.bareName) + len(c.upstream)
}

// value returns an argument, and whether a condition may be learned from it. It may not if it holds a mask.
func (c *call) value(arg *argument) (value rawjson.Value, usable bool) {
	value = c.args.Get(arg.path...)
	return value, c.shown == nil || bytes.Equal(value, c.shown.Get(arg.path...))
}

// isCall is false for results, questions and breakpoints, which no proposal allows.
func isCall(action approval.Action) bool {
	return action.Stage != approval.After && action.Kind != approval.KindQuestion && action.Kind != approval.KindNode
}

func approvedByPeople(past *approval.Approval, action int, review approval.Review) bool {
	result, _ := replay.Objection(past, action, review)
	return result == "" && !review.Open() && len(review.DecidedBy) > 0 && !slices.ContainsFunc(review.DecidedBy, isRule)
}

// isRule also holds for a grant and for a deadline, which decide under a rule's kind of name.
func isRule(decider string) bool { return strings.HasPrefix(decider, ids.RulePrefix) }

// decidedByItsReviewers keeps what anybody could once approve from speaking for the groups that a rule now names.
func decidedByItsReviewers(review approval.Review, rule *policy.Rule) bool {
	if rule == nil || rule.Reviewers == nil {
		return true
	}
	return slices.ContainsFunc(review.Requirements, func(then approval.Requirement) bool {
		return then.Reviewers != nil && !slices.ContainsFunc(then.Reviewers, func(group string) bool { return !slices.Contains(rule.Reviewers, group) })
	})
}

// maskedArgs returns each action's arguments under the masks of its time and of today, or nil where they hide nothing,
// and the values that those masks hide.
func maskedArgs(reviews []approval.Review, matches []policy.Match) ([]rawjson.Value, *mask.Secrets) {
	secrets := new(mask.Secrets)
	pointers := make([][]string, len(reviews))
	for i, review := range reviews {
		pointers[i] = slices.Clone(matches[i].Redact)
		for _, requirement := range review.Requirements {
			pointers[i] = append(pointers[i], requirement.Redact...)
		}
		if len(pointers[i]) > 0 {
			secrets.Add(review.Action.Args, pointers[i])
		}
	}
	shown := make([]rawjson.Value, len(reviews))
	if secrets.Any() {
		for i, review := range reviews {
			shown[i] = secrets.Args(review.Action.Args, pointers[i])
		}
	}
	return shown, secrets
}

// withoutLargeValues puts an empty list, which satisfies no condition, in the place of such things as a file's content.
func withoutLargeValues(args rawjson.Value) rawjson.Value {
	if len(args) <= maxValueBytes {
		return args
	}
	return rawjson.ObjectOf(func(yield func(string, rawjson.Value) bool) {
		for key, value := range args.Members() {
			if len(value) > maxValueBytes {
				value = rawjson.Value("[]")
			}
			if !yield(key, value) {
				return
			}
		}
	})
}
