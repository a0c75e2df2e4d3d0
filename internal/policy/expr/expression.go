// Package expr compiles and runs the `when` expressions of policy rules, which are written in CEL.
//
// An agent chooses the arguments that an expression reads, so this is stricter than plain CEL in
// three ways. Numbers compare exactly, whatever their size. A comparison of unlike types fails, where
// CEL would say false. And all work is paid for from a Budget before it is done, so no input makes an
// expression slow. An expression that gives an answer gives the one that CEL would, exact numbers apart.
package expr

import (
	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
)

// Expression is a rule's compiled `when`. It is safe for concurrent use.
type Expression struct {
	program cel.Program
	// cost covers each node once. Loops and long values pay for the rest as they run.
	cost  int64
	reads map[string]bool
}

// Reads reports whether the expression names a variable.
func (e *Expression) Reads(variable string) bool { return e.reads[variable] }

// Evaluate returns the answer, or else the cause of there being none.
func (e *Expression) Evaluate(s *Scope) (holds bool, cause string) {
	s.budget.beginExpression()
	if !s.budget.spend(e.cost) {
		return false, CauseCostLimit
	}
	result, _, err := e.program.Eval(&s.frame)
	switch answer, boolean := result.(types.Bool); {
	case s.budget.exceeded(): // A loop that was cut short still gives a result.
		return false, CauseCostLimit
	case err != nil:
		return false, causeOf(err)
	case !boolean:
		return false, CauseNotBoolean
	default:
		return bool(answer), ""
	}
}
