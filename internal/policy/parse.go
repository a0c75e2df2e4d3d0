package policy

import (
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/yamldoc"
	"github.com/approvald/approvald/internal/policy/expr"
)

const noRulesHint = "write `rules: []` for a policy with no rules"

// Parse reads a YAML or JSON document. It refuses a bad one with an InvalidBody problem, each of
// whose faults begins with its line. For a document that is not stored yet, use ParseDraft.
func Parse(document []byte) (*Policy, error) {
	text, err := Decode(document)
	if err != nil {
		return nil, err
	}
	var r reader
	root, isJSON := readJSON(text)
	if !isJSON {
		if root, err = readYAML(text); err != nil {
			return nil, err
		}
		r.source = newSource(text)
	}
	if root == nil || yamldoc.IsNull(root) {
		return nil, documentFault(1, "the document is empty; %s", noRulesHint)
	}
	if root.Kind != yaml.MappingNode {
		return nil, documentFault(root.Line, "the document must have the key `rules` at its top, but is %s", describe(root))
	}
	if r.compiler, err = expr.NewCompiler(); err != nil {
		return nil, err
	}
	policy := r.policy(newField(root, "the document", "", root.Line))
	if err := r.err(); err != nil {
		return nil, err
	}
	// Otherwise Parse would refuse what JSON writes.
	if len(policy.JSON()) > MaxDocumentBytes {
		return nil, documentFault(1, "the document is larger than the limit of 1 MiB when written out as JSON")
	}
	markMaskedBudgets(policy.Rules)
	policy.warnings = findWarnings(policy)
	return policy, nil
}

func (r *reader) policy(document field) *Policy {
	policy := &Policy{}
	fields := r.members(document, "rules", "repeats", "examples")
	switch rules, given := fields["rules"]; {
	case !given && r.faults.Any(): // It is most likely the unknown key.
	case !given:
		r.fault(document.line, "/rules", "rules is missing; %s", noRulesHint)
	case yamldoc.IsNull(rules.node):
		r.refuse(rules, "has no value; %s", noRulesHint)
	case !r.is(rules, yaml.SequenceNode, "a list, with a dash before each rule"):
	case len(rules.node.Content) > MaxRules:
		r.refuse(rules, "has %d entries, and the limit is %d", len(rules.node.Content), MaxRules)
	default:
		r.rules(rules, policy)
	}
	if repeats, given := fields["repeats"]; given {
		policy.Repeats = r.repeats(repeats)
	}
	if examples, given := fields["examples"]; given {
		policy.Examples = r.examples(examples)
	}
	return policy
}

func (r *reader) rules(list field, policy *Policy) {
	lineOfName := map[string]int{}
	for _, entry := range r.elements(list) {
		if r.faults.Full() {
			return
		}
		rule, selector := r.rule(entry)
		name := ids.Fold(rule.Name)
		if line, taken := lineOfName[name]; taken && name != "" {
			r.fault(rule.Line, entry.pointer+"/name", "the name %s is taken by the rule on line %d", problem.Quote(rule.Name), line)
		} else {
			lineOfName[name] = rule.Line
		}
		policy.Rules = append(policy.Rules, rule)
		policy.selectors = append(policy.selectors, selector)
	}
}

func (r *reader) repeats(f field) Repeats {
	repeats := Repeats{Within: time.Hour}
	fields := r.members(f, "max_rejections", "within")
	if most, given := fields["max_rejections"]; given {
		repeats.MaxRejections = r.count(most, maxRejections)
	} else if fields != nil {
		r.fault(f.line, f.pointer+"/max_rejections", "repeats needs max_rejections")
	}
	if within, given := fields["within"]; given {
		repeats.Within = r.duration(within)
	}
	return repeats
}
