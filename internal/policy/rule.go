package policy

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
)

// ruleKeys are in the order in which they are read, so effect comes before those that depend on it.
func ruleKeys() []string {
	return append([]string{"name", "tools", "agents", "when", "effect", "reason", "redact"}, reviewKeys()...)
}

func reviewKeys() []string {
	return []string{"reviewers", "quorum", "allowed_decisions", "expires_in", "self_review", "on_timeout", "notify", "remind", "escalate", "decide_in_slack"}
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
	for _, key := range ruleKeys() {
		if f, given := fields[key]; given && r.suitsEffect(f, rule.Effect) {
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
	return rule, r.selector(&rule, fields["when"])
}

func (r *reader) suitsEffect(f field, effect Effect) bool {
	only := effect
	if f.name == "reason" {
		only = Deny
	} else if slices.Contains(reviewKeys(), f.name) {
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
	case "when":
		when, _ := r.text(f, maxWhenBytes)
		rule.When = strings.TrimSpace(when)
	case "effect":
		effect, _ := r.choice(f, string(Allow), string(Deny), string(Review))
		rule.Effect = Effect(effect)
	case "reason":
		reason, _ := r.text(f, maxReasonBytes)
		rule.Reason = strings.TrimSpace(reason)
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
	}
}

func (r *reader) selector(rule *Rule, when field) selector {
	compiled := selector{tools: compileGlobs(rule.Tools), agents: compileGlobs(foldAll(rule.Agents))}
	if rule.When == "" {
		return compiled
	}
	var err error
	compiled.when, err = r.compiler.Compile(rule.When)
	switch {
	case err == nil:
	case when.node.Style == 0 && when.node.LineComment != "":
		r.refuse(when, "is not a valid expression: %s; if the # is part of it, %s", err, quoteHint)
	default:
		r.refuse(when, "is not a valid expression: %s", err)
	}
	return compiled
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
