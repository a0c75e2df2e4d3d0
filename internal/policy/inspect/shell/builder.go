package shell

import "strings"

// A builder puts a Word together from its parts.
type builder struct {
	text      strings.Builder // up to the first unknown part
	pattern   strings.Builder // the same, as a glob
	tail      []byte          // since the last part that is unknown or special to a glob
	kind      WordKind
	splits    bool
	loose     bool
	path      bool
	variable  string
	subscript bool // a quoted [ has been seen
	bracket   bool // an unquoted [ has been seen
}

func (b *builder) quoted(text string) {
	b.subscript = b.subscript || strings.Contains(text, "[")
	if b.kind != Literal {
		b.tail = append(b.tail, text...)
	}
	if b.kind == Unknown {
		return
	}
	if b.kind == Literal {
		b.text.WriteString(text)
	}
	for {
		special := strings.IndexAny(text, `\*?[]`)
		if special < 0 {
			b.pattern.WriteString(text)
			return
		}
		b.pattern.WriteString(text[:special])
		b.pattern.WriteByte('\\')
		b.pattern.WriteByte(text[special])
		text = text[special+1:]
	}
}

func (b *builder) unquoted(text string) {
	for {
		special := strings.IndexAny(text, `\*?[]`)
		if special < 0 {
			b.quoted(text)
			return
		}
		b.quoted(text[:special])
		char := text[special]
		text = text[special+1:]
		switch {
		case char == '\\' && text != "":
			b.quoted(text[:1])
			text = text[1:]
		case char == '\\' || char == ']' && !b.bracket:
			b.quoted(string(char))
		default:
			b.wildcard(char)
		}
	}
}

func (b *builder) wildcard(char byte) {
	b.pattern.WriteByte(char)
	b.tail = b.tail[:0]
	if char == '[' {
		// It is only a character unless a ] follows.
		b.bracket = true
		if b.kind == Literal {
			b.text.WriteByte(char)
		}
		return
	}
	b.splits = true
	b.from(anyVariable)
	b.kind = max(b.kind, Glob)
}

// unknown adds a part whose value is computed. One that splits may be any arguments at all.
func (b *builder) unknown(splits bool) {
	b.kind = Unknown
	b.tail = b.tail[:0]
	b.splits = b.splits || splits
	b.loose = b.loose || splits
}

// from records the source of an unknown part.
func (b *builder) from(variable string) {
	if b.variable != "" && b.variable != variable {
		variable = anyVariable
	}
	b.variable = variable
}

// home adds a home directory, which is trusted to be one absolute path.
func (b *builder) home() {
	b.path = b.path || b.kind == Literal && b.text.Len() == 0
	b.unknown(false)
	b.from("HOME")
}

func (b *builder) word() Word {
	word := Word{Kind: b.kind, Text: b.text.String(), Splits: b.splits, loose: b.loose, path: b.path, variable: b.variable}
	switch b.kind {
	case Literal:
		return word
	case Glob:
		word.Text = b.pattern.String()
	case Unknown:
		if b.subscript || b.bracket {
			word.variable = anyVariable // the text around the variable is enough to run a command
		}
		if b.bracket {
			word.Text, _, _ = strings.Cut(word.Text, "[")
		}
	}
	word.tail = string(b.tail)
	return word
}
