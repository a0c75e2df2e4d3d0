package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// variables tracks the values that bash evaluates. Arithmetic evaluates a variable's value in turn, so
// x='a[$(rm y)]'; echo $((x)) runs rm. That is a doubt only if the script can choose the value: a
// counter, or a variable from the environment, is not.
type variables struct {
	holdText  map[string]bool // may be set to something other than a number
	evaluated []string
}

func (v *variables) evaluatesText() bool {
	return slices.ContainsFunc(v.evaluated, func(name string) bool { return v.holdText[name] || setByShell(name) })
}

// setByShell reports whether the shell may fill the variable with text that the script chose.
func setByShell(name string) bool {
	switch name {
	case "_", "@", "*", "-", "REPLY", "MAPFILE", "OPTARG", "PWD", "OLDPWD", "DIRSTACK", "FUNCNAME",
		"SHELLOPTS", "BASHOPTS", "argv", "reply", "match", "MATCH":
		return true
	}
	return isDigits(name) || strings.HasPrefix(name, "BASH_") || strings.HasPrefix(name, "ZSH_")
}

// set records that a variable gets a value.
func (r *reader) set(name string, number bool) {
	r.effect(Assignment)
	if !syntax.ValidName(name) {
		r.doubt(errEvaluated) // a subscript is arithmetic
	}
	switch name {
	case "PS0", "PS1", "PS2", "PS4", "PROMPT_COMMAND", "ENV", "BASH_ENV", "BASH_ALIASES", "BASH_CMDS", "SHELLOPTS",
		"BASHOPTS", "SHELL", "ZDOTDIR", "NULLCMD", "READNULLCMD", "aliases", "commands", "functions",
		"GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS":
		r.doubt(errRenames)
	case "RANDOM", "SRANDOM", "SECONDS", "OPTIND", "HISTCMD", "LINENO", "BASHPID", "MAILCHECK":
		r.variables.evaluated = append(r.variables.evaluated, name) // these are integers from the start
	}
	if number {
		return
	}
	if r.variables.holdText == nil {
		r.variables.holdText = map[string]bool{}
	}
	r.variables.holdText[name] = true
}

func (r *reader) assigns(step *Step, nodes []*syntax.Assign, in scope, at dirs) {
	for _, node := range nodes {
		step.Assigns = append(step.Assigns, node.Name.Value)
		r.assign(node, in, at)
	}
}

func (r *reader) assign(node *syntax.Assign, in scope, at dirs) Word {
	r.arithmetic(node.Index, in, at)
	if node.Array != nil {
		for _, element := range node.Array.Elems {
			r.arithmetic(element.Index, in, at)
			r.word(element.Value, in, at)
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
		r.text(value, in, nil)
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
			word := Word{Kind: Unknown, Text: arg.Name.Value + "=" + value.head()}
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
			r.word(item, in, at)
			numbers = numbers && isNumber(item)
		}
		r.set(loop.Name.Value, numbers)
	case *syntax.CStyleLoop:
		r.effect(Evaluation)
		r.arithmetic(loop.Init, in, at)
		r.arithmetic(loop.Cond, in, at)
		r.arithmetic(loop.Post, in, at)
	}
}

// parameter reads ${...}.
func (r *reader) parameter(node *syntax.ParamExp, in scope, at dirs) {
	if node.Param == nil || !r.spend(1) {
		r.doubt(errDialect)
		return
	}
	name := node.Param.Value
	if !isAll(node.Index) {
		r.arithmetic(node.Index, in, at)
	}
	if node.Excl && node.Names == 0 && !isAll(node.Index) {
		r.evaluate(name)
	}
	if node.Slice != nil {
		r.arithmetic(node.Slice.Offset, in, at)
		r.arithmetic(node.Slice.Length, in, at)
	}
	if node.Repl != nil {
		r.word(node.Repl.Orig, in, at)
		r.word(node.Repl.With, in, at)
	}
	if node.Exp == nil {
		return
	}
	r.word(node.Exp.Word, in, at)
	switch node.Exp.Op {
	case syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if node.Excl {
			r.doubt(errEvaluated)
		}
		r.set(name, isNumber(node.Exp.Word))
	case syntax.OtherParamOps: // ${x@P} runs the substitutions in a value
		r.effect(Evaluation)
		r.doubt(errEvaluated)
	}
}

// isAll reports whether a subscript is [@] or [*].
func isAll(index syntax.ArithmExpr) bool {
	word, ok := index.(*syntax.Word)
	return ok && (word.Lit() == "@" || word.Lit() == "*")
}

// isList reports whether an expansion may make several words even inside double quotes.
func isList(node *syntax.ParamExp) bool {
	if node.Param == nil || node.Param.Value == "@" || node.Excl || isAll(node.Index) {
		return !node.Length
	}
	return node.Exp != nil && node.Exp.Word != nil && node.Exp.Word.Lit() == ""
}
