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
		result = r.compound(command, inner, at)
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
	case *syntax.ArithmCmd:
		r.arithmetic(command.X, in, at)
	case *syntax.LetClause:
		for _, expression := range command.Exprs {
			r.arithmetic(expression, in, at)
		}
	default:
		r.doubt(errDialect)
	}
	return stays(at)
}

// chain reads commands joined by &&, || or |. The tree leans left, and is read in a loop so that a long
// chain does not count as deep nesting.
func (r *reader) chain(last *syntax.BinaryCmd, in scope, at dirs) outcome {
	links := []*syntax.BinaryCmd{last}
	first := last.X
	for {
		link, ok := first.Cmd.(*syntax.BinaryCmd)
		if !ok || first.Negated || first.Background || len(first.Redirs) > 0 {
			break
		}
		links = append(links, link)
		first = link.X
	}
	result := r.statement(first, in, at)
	for _, link := range slices.Backward(links) {
		switch link.Op {
		case syntax.AndStmt:
			next := r.statement(link.Y, in, result.succeeded)
			result = outcome{succeeded: next.succeeded, failed: next.failed.or(result.failed)}
		case syntax.OrStmt:
			next := r.statement(link.Y, in, result.failed)
			result = outcome{succeeded: next.succeeded.or(result.succeeded), failed: next.failed}
		default:
			// zsh runs the end of a pipeline in the shell itself, and bash runs it in a subshell.
			piped := in
			piped.stdin = FromPipe
			result = stays(at.or(r.statement(link.Y, piped, at).either()))
		}
	}
	return result
}

func (r *reader) conditional(clause *syntax.IfClause, in scope, at dirs) outcome {
	after := dirs{}
	for ; clause != nil; clause = clause.Else {
		condition := r.list(clause.Cond, in, at)
		after = after.or(r.list(clause.Then, in, condition.succeeded).either())
		at = condition.failed
	}
	return stays(after.or(at))
}

func (r *reader) cases(clause *syntax.CaseClause, in scope, at dirs) outcome {
	r.word(clause.Word, in, at)
	for _, item := range clause.Items {
		for _, pattern := range item.Patterns {
			r.word(pattern, in, at)
		}
		// One branch can fall through to the next.
		at = at.or(r.list(item.Stmts, in, at).either())
	}
	return stays(at)
}

// loop reads a body that may run any number of times, and be left at any point. If anything in it may
// change the directory, then none is known in it or after it.
func (r *reader) loop(body []*syntax.Stmt, in scope, at dirs) outcome {
	first := len(r.script.Steps)
	after := r.list(body, in, at).either()
	steps := r.script.Steps[first:]
	moves := after == nil || slices.ContainsFunc(steps, func(step *Step) bool {
		return step.Dirs == nil || step.Program() == "cd"
	})
	if !moves {
		return stays(at)
	}
	for _, step := range steps {
		step.Dirs = nil
	}
	return outcome{}
}

// timed reads "time COMMAND", which is a keyword to bash and a program to dash.
func (r *reader) timed(clause *syntax.TimeClause, in scope, at dirs) outcome {
	step := &Step{Words: []Word{literal("time")}}
	r.add(step, in, at)
	if clause.Stmt == nil {
		return stays(at)
	}
	in.via = step
	first := len(r.script.Steps)
	result := r.statement(clause.Stmt, in, at)
	for _, timed := range r.script.Steps[first:] {
		if name := timed.Program(); name != "" && name[0] == '-' {
			r.doubt(errDialect)
		}
	}
	return stays(at.or(result.either()))
}
