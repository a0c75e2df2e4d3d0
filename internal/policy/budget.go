package policy

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/approvald/approvald/internal/approval/budget"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/policy/expr"
)

const maxBudgetCalls = 1_000_000_000

// causeNegative stands beside expr's causes. A negative amount would refill its budget, and a tool may take it for anything.
const causeNegative = "the amount is negative"

// Budget bounds what an allow rule allows. Past it, a person reviews.
type Budget struct {
	budget.Limits
	// Sum is the expression for a call's amount, and is set with Max.
	Sum string
	// Per holds the expressions whose values each get a budget of their own. Without any, each agent does.
	Per []string

	sum *expr.Expression
	per []*expr.Expression
	// masked means that some rule masks an argument that Sum may read.
	masked bool
}

func (r *reader) budget(f field) *Budget {
	fields := r.members(f, "within", "calls", "sum", "max", "per")
	if fields == nil {
		return nil
	}
	b := new(Budget)
	if within, given := fields["within"]; given {
		b.Within = r.duration(within)
	} else {
		r.fault(f.line, f.pointer+"/within", "the budget needs within, such as 1h")
	}
	calls, limitsCalls := fields["calls"]
	if limitsCalls {
		b.Calls = int64(r.count(calls, maxBudgetCalls))
	}
	sum, hasSum := fields["sum"]
	most, hasMax := fields["max"]
	switch {
	case hasSum && hasMax:
		b.Sum, b.sum = r.expression(sum, r.compiler.CompileAmount)
		b.Max = r.amount(most)
	case hasSum:
		r.refuse(sum, "needs max, the most that the amounts may add up to")
	case hasMax:
		r.refuse(most, "needs sum, the amount of one call, such as args.amount_cents")
	case !limitsCalls:
		r.refuse(f, "needs a limit: calls, or sum and max")
	}
	if per, given := fields["per"]; given {
		compiled := map[string]*expr.Expression{}
		b.Per = r.list(per, func(entry field) (string, bool) {
			source, expression := r.expression(entry, r.compiler.CompileIdentity)
			compiled[source] = expression
			return source, expression != nil
		})
		for _, source := range b.Per {
			b.per = append(b.per, compiled[source])
		}
	}
	return b
}

var decimalNumber = regexp.MustCompile(`^(0|[1-9]\d{0,29})(\.\d{1,18})?([eE][-+]?\d{1,2})?$`)

func (r *reader) amount(f field) *big.Rat {
	const wanted = "a number above 0, such as 5000 or 49.99"
	if !r.is(f, yaml.ScalarNode, wanted) {
		return nil
	}
	if text := strings.ReplaceAll(f.node.Value, "_", ""); decimalNumber.MatchString(text) {
		// It must still be accepted once it is written out with no exponent, as JSON does.
		if amount, ok := new(big.Rat).SetString(text); ok && amount.Sign() > 0 && decimalNumber.MatchString(budget.Decimal(amount)) {
			return amount
		}
	}
	r.refuse(f, "must be %s, not %s", wanted, describe(f.node))
	return nil
}

// markMaskedBudgets looks at every rule's masks, since one budget can add up the calls of many tools and agents.
func markMaskedBudgets(rules []Rule) {
	var masked []string
	for _, rule := range rules {
		for _, pointer := range rule.Redact {
			argument, _, _ := strings.Cut(pointer[1:], "/")
			masked = append(masked, argument)
		}
	}
	masked = distinct(masked)
	for _, rule := range rules {
		if b := rule.Budget; b != nil && b.sum != nil {
			b.masked = slices.Contains(masked, "*") || slices.ContainsFunc(masked, b.sum.MayReadArgument)
		}
	}
}

// charge works out what a call takes, or else the cause of that being unknown. A budget is known by its
// rule's name, and not by its limits, so that changing them forgets nothing.
func (b *Budget) charge(rule string, call Call, scope *expr.Scope) (_ *budget.Charge, cause string) {
	charge := &budget.Charge{Limits: b.Limits, Usage: budget.Usage{Calls: 1}, Masked: b.masked}
	if b.sum != nil {
		if charge.Usage.Amount, cause = b.sum.Amount(scope); cause != "" {
			return nil, cause
		}
		if charge.Usage.Amount.Sign() < 0 {
			return nil, causeNegative
		}
	}
	key := []string{ids.Fold(rule)}
	if b.per == nil {
		key = append(key, ids.Fold(call.Agent))
	}
	for _, per := range b.per {
		identity, cause := per.Identity(scope)
		if cause != "" {
			return nil, cause
		}
		key = append(key, identity)
	}
	var joined strings.Builder
	for _, part := range key {
		fmt.Fprintf(&joined, "%d:%s", len(part), part)
	}
	charge.Key = budget.Key(joined.String())
	return charge, ""
}
