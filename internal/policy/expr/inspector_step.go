package expr

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"

	"github.com/approvald/approvald/internal/policy/inspect"
)

const (
	errWrongType    causeError = CauseWrongType
	errCostLimit    causeError = CauseCostLimit
	errInvalidValue causeError = CauseInvalidValue
)

// questionStep asks an inspector a question.
type questionStep struct {
	step
	args   []step
	answer answerer
}

func (p *planner) questionStep(asked question, planned step, args []step) (step, error) {
	var literals []ref.Val
	for _, arg := range p.nodes[planned.ID()].AsCall().Args() {
		literals = append(literals, literalOf(arg))
	}
	answer, err := asked.prepare(literals)
	if err != nil {
		return nil, fmt.Errorf("in %s, %w", asked.name, err)
	}
	return &questionStep{planned, args, answer}, nil
}

// literalOf returns a literal or a list of them, and nil for anything that is computed.
func literalOf(node ast.Expr) ref.Val {
	if node.Kind() != ast.ListKind {
		return node.AsLiteral()
	}
	var items []ref.Val
	for _, element := range node.AsList().Elements() {
		if element.Kind() != ast.LiteralKind {
			return nil
		}
		items = append(items, element.AsLiteral())
	}
	return types.NewRefValList(types.DefaultTypeAdapter, items)
}

func (s *questionStep) Eval(vars interpreter.Activation) ref.Val {
	return interpreter.EvalActivation(vars, s.Exec)
}

func (s *questionStep) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	scope := scopeOf(frame)
	args := make([]ref.Val, len(s.args))
	for i, arg := range s.args {
		args[i] = arg.Exec(frame)
		if failure := scope.meter.inspect(args[i]); failure != nil {
			return failure
		}
	}
	result, err := s.answer(scope, args)
	if err == nil {
		return result
	}
	if unclear, ok := errors.AsType[inspect.Unclear](err); ok {
		scope.unclear = cmp.Or(scope.unclear, unclear)
	}
	return types.WrapErr(err)
}

// pay is spend for the inspectors, which count in unsigned numbers and fail with errors.
func (m *Meter) pay(units uint64) error {
	if units > math.MaxInt64 || !m.spend(int64(units)) {
		return errCostLimit
	}
	return nil
}

// readings remembers what the inspectors made of one call's texts, so that each is read and paid for once,
// however many rules look at it.
type readings map[readingKey]reading

type readingKey struct{ language, text string }

type reading struct {
	value any
	err   error
}

func readOnce[T any](s *Scope, language, text string, cost uint64, read func(string) (T, error)) (value T, err error) {
	key := readingKey{language, text}
	if known, found := s.readings[key]; found {
		return known.value.(T), known.err
	}
	if err := s.meter.pay(cost); err != nil {
		return value, err
	}
	value, err = read(text)
	if s.readings == nil {
		s.readings = readings{}
	}
	s.readings[key] = reading{value, err}
	return value, err
}

// textsOf takes each of the values as text.
func textsOf(values []ref.Val) ([]string, error) {
	texts := make([]string, len(values))
	for i, value := range values {
		text, ok := value.(types.String)
		if !ok {
			return nil, errWrongType
		}
		texts[i] = string(text)
	}
	return texts, nil
}

// textsIn takes a value as a list of texts.
func textsIn(value ref.Val) ([]string, error) {
	list, ok := value.(traits.Lister)
	if !ok {
		return nil, errWrongType
	}
	var items []ref.Val
	for each := list.Iterator(); each.HasNext() == types.True; {
		items = append(items, each.Next())
	}
	return textsOf(items)
}

// listArgument prepares an argument that is a list of texts. A literal is compiled now, so that a mistake
// in it refuses the document. Any other is compiled for each call.
func listArgument[T any](literal ref.Val, compile func([]string) (T, error)) (func(*Meter, ref.Val) (T, error), error) {
	if literal != nil {
		texts, err := textsIn(literal)
		if err != nil {
			return nil, errors.New("each entry of the list must be text, in quotes")
		}
		compiled, err := compile(texts)
		return func(*Meter, ref.Val) (T, error) { return compiled, nil }, err
	}
	return func(m *Meter, value ref.Val) (compiled T, _ error) {
		texts, err := textsIn(value)
		if err != nil {
			return compiled, err
		}
		if err := m.pay(linearCost(texts...)); err != nil {
			return compiled, err
		}
		if compiled, err = compile(texts); err != nil {
			return compiled, errInvalidValue // The error may quote the call.
		}
		return compiled, nil
	}, nil
}

// linearCost is the cost of work that goes through the texts a few times.
func linearCost(texts ...string) (cost uint64) {
	for _, text := range texts {
		cost += 20 + uint64(len(text))/2
	}
	return cost
}
