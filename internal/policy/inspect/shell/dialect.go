package shell

import (
	"bytes"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	// splitToken finds a continued line in the middle of an operator, or after a $ or a backslash. A shell joins
	// the lines first, and the parser does not always.
	splitToken = regexp.MustCompile(`[$\\]\\\n|[<>&|;({]\\\n[<>&|;(\\-]|\$[({]?\w*\\\n\S`)
	// Inside ${...}, what a single quote or a backslash protects, and whether a brace nests, depend on the
	// operator, the context and the shell. The parser also misses a process substitution there.
	disputedInBraces    = regexp.MustCompile(`'|(^|[^$(])\(|\\[^.\w /]|(^|[^$])\{`)
	processSubstitution = regexp.MustCompile(`[<>]\(`)
	zshSuffix           = regexp.MustCompile(`^(\w*\[|:g?s\W)`)
)

// checkDialect doubts the text that the parser, bash, dash and zsh do not all divide into the same commands.
func (r *reader) checkDialect(file *syntax.File, in scope) {
	// Without a doubt the tree is within the limits, so walking it is cheap.
	if r.script.Doubt != nil {
		return
	}
	agreed := !strings.HasPrefix(in.source, "\ufeff")
	var verbatim []*syntax.Word
	syntax.Walk(file, func(node syntax.Node) bool {
		if redirect, ok := node.(*syntax.Redirect); ok && redirect.Hdoc != nil && isQuoted(redirect.Word) {
			verbatim = append(verbatim, redirect.Hdoc)
		}
		agreed = agreed && isAgreed(node, in)
		return agreed
	})
	if !agreed || splitsToken(in.source, verbatim) {
		r.doubt(errDialect)
	}
}

// splitsToken looks for a splitToken outside the verbatim here-documents, in which no line is continued.
func splitsToken(source string, verbatim []*syntax.Word) bool {
	if !strings.Contains(source, "\\\n") {
		return false
	}
	text := []byte(source)
	for _, body := range verbatim {
		clear(text[body.Pos().Offset():body.End().Offset()])
	}
	text = bytes.ReplaceAll(text, []byte{0}, nil)
	return splitToken.Match(text)
}

func isAgreed(node syntax.Node, in scope) bool {
	between := func(from, to syntax.Pos) string { return in.source[from.Offset():to.Offset()] }
	switch node := node.(type) {
	case *syntax.Comment:
		start := node.Hash.Offset()
		return (start == 0 || strings.IndexByte(" \t\n;&|", in.source[start-1]) >= 0) &&
			!strings.HasSuffix(in.source[:start], "\\\n") && !strings.HasSuffix(strings.TrimSuffix(node.Text, "\n"), `\`)
	case *syntax.Stmt:
		return isAgreedStatement(node, in)
	case *syntax.Redirect:
		if node.Op == syntax.Hdoc || node.Op == syntax.DashHdoc {
			return endsWhereParsed(node, in.source) && !hidesDocument(node, in.source)
		}
		// To zsh, >! is one operator.
		target, _ := node.Word.Parts[0].(*syntax.Lit)
		return target == nil || !strings.HasPrefix(target.Value, "!")
	case *syntax.SglQuoted:
		// dash has no $'...', so for it the string ends at a \'.
		return !node.Dollar || in.shell == "bash" || !in.isPOSIX() && !strings.Contains(node.Value, "'")
	case *syntax.DblQuoted:
		return !node.Dollar && isAgreedRun(node.Parts, in)
	case *syntax.Word:
		return isAgreedRun(node.Parts, in) && isAgreedEnding(node, in)
	case *syntax.CmdSubst:
		// A shell finds the closing backquote and removes backslashes before it parses what is inside.
		return !node.TempFile && !node.ReplyVar && (!node.Backquotes || !strings.ContainsAny(between(node.Left, node.Right)[1:], "`\\#"))
	case *syntax.ParamExp:
		return node.Short || !node.Rbrace.IsValid() || !disputedInBraces.MatchString(between(node.Dollar, node.Rbrace)[2:])
	case *syntax.Assign:
		// The parser reads a subscript as arithmetic, where a shell may see a pipe: declare a[1|rm|1]=x.
		return node.Index == nil || !strings.ContainsAny(between(node.Name.End(), node.Index.End()), "&|<>(); \t\n")
	case *syntax.BinaryTest:
		// The parser misses a process substitution in a regular expression.
		return node.Op != syntax.TsReMatch || !processSubstitution.MatchString(between(node.OpPos, node.End()))
	case *syntax.ArithmExp:
		return !node.Bracket
	case *syntax.LetClause:
		// The parser reads the arguments as arithmetic, where a shell sees redirections and globs.
		return !strings.ContainsAny(between(node.Pos(), node.End()), "&|<>();*?\n")
	}
	return true
}

// isAgreedStatement looks for words after &>, which to dash are a new command after an &.
func isAgreedStatement(statement *syntax.Stmt, in scope) bool {
	if in.shell == "bash" || in.shell == "zsh" || statement.Cmd == nil {
		return true
	}
	for _, redirect := range statement.Redirs {
		if (redirect.Op == syntax.RdrAll || redirect.Op == syntax.AppAll) && (in.isPOSIX() || statement.Cmd.End().After(redirect.OpPos)) {
			return false
		}
	}
	return true
}

// isAgreedRun looks for expansions that only zsh has: $=x, $~x, $^x, $+x, $x[1] and $x:s/a/b.
func isAgreedRun(parts []syntax.WordPart, in scope) bool {
	if in.shell != "" && in.shell != "zsh" {
		return true
	}
	for i, part := range parts[min(1, len(parts)):] {
		text, ok := part.(*syntax.Lit)
		if !ok {
			continue
		}
		switch before := parts[i].(type) {
		case *syntax.Lit:
			if before.Value == "$" && strings.IndexAny(text.Value, "=~^+") == 0 {
				return false
			}
		case *syntax.ParamExp:
			if before.Short && zshSuffix.MatchString(text.Value) {
				return false
			}
		}
	}
	return true
}

// isAgreedEnding looks for what zsh drops from the end of a word: a lone backslash, or a brace that closes nothing.
func isAgreedEnding(word *syntax.Word, in scope) bool {
	if len(word.Parts) == 0 || in.shell != "" && in.shell != "zsh" {
		return true
	}
	last, ok := word.Parts[len(word.Parts)-1].(*syntax.Lit)
	if !ok {
		return true
	}
	open := 0
	for _, part := range word.Parts {
		if text, ok := part.(*syntax.Lit); ok {
			open += strings.Count(text.Value, "{") - strings.Count(text.Value, "}")
		}
	}
	return !endsInEscape(last.Value) && (open >= 0 || !strings.HasSuffix(last.Value, "}"))
}

// readAsDash reads the inside of [[ ]] or (( )) again. dash has neither, and finds commands in them.
func (r *reader) readAsDash(command string, left, right syntax.Pos, in scope, at dirs) {
	if in.shell == "bash" || in.shell == "zsh" {
		return
	}
	inside := in.source[left.Offset()+2 : right.Offset()]
	if !r.tryText(command+inside, in, at) && strings.Contains(inside, "\n") {
		r.doubt(errDialect)
	}
}
