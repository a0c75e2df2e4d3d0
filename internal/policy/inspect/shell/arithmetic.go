package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (r *reader) arithmetic(node syntax.ArithmExpr, in scope, at dirs) {
	if node == nil || !r.enter() {
		return
	}
	defer r.leave()

	r.effect(Evaluation)
	switch node := node.(type) {
	case *syntax.BinaryArithm:
		r.arithmetic(node.X, in, at)
		r.arithmetic(node.Y, in, at)
	case *syntax.UnaryArithm:
		r.arithmetic(node.X, in, at)
	case *syntax.ParenArithm:
		r.arithmetic(node.X, in, at)
	case *syntax.Word:
		r.word(node, in, at)
		r.operand(node.Parts)
	default:
		r.doubt(errDialect)
	}
}

// operand checks a word that is evaluated as arithmetic. It must be a number or one variable.
func (r *reader) operand(parts []syntax.WordPart) {
	if len(parts) != 1 {
		r.doubt(errEvaluated)
		return
	}
	switch part := parts[0].(type) {
	case *syntax.Lit:
		if syntax.ValidName(part.Value) {
			r.evaluate(part.Value)
		} else if strings.Trim(part.Value, "0123456789abcdefABCDEFxX#") != "" && !isInteger(part.Value) {
			r.doubt(errEvaluated)
		}
	case *syntax.DblQuoted:
		r.operand(part.Parts)
	case *syntax.ArithmExp:
	case *syntax.ParamExp:
		switch {
		case isNumeric(part):
		case part.Param == nil || part.Excl || part.Repl != nil || part.Slice != nil || part.Exp != nil && !isNumber(part.Exp.Word):
			r.doubt(errEvaluated)
		default:
			r.evaluate(part.Param.Value)
		}
	default:
		r.doubt(errEvaluated)
	}
}

func (r *reader) evaluate(name string) {
	r.effect(Evaluation)
	if name == "IFS" {
		r.set(name, true) // arithmetic can assign
	}
	r.variables.evaluated = append(r.variables.evaluated, name)
}

// test reads the inside of [[ ]].
func (r *reader) test(node syntax.TestExpr, in scope, at dirs) {
	if !r.enter() {
		return
	}
	defer r.leave()

	switch node := node.(type) {
	case *syntax.Word:
		r.word(node, in, at)
	case *syntax.ParenTest:
		r.test(node.X, in, at)
	case *syntax.UnaryTest:
		r.test(node.X, in, at)
		if word, ok := node.X.(*syntax.Word); node.Op == syntax.TsVarSet && (!ok || !syntax.ValidName(word.Lit())) {
			r.doubt(errEvaluated)
		}
	case *syntax.BinaryTest:
		for _, side := range []syntax.TestExpr{node.X, node.Y} {
			r.test(side, in, at)
			if word, ok := side.(*syntax.Word); ok && comparesNumbers(node.Op) {
				r.operand(word.Parts)
			}
		}
	}
}

func comparesNumbers(op syntax.BinTestOperator) bool {
	switch op {
	case syntax.TsEql, syntax.TsNeq, syntax.TsLeq, syntax.TsGeq, syntax.TsLss, syntax.TsGtr:
		return true
	}
	return false
}

// isNumber reports whether a word can give nothing but numbers: 7, {1..9}, $((...)) or $?.
func isNumber(word *syntax.Word) bool {
	if word == nil {
		return true
	}
	if len(word.Parts) != 1 {
		return false
	}
	switch part := word.Parts[0].(type) {
	case *syntax.Lit:
		return strings.Trim(part.Value, "0123456789-{.}") == ""
	case *syntax.ArithmExp:
		return true
	case *syntax.ParamExp:
		return isNumeric(part)
	}
	return false
}

func isNumeric(node *syntax.ParamExp) bool {
	if node.Param == nil || node.Excl || node.Exp != nil || node.Repl != nil {
		return false
	}
	return node.Length || node.Param.Value == "?" || node.Param.Value == "#" || node.Param.Value == "$"
}

func isInteger(text string) bool { return isDigits(strings.TrimPrefix(text, "-")) }
