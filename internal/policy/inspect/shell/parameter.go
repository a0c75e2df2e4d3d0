package shell

import "mvdan.cc/sh/v3/syntax"

// parameter reads ${...}.
func (r *reader) parameter(node *syntax.ParamExp, in scope, at dirs) {
	if node.Param == nil {
		r.doubt(errDialect)
		return
	}
	name := node.Param.Value
	if !isAll(node.Index) {
		r.arithmetic(node.Index, in, at)
	}
	// ${!a[@]} lists the keys, but with any operator it goes back to taking the value for a name.
	listsKeys := isAll(node.Index) && node.Exp == nil && node.Repl == nil && node.Slice == nil
	if node.Excl && node.Names == 0 && !listsKeys {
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
		r.variables.hasArrays = r.variables.hasArrays || node.Index != nil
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

// isPlain reports whether an expansion is only $name or ${name}.
func isPlain(node *syntax.ParamExp) bool {
	return node.Param != nil && !node.Excl && !node.Length && node.Index == nil && node.Slice == nil && node.Repl == nil && node.Exp == nil
}
