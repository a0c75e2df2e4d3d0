package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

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
	timed := r.script.Steps[first:]
	if slices.ContainsFunc(timed, func(step *Step) bool { return isOption(step.Program()) }) {
		r.doubt(errDialect)
	}
	if _, simple := clause.Stmt.Cmd.(*syntax.CallExpr); simple && len(timed) > 0 && r.script.Effects&Substitution == 0 {
		step.Words = append(step.Words, timed[0].Words...)
		timed[0].offset = 1
	}
	return stays(at.or(result.either()))
}
