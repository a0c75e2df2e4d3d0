package client

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// policyDocument is a policy as the service writes it, so comments, layout and defaults make no difference.
type policyDocument struct {
	Rules   []settings
	Repeats settings
}

type settings map[string]json.RawMessage

func (s settings) name() string { return string(rawjson.Value(s["name"]).Text()) }

// policyChanges lists the rules that were removed, added, changed or moved, with their settings.
func policyChanges(old, updated policyDocument) (lines []string) {
	oldRules, newRules := rulesByName(old), rulesByName(updated)
	var oldOrder []string
	for _, rule := range old.Rules {
		if newRules[rule.name()] != nil {
			oldOrder = append(oldOrder, rule.name())
			continue
		}
		lines = append(append(lines, "Removed rule "+rule.name()), settingChanges(rule, nil)...)
	}
	var keptOrder []string
	for position, rule := range updated.Rules {
		before, kept := oldRules[rule.name()]
		changes := settingChanges(before, rule)
		if kept {
			keptOrder = append(keptOrder, rule.name())
		}
		switch {
		case !kept:
			lines = append(lines, fmt.Sprintf("Added rule %s, as number %d", rule.name(), position+1))
		case len(changes) > 0:
			lines = append(lines, "Changed rule "+rule.name())
		}
		lines = append(lines, changes...)
	}
	if changes := settingChanges(old.Repeats, updated.Repeats); len(changes) > 0 {
		lines = append(append(lines, "Changed repeats"), changes...)
	}
	return append(lines, orderChanges(oldOrder, keptOrder)...)
}

func rulesByName(document policyDocument) map[string]settings {
	rules := map[string]settings{}
	for _, rule := range document.Rules {
		rules[rule.name()] = rule
	}
	return rules
}

func settingChanges(old, updated settings) (lines []string) {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(updated))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		if key == "name" || bytes.Equal(old[key], updated[key]) {
			continue
		}
		if old[key] != nil {
			lines = append(lines, fmt.Sprintf("  - %s: %s", key, display.JSONLine(old[key])))
		}
		if updated[key] != nil {
			lines = append(lines, fmt.Sprintf("  + %s: %s", key, display.JSONLine(updated[key])))
		}
	}
	return lines
}

// orderChanges takes the same names in two orders, which matter since the first match wins.
func orderChanges(old, updated []string) []string {
	for len(old) > 0 && old[0] == updated[0] {
		old, updated = old[1:], updated[1:]
	}
	for last := len(old) - 1; last >= 0 && old[last] == updated[last]; last-- {
		old, updated = old[:last], updated[:last]
	}
	if len(old) == 0 {
		return nil
	}
	return []string{"Changed the order", "  - " + join(old), "  + " + join(updated)}
}
