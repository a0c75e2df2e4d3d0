package policy

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/policy/expr"
)

// ruleKeys are in the order in which they are read, so effect comes before those that depend on it.
func ruleKeys() []string {
	return append([]string{"name", "tools", "agents", "when", "effect", "reason", "budget", "redact"}, reviewKeys()...)
}

func reviewKeys() []string {
	return []string{
		"reviewers", "quorum", "allowed_decisions", "expires_in", "self_review", "on_timeout", "notify", "remind", "escalate", "decide_in_slack",
		"grants",
	}
}

func (r *reader) rule(entry field) (Rule, selector) {
	rule := Rule{Line: entry.line, Quorum: 1}
	fields := r.members(entry, ruleKeys()...)
	if fields == nil {
		return rule, selector{}
	}
	if _, given := fields["name"]; !given {
		r.fault(entry.line, entry.pointer+"/name", "the rule needs a name")
	}
	if _, given := fields["effect"]; !given {
		r.fault(entry.line, entry.pointer+"/effect", "the rule needs an effect: allow, deny or review")
	}
	var when *expr.Expression
	for _, key := range ruleKeys() {
		switch f, given := fields[key]; {
		case !given || !r.suitsEffect(f, rule.Effect):
		case key == "when":
			rule.When, when = r.expression(f, r.compiler.Compile)
		default:
			r.ruleField(&rule, f)
		}
	}
	if rule.AllowOnTimeout {
		if _, given := fields["expires_in"]; !given {
			r.refuse(fields["on_timeout"], "is allow, so the rule needs its own expires_in")
		}
		if rule.AllowedDecisions != nil && !slices.Contains(rule.AllowedDecisions, "approve") {
			r.refuse(fields["on_timeout"], "is allow, so allowed_decisions must include approve")
		}
	}
	if rule.Grants > 0 {
		r.checkGrants(&rule, fields["grants"])
		rule.hash = hashOf(rule)
	}
	return rule, selector{tools: compileGlobs(rule.Tools), agents: compileGlobs(foldAll(rule.Agents)), when: when}
}

func (r *reader) suitsEffect(f field, effect Effect) bool {
	only := effect
	switch {
	case f.name == "reason":
		only = Deny
	case f.name == "budget":
		only = Allow
	case slices.Contains(reviewKeys(), f.name):
		only = Review
	}
	if effect != "" && effect != only {
		r.refuse(f, "is only for a rule whose effect is %s, and this one's is %s", only, effect)
		return false
	}
	return true
}

func (r *reader) ruleField(rule *Rule, f field) {
	switch f.name {
	case "name":
		rule.Name, _ = r.name(f, maxNameBytes)
	case "tools":
		rule.Tools = r.list(f, r.glob)
	case "agents":
		rule.Agents = r.list(f, r.glob)
	case "effect":
		rule.Effect = r.effect(f)
	case "reason":
		reason, _ := r.text(f, maxReasonBytes)
		rule.Reason = strings.TrimSpace(reason)
	case "budget":
		rule.Budget = r.budget(f)
	case "redact":
		rule.Redact = r.list(f, r.pointer)
	case "reviewers":
		rule.Reviewers = r.list(f, r.group)
	case "quorum":
		rule.Quorum = r.count(f, MaxQuorum)
	case "allowed_decisions":
		rule.AllowedDecisions = r.list(f, r.decision)
	case "expires_in":
		rule.ExpiresIn = r.duration(f)
	case "self_review":
		rule.SelfReview = r.boolean(f)
	case "on_timeout":
		action, _ := r.choice(f, "expire", "allow")
		rule.AllowOnTimeout = action == "allow"
	case "notify":
		rule.Notify = r.channels(f)
	case "remind":
		r.addSteps(rule, f, r.reminder)
	case "escalate":
		r.addSteps(rule, f, r.escalation)
	case "decide_in_slack":
		rule.DecideInSlack = r.boolean(f)
	case "grants":
		rule.Grants = r.grantLifetime(f)
	}
}

func (r *reader) effect(f field) Effect {
	effect, _ := r.choice(f, string(Allow), string(Deny), string(Review))
	return Effect(effect)
}

func (r *reader) expression(f field, compile func(string) (*expr.Expression, error)) (source string, _ *expr.Expression) {
	source, ok := r.text(f, maxWhenBytes)
	if !ok {
		return "", nil
	}
	source = strings.TrimSpace(source)
	compiled, err := compile(source)
	switch {
	case err == nil:
	case f.node.Style == 0 && f.node.LineComment != "":
		r.refuse(f, "is not a valid expression: %s; if the # is part of it, %s", err, quoteHint)
	default:
		r.refuse(f, "is not a valid expression: %s", err)
	}
	return source, compiled
}

func foldAll(names []string) (folded []string) {
	for _, name := range names {
		folded = append(folded, ids.Fold(name))
	}
	return folded
}

func (r *reader) name(f field, maxBytes int) (string, bool) {
	name, ok := r.text(f, maxBytes)
	if err := ids.CheckName(name); ok && err != nil {
		r.refuse(f, "%s", err)
		return "", false
	}
	return name, ok
}

func (r *reader) glob(f field) (string, bool) { return r.name(f, ids.MaxNameBytes) }

func (r *reader) group(f field) (string, bool) {
	name, ok := r.name(f, ids.MaxNameBytes)
	return ids.Fold(name), ok
}

func (r *reader) decision(f field) (string, bool) {
	return r.choice(f, "approve", "edit", "reject", "respond")
}

func (r *reader) pointer(f field) (string, bool) {
	pointer, ok := r.text(f, ids.MaxNameBytes)
	switch {
	case !ok:
	case pointer[0] != '/':
		path := strings.TrimPrefix(strings.TrimPrefix(strings.TrimLeft(pointer, "$#./"), "args."), "args/")
		path = strings.NewReplacer(".", "/", "[", "/", "]", "").Replace(path)
		r.refuse(f, "must be a JSON pointer, which begins with a slash and is relative to args; did you mean %s?", problem.Quote("/"+path))
	case strings.Count(pointer, "~") != strings.Count(pointer, "~0")+strings.Count(pointer, "~1"):
		r.refuse(f, "has a stray ~; in a JSON pointer, write ~0 for a tilde and ~1 for a slash")
	default:
		return pointer, true
	}
	return "", false
}
