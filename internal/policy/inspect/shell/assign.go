package shell

import "mvdan.cc/sh/v3/syntax"

func (r *reader) assigns(step *Step, nodes []*syntax.Assign, in scope, at dirs) {
	for _, node := range nodes {
		step.Assigns = append(step.Assigns, node.Name.Value)
		r.assign(node, in, at)
	}
}

func (r *reader) assign(node *syntax.Assign, in scope, at dirs) Word {
	r.arithmetic(node.Index, in, at)
	r.variables.hasArrays = r.variables.hasArrays || node.Array != nil || node.Index != nil
	if node.Array != nil {
		for _, element := range node.Array.Elems {
			r.arithmetic(element.Index, in, at)
			if element.Value != nil {
				r.words([]*syntax.Word{element.Value}, in, at)
			}
		}
	}
	r.set(node.Name.Value, node.Array == nil && isNumber(node.Value))
	value := r.word(node.Value, in, at)
	r.commandVariable(node.Name.Value, value, in)
	return value
}

// commandVariable reads the value of a variable that git and other programs hand to a shell.
func (r *reader) commandVariable(name string, value Word, in scope) {
	switch name {
	case "PAGER", "GIT_PAGER", "MANPAGER", "EDITOR", "VISUAL", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "GIT_SSH",
		"GIT_SSH_COMMAND", "GIT_EXTERNAL_DIFF", "GIT_ASKPASS", "SSH_ASKPASS", "SUDO_ASKPASS":
		in.stdin = FromPipe
		r.text(value, in.readBy("sh"), nil)
	}
}

// declaration reads export, local and their kin. The step gets the words that the builtin would see.
func (r *reader) declaration(step *Step, clause *syntax.DeclClause, in scope, at dirs) {
	r.assigns(step, clause.Assigns, in, at)
	step.Words = []Word{literal(clause.Variant.Value)}
	for _, arg := range clause.Args {
		switch {
		case arg.Name == nil:
			step.Words = append(step.Words, r.words([]*syntax.Word{arg.Value}, in, at)...)
		case arg.Naked:
			r.arithmetic(arg.Index, in, at)
			step.Words = append(step.Words, literal(arg.Name.Value))
		default:
			value := r.assign(arg, in, at)
			word := Word{Kind: Unknown, Text: arg.Name.Value + "=" + value.head(), variable: value.variable}
			if value.Kind == Literal && arg.Array == nil {
				word.Kind = Literal
			}
			step.Words = append(step.Words, word)
		}
	}
}

func (r *reader) loopHeader(clause *syntax.ForClause, in scope, at dirs) {
	switch loop := clause.Loop.(type) {
	case *syntax.WordIter:
		numbers := len(loop.Items) > 0
		for _, item := range loop.Items {
			if isNumber(item) {
				r.word(item, in, at) // {1..100000} need not be expanded
			} else {
				r.words([]*syntax.Word{item}, in, at)
				numbers = false
			}
		}
		r.set(loop.Name.Value, numbers)
	case *syntax.CStyleLoop:
		r.effect(Evaluation)
		r.arithmetic(loop.Init, in, at)
		r.arithmetic(loop.Cond, in, at)
		r.arithmetic(loop.Post, in, at)
	}
}
