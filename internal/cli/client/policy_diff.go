package client

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// policyDocument is a policy as the service writes it, so comments, layout and defaults make no difference.
type policyDocument struct {
	Rules    []policyKeys
	Repeats  policyKeys
	Examples []json.RawMessage
}

func (d policyDocument) exampleLines() (lines []string) {
	for _, example := range d.Examples {
		lines = append(lines, display.JSONLine(example).String())
	}
	return lines
}

// policyKeys is one rule, or the policy's limit on repeats.
type policyKeys map[string]json.RawMessage

func (k policyKeys) name() string { return string(rawjson.Value(k["name"]).Text()) }

func (k policyKeys) lines() (lines []string) {
	for _, key := range slices.Sorted(maps.Keys(k)) {
		if key != "name" {
			lines = append(lines, fmt.Sprintf("%s: %s", key, display.JSONLine(k[key])))
		}
	}
	return lines
}

// policyChanges lists the rules that were removed, added, changed or moved. It pairs rules by name
// before it compares them: a diff of the whole text would bury a change in a rule that also moved.
func policyChanges(old, updated policyDocument) (lines []string) {
	oldRules, newRules := rulesByName(old), rulesByName(updated)
	var oldOrder, newOrder []string
	for _, rule := range old.Rules {
		if newRules[rule.name()] != nil {
			oldOrder = append(oldOrder, rule.name())
			continue
		}
		lines = append(lines, "Removed rule "+rule.name())
		lines = append(lines, keyChanges(rule, nil)...)
	}
	for position, rule := range updated.Rules {
		before, kept := oldRules[rule.name()]
		changes := keyChanges(before, rule)
		if kept {
			newOrder = append(newOrder, rule.name())
		}
		switch {
		case !kept:
			lines = append(lines, fmt.Sprintf("Added rule %s, as number %d", rule.name(), position+1))
		case len(changes) > 0:
			lines = append(lines, "Changed rule "+rule.name())
		}
		lines = append(lines, changes...)
	}
	if changes := keyChanges(old.Repeats, updated.Repeats); len(changes) > 0 {
		lines = slices.Concat(lines, []string{"Changed repeats"}, changes)
	}
	if changes := lineChanges(old.exampleLines(), updated.exampleLines()); len(changes) > 0 {
		lines = slices.Concat(lines, []string{"Changed examples"}, changes)
	}
	return append(lines, orderChanges(oldOrder, newOrder)...)
}

func rulesByName(document policyDocument) map[string]policyKeys {
	rules := map[string]policyKeys{}
	for _, rule := range document.Rules {
		rules[rule.name()] = rule
	}
	return rules
}

func keyChanges(old, updated policyKeys) []string { return lineChanges(old.lines(), updated.lines()) }

func lineChanges(before, after []string) (lines []string) {
	for _, change := range lcs.DiffLines(before, after) {
		for _, line := range before[change.Start:change.End] {
			lines = append(lines, "  - "+line)
		}
		for _, line := range after[change.ReplStart:change.ReplEnd] {
			lines = append(lines, "  + "+line)
		}
	}
	return lines
}

// orderChanges shows the stretch in which two orders differ. Order matters, since the first match wins.
func orderChanges(old, updated []string) []string {
	moves := lcs.DiffLines(old, updated)
	if len(moves) == 0 {
		return nil
	}
	first, last := moves[0], moves[len(moves)-1]
	return []string{"Changed the order", "  - " + join(old[first.Start:last.End]), "  + " + join(updated[first.ReplStart:last.ReplEnd])}
}
