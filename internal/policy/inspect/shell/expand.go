package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// words expands the words of a command as far as the text allows, and reads the commands inside them.
func (r *reader) words(nodes []*syntax.Word, in scope, at dirs) []Word {
	words := make([]Word, 0, min(len(nodes), maxWork))
	for _, node := range nodes {
		split := *node
		if r.left.work < 0 {
			return append(words, anyWords())
		}
		if !syntax.SplitBraces(&split) {
			words = append(words, r.word(node, in, at))
			continue
		}
		if in.isPOSIX() {
			r.doubt(errDialect)
		}
		alternatives, ok := r.braces(split.Parts)
		if !ok {
			r.word(node, in, at)
			words = append(words, anyWords())
			continue
		}
		for _, parts := range alternatives {
			if len(parts) == 0 {
				// bash drops an empty alternative, and zsh keeps it.
				words = append(words, Word{Kind: Unknown, Splits: true})
				continue
			}
			words = append(words, r.word(&syntax.Word{Parts: parts}, in, at))
		}
	}
	return words
}

// word is like words for one word that is not subject to brace expansion.
func (r *reader) word(node *syntax.Word, in scope, at dirs) Word {
	if node == nil {
		return literal("")
	}
	if !r.enter() {
		return anyWords()
	}
	defer r.leave()

	if len(node.Parts) == 1 {
		if text, ok := node.Parts[0].(*syntax.Lit); ok && !strings.ContainsAny(text.Value, `\*?[~=`) {
			return literal(text.Value)
		}
	}
	var b builder
	for i, part := range node.Parts {
		if text, ok := part.(*syntax.Lit); ok {
			r.bare(&b, text.Value, i == 0)
		} else if isHome(node.Parts[i:]) {
			r.variables.trust("HOME", "IFS")
			b.home()
			b.splits = b.splits || len(node.Parts) == 1 // it is no word at all if HOME is not set
		} else {
			r.part(&b, part, false, in, at)
		}
	}
	return b.word()
}

// isHome reports whether parts are $HOME, alone or before a slash.
func isHome(parts []syntax.WordPart) bool {
	node, ok := parts[0].(*syntax.ParamExp)
	if !ok || !isPlain(node) || node.Param.Value != "HOME" {
		return false
	}
	if len(parts) == 1 {
		return true
	}
	next, ok := parts[1].(*syntax.Lit)
	return ok && strings.HasPrefix(next.Value, "/")
}

// bare adds text that is outside any quotes, in which a ~ may stand for a directory.
func (r *reader) bare(b *builder, text string, first bool) {
	if first && len(text) > 1 && text[0] == '=' && text[1] != '=' {
		// zsh turns =rm into the path of rm.
		b.unknown(false)
		text = text[1:]
	}
	// bash also expands a ~ after the = or a : of anything that looks like an assignment.
	name, _, assigns := strings.Cut(text, "=")
	assigns = assigns && syntax.ValidName(strings.TrimSuffix(name, "+")) || !first
	start := 0
	for i := range len(text) {
		if text[i] != '~' || i < start {
			continue
		}
		if i == 0 && first || i > 0 && assigns && (text[i-1] == '=' || text[i-1] == ':') {
			b.unquoted(text[start:i])
			user, _, _ := strings.Cut(text[i:], "/")
			if user == "~" {
				r.variables.trust("HOME")
				b.home()
			} else {
				b.unknown(strings.ContainsAny(user, `*?[\`))
				b.from(anyVariable)
			}
			start = i + len(user)
		}
	}
	b.unquoted(text[start:])
}

func (r *reader) part(b *builder, part syntax.WordPart, quoted bool, in scope, at dirs) {
	if !r.spend(1) {
		b.unknown(true)
		return
	}
	switch part := part.(type) {
	case *syntax.Lit:
		b.quoted(unescape(part.Value, "$`\"\\"))
	case *syntax.SglQuoted:
		text, ok := part.Value, true
		if part.Dollar {
			text, ok = decodeDollarQuotes(text)
		}
		if ok {
			b.quoted(text)
		} else {
			b.unknown(false)
			b.from(anyVariable)
		}
	case *syntax.DblQuoted:
		for i, inner := range part.Parts {
			if len(part.Parts) > i+1 && isHome(part.Parts[i:]) {
				r.variables.trust("HOME")
				b.home()
			} else {
				r.part(b, inner, true, in, at)
			}
		}
	case *syntax.ParamExp:
		r.parameter(part, in, at)
		b.unknown(!quoted && !isNumeric(part) || isList(part))
		switch {
		case isNumeric(part):
			if !quoted {
				r.variables.trust("IFS")
			}
		case isPlain(part):
			b.from(part.Param.Value)
		default:
			b.from(anyVariable)
		}
	case *syntax.CmdSubst:
		r.effect(Substitution)
		r.list(part.Stmts, in.shared(), at)
		b.unknown(!quoted)
		b.from(anyVariable)
	case *syntax.ProcSubst:
		r.effect(Substitution)
		if part.Op == syntax.CmdOut {
			in.stdin = FromPipe
		}
		r.list(part.Stmts, in.shared(), at)
		b.quoted("/dev/fd/")
		b.unknown(false)
	case *syntax.ArithmExp:
		r.arithmetic(part.X, in, at)
		if !quoted {
			r.variables.trust("IFS")
		}
		b.unknown(false)
	default:
		// An extended glob. The parser does not look inside it, and in zsh *(e:...:) runs a command.
		r.doubt(errDialect)
		b.unknown(true)
	}
}
