package suggest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/policy"
)

// rule is an allow rule, as it is written. Encoders write it, so an agent's text cannot become syntax.
type rule struct {
	Name   string        `json:"name"             yaml:"name"`
	Tools  []string      `json:"tools"            yaml:"tools,flow"`
	Agents []string      `json:"agents"           yaml:"agents,flow"`
	When   string        `json:"when,omitempty"   yaml:"when,omitempty"`
	Effect policy.Effect `json:"effect"           yaml:"effect"`
	Budget *budget       `json:"budget,omitempty" yaml:"budget,omitempty,flow"`
}

func newRule(tool string, agents []string, when string) rule {
	// A glob has no escapes, so a name with a wildcard in it is matched exactly in the expression.
	var exactTool, exactAgents string
	if isGlob(tool) {
		exactTool = isAmong("tool", []string{quote(tool)})
	}
	if slices.ContainsFunc(agents, isGlob) {
		exactAgents = isAmong("agent", quoteAll(agents))
	}
	return rule{Name: "suggested", Tools: []string{tool}, Agents: agents, When: and(exactTool, exactAgents, when), Effect: policy.Allow}
}

func isGlob(name string) bool { return strings.ContainsAny(name, "*?") }

// confine narrows a proposal's condition to the calls that a review rule's condition holds for.
func confine(own, review string) string {
	if review == "" {
		return own
	}
	if strings.Contains(review, "//") {
		review += "\n" // A comment would swallow the bracket.
	}
	// An allow rule that reads either of these is no longer kept to calls.
	onlyCalls := ""
	if strings.Contains(review, "kind") || strings.Contains(review, "stage") {
		onlyCalls = `stage == "before" && !(kind in ["node", "question"])`
	}
	return and(onlyCalls, "("+review+")", own)
}

// yaml writes the rule as an entry of a list in block style.
func (r rule) yaml() string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode([]rule{r}) // Text and numbers cannot fail.
	_ = encoder.Close()
	return text.String()
}

// json is also YAML in flow style.
func (r rule) json() string {
	value, _ := rawjson.Marshal(r) // Text and numbers cannot fail.
	return string(value)
}

// compile returns a policy that has only this rule.
func (r rule) compile() (*policy.Policy, error) {
	return policy.Parse([]byte(`{"rules":[` + r.json() + `]}`))
}

// names holds the rules' names that are taken, folded.
type names map[string]bool

func newNames(rules *policy.Policy) names {
	taken := names{}
	for _, existing := range rules.Rules {
		taken[ids.Fold(existing.Name)] = true
	}
	return taken
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

const maxStemBytes = 60

func (taken names) take(tool string) string {
	stem := notInName.ReplaceAllString("allow-"+strings.ToLower(tool), "-")
	stem = strings.TrimRight(stem[:min(len(stem), maxStemBytes)], "-")
	name := stem
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	taken[name] = true
	return name
}
