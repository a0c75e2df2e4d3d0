package policy

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/policy/expr"
)

const (
	maxWarnings = 100
	// maxShadowChecks bounds the search for shadowed rules, which compares globs in pairs.
	maxShadowChecks = 5_000_000
)

func findWarnings(p *Policy) (warnings []string) {
	checksLeft := maxShadowChecks
	for i := range p.Rules {
		rule := &p.Rules[i]
		doubts := slices.Concat(doubtsOfEffect(rule, &p.selectors[i]), doubtsOfSpelling(rule), doubtsOfSchedule(rule))
		if earlier := p.shadowing(i, &checksLeft); earlier != nil {
			doubt := fmt.Sprintf("is never reached, since %s on line %d matches all its calls first", problem.Quote(earlier.Name), earlier.Line)
			if earlier.Effect == Allow && rule.Effect != Allow {
				doubt = fmt.Sprintf("is never reached by a call, since %s on line %d allows them all first; "+
					"it still decides any results, breakpoints and questions that are left", problem.Quote(earlier.Name), earlier.Line)
			}
			doubts = append(doubts, doubt)
		}
		for _, doubt := range doubts {
			warnings = append(warnings, fmt.Sprintf("line %d: rule %s %s", rule.Line, problem.Quote(rule.Name), doubt))
		}
		if len(warnings) >= maxWarnings {
			return warnings[:maxWarnings]
		}
	}
	return warnings
}

func doubtsOfEffect(rule *Rule, s *selector) (doubts []string) {
	for _, variable := range []string{expr.VarLabels, expr.VarRequestedFor} {
		if s.names(variable) && (rule.Effect == Allow || rule.AllowOnTimeout || rule.SelfReview) {
			doubts = append(doubts, "relaxes review on the strength of "+variable+", which is the agent's own word")
		}
	}
	if rule.Effect == Allow && s.when == nil && s.tools.coverAll() && s.agents.coverAll() {
		doubts = append(doubts, "allows every call that reaches it, even to tools that are added later")
	}
	if rule.AllowOnTimeout && rule.Quorum > 1 {
		doubts = append(doubts, fmt.Sprintf("asks for %d people, yet allows the call if nobody answers", rule.Quorum))
	}
	if rule.AllowedDecisions != nil && !slices.Contains(rule.AllowedDecisions, "reject") {
		doubts = append(doubts, "leaves reject out of allowed_decisions")
	}
	return doubts
}

func doubtsOfSpelling(rule *Rule) (doubts []string) {
	doubt := func(entries []string, format string, odd func(string) bool) {
		if at := slices.IndexFunc(entries, odd); at >= 0 {
			doubts = append(doubts, fmt.Sprintf(format, problem.Quote(entries[at])))
		}
	}
	globs := slices.Concat(rule.Tools, rule.Agents)
	doubt(slices.Concat(globs, rule.eventualReviewers(), rule.Redact, rule.Channels()), "takes %s as one entry; write several as [a, b]",
		func(entry string) bool { return strings.Contains(entry, ",") || strings.Contains(entry, " - ") })
	doubt(globs, "takes %s as one name, though it looks like a list with no comma; write several as [a, b], or ? for a space in a name", looksLikeList)
	doubt(globs, "has the glob %s, which looks like a regular expression; only * and ? are special, and * is any text", patternSigns.MatchString)
	doubt(rule.Tools, "has space around the glob %s, which a tool's name must then have too",
		func(glob string) bool { return glob != strings.TrimSpace(glob) })
	doubt(rule.Reviewers, "names the group %s, but groups are not globs",
		func(group string) bool { return strings.Contains(group, "*") })
	doubt(rule.Redact, "redacts %s, but a pointer is relative to args already",
		func(pointer string) bool { return strings.HasPrefix(pointer, "/args/") })
	doubt(rule.Redact, "redacts %s, which ends in a key that is empty",
		func(pointer string) bool { return strings.HasSuffix(pointer, "/") })
	doubt(rule.Redact, "redacts %s, but * is special only as a whole segment", func(pointer string) bool {
		return slices.ContainsFunc(strings.Split(pointer, "/"), func(segment string) bool {
			return segment != "*" && strings.Contains(segment, "*")
		})
	})
	return doubts
}

func looksLikeList(glob string) bool {
	names := strings.FieldsFunc(glob, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(";，、；", r) })
	return len(names) > 1 && !strings.Contains(glob, ",") && !strings.Contains(glob, " - ")
}

// patternSigns leaves out "github.*" and "github.*_issue", which is how a namespace is written.
var patternSigns = regexp.MustCompile(`[][{}()|^$\\“”‘’]|^!|\.\+|(^|[-_/:.])\.[*?]|\.\*\pL`)

// shadowing returns an earlier rule that plainly matches every call that this one would.
func (p *Policy) shadowing(index int, checksLeft *int) *Rule {
	later := &p.selectors[index]
	for i := range index {
		earlier := &p.selectors[i]
		if earlier.when != nil && p.Rules[i].When != p.Rules[index].When {
			continue
		}
		if p.Rules[i].Effect == Allow && earlier.when == nil && (later.names(expr.VarKind) || later.names(expr.VarStage)) {
			continue // The later one is for the results and pauses that the earlier one leaves.
		}
		if *checksLeft -= len(earlier.tools)*len(later.tools) + len(earlier.agents)*len(later.agents); *checksLeft < 0 {
			return nil
		}
		if earlier.tools.cover(later.tools) && earlier.agents.cover(later.agents) {
			return &p.Rules[i]
		}
	}
	return nil
}

func (all globs) coverAll() bool {
	return all == nil || slices.ContainsFunc(all, func(g glob) bool { return g.prefix == "" && g.isPrefix() })
}

// cover reports that these globs match all that the others do. It may miss intricate cases.
func (all globs) cover(others globs) bool {
	if all.coverAll() {
		return true
	}
	for _, other := range others {
		if !slices.ContainsFunc(all, other.coveredBy) {
			return false
		}
	}
	return others != nil
}

func (g glob) coveredBy(wider glob) bool {
	return g == wider || (g.rest == "" || wider.isPrefix()) && wider.match(g.prefix)
}

func (g glob) isPrefix() bool { return g.rest != "" && strings.Trim(g.rest, "*") == "" }
