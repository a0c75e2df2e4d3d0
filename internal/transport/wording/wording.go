// Package wording has the words in which approvals are put to people, so that the inbox, Slack and the
// terminal call the same thing by the same name, and only draw it differently. It returns plain text,
// which may hold an agent's: whoever draws it must escape it, and show its hidden characters.
package wording

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/platform/ids"
)

// Names lists people, rules and grants as a sentence would.
func Names(deciders ...string) string { return NamesWithGivers(deciders, nil) }

func withRulesNamed(deciders []string) []string {
	names := slices.Clone(deciders)
	for i, name := range names {
		if rule, isRule := strings.CutPrefix(name, ids.RulePrefix); isRule {
			names[i] = "the rule " + rule
		}
	}
	return names
}

// Count puts a number before its noun.
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

// Sentence gives an error's detail a capital and a full stop.
func Sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if text == "" {
		return ""
	}
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}

// Capital is Sentence without the full stop.
func Capital(word string) string { return strings.TrimSuffix(Sentence(word), ".") }

// Span is a length of time, in its largest unit.
func Span(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%d s", max(d/time.Second, 0))
	case d < time.Hour:
		return fmt.Sprintf("%d min", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%d h", d/time.Hour)
	}
	return fmt.Sprintf("%d days", (d+time.Hour)/(24*time.Hour)) // So that a week does not begin as six days.
}
