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
		found := slices.Concat(effectWarnings(rule, &p.selectors[i]), prefixWarnings(rule, &p.selectors[i]), spellingWarnings(rule), scheduleWarnings(rule))
		if earlier := p.shadowing(i, &checksLeft); earlier != nil {
			warning := fmt.Sprintf("is never reached, since %s on line %d matches all its calls first", problem.Quote(earlier.Name), earlier.Line)
			if earlier.Budget != nil {
				warning += "; past a budget, only review rules count"
			} else if earlier.Effect == Allow && rule.Effect != Allow {
				warning = fmt.Sprintf("is never reached by a call, since %s on line %d allows them all first; "+
					"it still decides any results, breakpoints and questions that are left", problem.Quote(earlier.Name), earlier.Line)
			}
			found = append(found, warning)
		}
		for _, warning := range found {
			warnings = append(warnings, Remarkf(rule.Line, "rule %s %s", problem.Quote(rule.Name), warning).String())
		}
		if len(warnings) >= maxWarnings {
			return warnings[:maxWarnings]
		}
	}
	return warnings
}

func effectWarnings(rule *Rule, s *selector) (found []string) {
	for _, variable := range []string{expr.VarLabels, expr.VarRequestedFor, expr.VarThreadID} {
		if s.reads(variable) && (rule.Effect == Allow || rule.AllowOnTimeout || rule.SelfReview) {
			found = append(found, "relaxes review on the strength of "+variable+", which is the agent's own word")
		}
	}
	if s.when != nil && s.when.ImpossibleHost() != "" {
		found = append(found, fmt.Sprintf("compares a host with %s, which it can never equal; write the name alone, in lower-case ASCII, "+
			"with no scheme, port or wildcard", problem.Quote(s.when.ImpossibleHost())))
	}
	if rule.Effect == Allow && rule.Budget == nil && s.when == nil && s.tools.coverAll() && s.agents.coverAll() {
		found = append(found, "allows every call that reaches it, even to tools that are added later")
	}
	if rule.AllowOnTimeout && rule.Quorum > 1 {
		found = append(found, fmt.Sprintf("asks for %d people, yet allows the call if nobody answers", rule.Quorum))
	}
	if rule.AllowedDecisions != nil && !slices.Contains(rule.AllowedDecisions, "reject") {
		found = append(found, "leaves reject out of allowed_decisions")
	}
	return found
}

func spellingWarnings(rule *Rule) (found []string) {
	warn := func(entries []string, format string, odd func(string) bool) {
		if at := slices.IndexFunc(entries, odd); at >= 0 {
			found = append(found, fmt.Sprintf(format, problem.Quote(entries[at])))
		}
	}
	globs := slices.Concat(rule.Tools, rule.Agents)
	warn(slices.Concat(globs, rule.eventualReviewers(), rule.Redact, rule.Channels()), "takes %s as one entry; write several as [a, b]",
		func(entry string) bool { return strings.Contains(entry, ",") || strings.Contains(entry, " - ") })
	warn(globs, "takes %s as one name, though it looks like a list with no comma; write several as [a, b], or ? for a space in a name", looksLikeList)
	warn(globs, "has the glob %s, which looks like a regular expression; only * and ? are special, and * is any text", patternSigns.MatchString)
	warn(rule.Tools, "has space around the glob %s, which a tool's name must then have too",
		func(glob string) bool { return glob != strings.TrimSpace(glob) })
	warn(rule.Reviewers, "names the group %s, but groups are not globs",
		func(group string) bool { return strings.Contains(group, "*") })
	warn(rule.Redact, "redacts %s, but a pointer is relative to args already",
		func(pointer string) bool { return strings.HasPrefix(pointer, "/args/") })
	warn(rule.Redact, "redacts %s, which ends in a key that is empty",
		func(pointer string) bool { return strings.HasSuffix(pointer, "/") })
	warn(rule.Redact, "redacts %s, but * is special only as a whole segment", func(pointer string) bool {
		return slices.ContainsFunc(strings.Split(pointer, "/"), func(segment string) bool {
			return segment != "*" && strings.Contains(segment, "*")
		})
	})
	return found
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
	pastBudget := false
	for i := range index {
		earlier := &p.selectors[i]
		if !pastBudget && p.Rules[i].Budget != nil && p.Rules[index].Effect == Review {
			if *checksLeft -= len(earlier.tools) * len(later.tools); *checksLeft < 0 {
				return nil
			}
			pastBudget = earlier.tools.mayOverlap(later.tools)
		}
		if pastBudget && p.Rules[i].Effect != Review {
			continue // A call that is past a budget goes straight to the review rules.
		}
		if earlier.when != nil && p.Rules[i].When != p.Rules[index].When {
			continue
		}
		if p.Rules[i].Effect == Allow && earlier.when == nil && (later.reads(expr.VarKind) || later.reads(expr.VarStage)) {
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

// mayOverlap goes only by how the globs begin.
func (all globs) mayOverlap(others globs) bool {
	return all == nil || others == nil || slices.ContainsFunc(all, func(g glob) bool {
		return slices.ContainsFunc(others, func(other glob) bool {
			return g.match(other.prefix) || g.rest != "" && strings.HasPrefix(other.prefix, g.prefix) || other.rest != "" && strings.HasPrefix(g.prefix, other.prefix)
		})
	})
}

func (g glob) coveredBy(wider glob) bool {
	return g == wider || (g.rest == "" || wider.isPrefix()) && wider.match(g.prefix)
}

func (g glob) isPrefix() bool { return g.rest != "" && strings.Trim(g.rest, "*") == "" }
