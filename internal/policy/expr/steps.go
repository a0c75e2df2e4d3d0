package expr

import (
	"cel.dev/cel-go/common/functions"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"
)

// step is one node of an expression that is ready to run.
type step = interpreter.InterpretableV2

// binaryStep runs an operation in place of CEL's.
type binaryStep struct {
	step
	left, right step
	operation   operation
}

func (s *binaryStep) Eval(vars interpreter.Activation) ref.Val {
	return interpreter.EvalActivation(vars, s.Exec)
}

func (s *binaryStep) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	left := s.left.Exec(frame)
	if failed(left) {
		return left
	}
	right := s.right.Exec(frame)
	if failed(right) {
		return right
	}
	return s.operation(scopeOf(frame).meter, left, right)
}

// callStep runs one of CEL's functions, once it is paid for.
type callStep struct {
	step
	function string
	args     []step
	binding  *functions.Overload
}

func (s *callStep) Eval(vars interpreter.Activation) ref.Val {
	return interpreter.EvalActivation(vars, s.Exec)
}

func (s *callStep) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	args := make([]ref.Val, len(s.args))
	for i, arg := range s.args {
		if args[i] = arg.Exec(frame); failed(args[i]) {
			return args[i]
		}
	}
	if trait := s.binding.OperandTrait; trait != 0 && !args[0].Type().HasTrait(trait) {
		return fail(CauseWrongType)
	}
	if failure := scopeOf(frame).meter.payForCall(s.function, args); failure != nil {
		return failure
	}
	switch {
	case len(args) == 1 && s.binding.Unary != nil:
		return finite(s.binding.Unary(args[0]))
	case len(args) == 2 && s.binding.Binary != nil:
		return finite(s.binding.Binary(args[0], args[1]))
	}
	return finite(s.binding.Function(args...))
}

// loopGuard is a loop's condition. It pays for each iteration, and ends the loop when it cannot.
type loopGuard struct {
	step
	iterationCost int64
}

func (s *loopGuard) Eval(vars interpreter.Activation) ref.Val {
	return interpreter.EvalActivation(vars, s.Exec)
}

func (s *loopGuard) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	if !scopeOf(frame).meter.spend(s.iterationCost) {
		return types.False
	}
	return s.step.Exec(frame)
}

// pathStep reads args.a.b several times faster than CEL's attributes, which it falls back on for
// anything but a member that is there.
type pathStep struct {
	step
	keys []string
}

func (s *pathStep) Eval(vars interpreter.Activation) ref.Val {
	return interpreter.EvalActivation(vars, s.Exec)
}

func (s *pathStep) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	// Inside a loop, args may be the loop's own variable.
	outermost, ok := frame.Scope().(*Scope)
	if !ok {
		return s.step.Exec(frame)
	}
	value := outermost.args()
	for _, key := range s.keys {
		members, ok := value.(*object)
		if ok {
			value, ok = members.member(key)
		}
		if !ok {
			return s.step.Exec(frame)
		}
	}
	return value
}
