package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Harmless reports that the redirection opens no file, or only /dev/null.
func (r Redirect) Harmless() bool {
	return r.Kind == Duplicate || r.Kind == Document || r.Target.is("/dev/null")
}

// redirects adds the redirections to step, and returns the scope that they make for its command.
func (r *reader) redirects(step *Step, nodes []*syntax.Redirect, in scope, at dirs) scope {
	inner := in
	inputs := 0
	for _, node := range nodes {
		if !r.spend(1) {
			break
		}
		redirect := r.redirect(node, in, at)
		step.Redirects = append(step.Redirects, redirect)
		if redirect.Kind == Write {
			r.files.write(redirect.Target)
		}
		if (redirect.Kind == Read || redirect.Kind == Write) && mayBeSocket(redirect.Target) {
			r.effect(Network)
		}
		if node.N != nil && len(node.N.Value) > 1 {
			r.doubt(errDialect) // in 10>file and {name}>file, dash sees an argument
		}
		if !replacesStdin(node) {
			continue
		}
		inputs++
		switch {
		case redirect.Kind == Duplicate || inputs > 1: // zsh joins several inputs
			inner.stdin = FromPipe
		case redirect.Kind == Document:
			inner.stdin = FromDocument
			inner.document = redirect.Target
			if in.stdin == FromPipe && in.shell != "bash" {
				inner.document.Kind = Unknown // and it joins a pipe to them
			}
		default:
			inner.stdin = FromFile
		}
	}
	return inner
}

func (r *reader) redirect(node *syntax.Redirect, in scope, at dirs) Redirect {
	switch node.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		return Redirect{Document, r.document(node, in, at)}
	case syntax.WordHdoc:
		content := r.word(node.Word, in, at)
		if content.Kind != Literal {
			content = Word{Kind: Unknown, Text: content.head()}
		}
		return Redirect{Document, content}
	}
	target := Word{Kind: Unknown}
	if words := r.words([]*syntax.Word{node.Word}, in, at); len(words) == 1 && !hasBraces(node.Word) {
		target = words[0]
	}
	switch node.Op {
	case syntax.RdrIn:
		return Redirect{Read, target}
	case syntax.DplIn, syntax.DplOut:
		if target.is("-") || target.Kind == Literal && isDigits(target.Text) {
			return Redirect{Duplicate, target}
		}
		// bash expands the file name of >& a second time.
		if target.Kind != Literal || strings.ContainsAny(target.Text, "$`<>~*?[{\\'\"") || strings.HasPrefix(target.Text, "-") {
			r.doubt(errEvaluated)
		}
	}
	return Redirect{Write, target}
}

func replacesStdin(node *syntax.Redirect) bool {
	if node.N != nil {
		return node.N.Value == "0"
	}
	return strings.HasPrefix(node.Op.String(), "<")
}

// mayBeSocket reports whether bash might take the file name for a network address.
func mayBeSocket(target Word) bool {
	return target.mayStartWith("/dev/tcp/") || target.mayStartWith("/dev/udp/")
}

func isDigits(text string) bool {
	return text != "" && strings.Trim(text, "0123456789") == ""
}
