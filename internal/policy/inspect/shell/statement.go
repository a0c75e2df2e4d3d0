package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

func (r *reader) file(file *syntax.File, in scope, at dirs) {
	r.list(file.Stmts, in, at)
	r.checkDialect(file, in)
}

func (r *reader) list(statements []*syntax.Stmt, in scope, at dirs) outcome {
	result := stays(at)
	for _, statement := range statements {
		result = r.statement(statement, in, result.either())
	}
	return result
}

func (r *reader) statement(statement *syntax.Stmt, in scope, at dirs) outcome {
	if !r.enter() {
		return outcome{}
	}
	defer r.leave()

	step := &Step{}
	inner := r.redirects(step, statement.Redirs, in, at)
	var result outcome
	switch command := statement.Cmd.(type) {
	case nil:
		result = r.run(step, inner, at)
	case *syntax.CallExpr:
		r.assigns(step, command.Assigns, in, at)
		step.Words = r.words(command.Args, in, at)
		result = r.run(step, inner, at)
	case *syntax.DeclClause:
		r.declaration(step, command, in, at)
		result = r.run(step, inner, at)
	default:
		if len(step.Redirects) > 0 {
			step.Transparent = true
			r.add(step, inner, at)
		}
		result = r.compound(command, inner.shared(), at)
	}
	if len(step.Redirects) > 0 {
		// A redirection that fails keeps the command from running at all.
		result.failed = result.failed.or(at)
	}

	switch {
	case statement.Background:
		r.effect(Background)
		return stays(at)
	case statement.Negated:
		return outcome{succeeded: result.failed, failed: result.succeeded}
	}
	return result
}

func (r *reader) compound(command syntax.Command, in scope, at dirs) outcome {
	switch command := command.(type) {
	case *syntax.BinaryCmd:
		return r.chain(command, in, at)
	case *syntax.Block:
		return r.list(command.Stmts, in, at)
	case *syntax.Subshell:
		r.list(command.Stmts, in, at)
	case *syntax.IfClause:
		return r.conditional(command, in, at)
	case *syntax.CaseClause:
		return r.cases(command, in, at)
	case *syntax.WhileClause:
		return r.loop(slices.Concat(command.Cond, command.Do), in, at)
	case *syntax.ForClause:
		r.loopHeader(command, in, at)
		return r.loop(command.Do, in, at)
	case *syntax.TimeClause:
		return r.timed(command, in, at)
	case *syntax.FuncDecl:
		// Any later command might be this function, which could be called from anywhere and fed anything.
		r.effect(Function)
		in.stdin = FromPipe
		r.statement(command.Body, in, nil)
		return outcome{}
	case *syntax.CoprocClause:
		r.effect(Background | Assignment)
		r.doubt(errDialect)
		in.stdin = FromPipe
		r.statement(command.Stmt, in, at)
	case *syntax.TestClause:
		r.effect(Evaluation)
		r.test(command.X, in, at)
		r.readAsDash(": ", command.Left, command.Right, in, at)
	case *syntax.ArithmCmd:
		r.effect(Evaluation)
		r.arithmetic(command.X, in, at)
		r.readAsDash("", command.Left, command.Right, in, at)
	case *syntax.LetClause:
		r.effect(Evaluation)
		for _, expression := range command.Exprs {
			r.arithmetic(expression, in, at)
		}
	default:
		r.doubt(errDialect)
	}
	return stays(at)
}
