package shell

import "strings"

func literal(text string) Word { return Word{Text: text} }

// anyWords stands for arguments of which nothing is known, not even how many there are.
func anyWords() Word { return Word{Kind: Unknown, Splits: true, loose: true} }

func (w Word) is(text string) bool { return w.Kind == Literal && w.Text == text }

// head is the text known to come first.
func (w Word) head() string {
	if w.Kind == Glob {
		if end := strings.IndexAny(w.Text, `\*?[`); end >= 0 {
			return w.Text[:end]
		}
	}
	return w.Text
}

// mayBe reports whether the word might give the program an argument equal to text.
func (w Word) mayBe(text string) bool {
	if w.Kind == Literal {
		return w.Text == text
	}
	return w.loose || strings.HasPrefix(text, w.head()) && strings.HasSuffix(text, w.tail)
}

// mayStartWith reports whether the word might give the program an argument that begins with text.
func (w Word) mayStartWith(text string) bool {
	if strings.HasPrefix(w.head(), text) {
		return true
	}
	return w.Kind != Literal && (w.loose || strings.HasPrefix(text, w.head()))
}

// base returns the last element of the path that the word names, if that is known. It is in lower case,
// because macOS and Windows find rm under the name RM.
func (w Word) base() (string, bool) {
	text := w.Text
	if w.Kind != Literal {
		text = w.tail
		if w.Splits || !strings.Contains(text, "/") {
			return "", false
		}
	}
	text = text[strings.LastIndexByte(text, '/')+1:]
	// Going by way of upper case also folds letters such as the long s.
	return strings.TrimSuffix(strings.ToLower(strings.ToUpper(text)), ".exe"), true
}

// A builder puts a Word together from its parts.
type builder struct {
	text    strings.Builder // up to the first unknown part
	pattern strings.Builder // the same, as a glob
	tail    []byte          // since the last part that is unknown or special to a glob
	kind    WordKind
	splits  bool
	loose   bool
	bracket bool // an unquoted [ has been seen
}

func (b *builder) quoted(text string) {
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
	b.kind = max(b.kind, Glob)
}

// unknown adds a part whose value is computed. One that splits may be any arguments at all.
func (b *builder) unknown(splits bool) {
	b.kind = Unknown
	b.tail = b.tail[:0]
	b.splits = b.splits || splits
	b.loose = b.loose || splits
}

func (b *builder) word() Word {
	word := Word{Kind: b.kind, Text: b.text.String(), Splits: b.splits, loose: b.loose}
	switch b.kind {
	case Literal:
		return word
	case Glob:
		word.Text = b.pattern.String()
	case Unknown:
		if b.bracket {
			word.Text, _, _ = strings.Cut(word.Text, "[")
		}
	}
	word.tail = string(b.tail)
	return word
}
