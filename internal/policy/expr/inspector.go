package expr

import (
	"slices"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types/ref"
)

// The inspectors are the functions that read an argument in its own language.
const (
	inspectShell = "shell"
	inspectPath  = "path"
	inspectURL   = "url"
	inspectSQL   = "sql"
)

// A question is something that can be asked of an inspector, such as only in shell(text).only(commands).
//
// An inspector has no value by itself. Before an expression is checked, each is joined with its question
// into one call that takes the arguments of both. So there is nothing opaque for an expression to compare,
// keep in a list or pass through dyn().
type question struct {
	inspector, name string
	// usage shows an author how it is written.
	usage string
	// signatures lists the ways to call the joined function. The inspector's own arguments come first.
	signatures [][]*cel.Type
	// own lists how many arguments the question itself may take, and is nil for a field.
	own     []int
	result  *cel.Type
	prepare preparer
}

// A preparer makes the function that answers a question. It gets the arguments that are literals, and
// nil for the others. Its error is for the policy's author.
type preparer func(literals []ref.Val) (answerer, error)

// An answerer pays for its own work. None of its arguments is a failure.
type answerer func(s *Scope, args []ref.Val) (ref.Val, error)

// function is the joined call's name, which no expression can spell.
func (q question) function() string { return q.inspector + "()." + q.name }

func allQuestions() []question {
	return slices.Concat(shellQuestions(), pathQuestions(), urlQuestions(), sqlQuestions())
}

func (q question) declaration() cel.EnvOption {
	var overloads []cel.FunctionOpt
	for _, signature := range q.signatures {
		id := q.function()
		for _, parameter := range signature {
			id += " " + parameter.String()
		}
		overloads = append(overloads, cel.Overload(id, signature, q.result))
	}
	return cel.Function(q.function(), overloads...)
}

// always is the preparer of a question that has nothing to do ahead of time.
func always(answer answerer) preparer {
	return func([]ref.Val) (answerer, error) { return answer, nil }
}
