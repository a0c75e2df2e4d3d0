// Package expr compiles and runs the `when` expressions of policy rules, which are written in CEL.
//
// An agent chooses the arguments that an expression reads, so this is stricter than plain CEL in
// three ways. Numbers compare exactly, whatever their size. A comparison of unlike types fails, where
// CEL would say false. And all work is paid for from a Meter before it is done, so no input makes an
// expression slow. An expression that gives an answer gives the one that CEL would, exact numbers apart.
//
// It adds the inspectors shell, path, url and sql, which package inspect and those below it answer for.
package expr

import (
	"errors"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/approvald/approvald/internal/policy/inspect"
)

// Expression is a rule's compiled `when`. It is safe for concurrent use.
type Expression struct {
	program cel.Program
	// cost covers each node once. Loops and long values pay for the rest as they run.
	cost  int64
	reads map[string]bool
	// arguments are the keys of args that it names.
	arguments      map[string]bool
	prefixTests    []PrefixTest
	impossibleHost string
}

// Reads reports whether the expression names a variable.
func (e *Expression) Reads(variable string) bool { return e.reads[variable] }

// Evaluate returns the answer, or else the cause of there being none.
func (e *Expression) Evaluate(s *Scope) (holds bool, cause string) {
	result, cause := e.run(s)
	answer, boolean := result.(types.Bool)
	if cause == "" && !boolean {
		return false, CauseNotBoolean
	}
	return bool(answer), cause
}

func (e *Expression) run(s *Scope) (result ref.Val, cause string) {
	s.unclear = ""
	s.meter.beginExpression()
	if !s.meter.spend(e.cost) {
		return nil, CauseCostLimit
	}
	result, _, err := e.program.Eval(&s.frame)
	switch {
	case s.meter.exceeded(): // A loop that was cut short still gives a result.
		return nil, CauseCostLimit
	case errors.As(err, new(inspect.Unclear)): // Of several, CEL may have kept any.
		return nil, s.Unclear()
	case err != nil:
		return nil, causeOf(err)
	}
	return result, ""
}
