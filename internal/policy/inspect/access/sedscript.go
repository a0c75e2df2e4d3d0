package access

import "strings"

// sedOnlyEdits reports whether a sed script is made of commands that only change and print the text.
// That leaves out r, R, w, W and e, the flags w and e of s, and anything on which the seds disagree
// about where a command ends.
func sedOnlyEdits(script string) bool {
	p := sedParser{rest: script, multiline: strings.Contains(script, "\n")}
	for {
		p.skip(" \t\n;")
		if p.rest == "" {
			return true
		}
		if !p.addresses() || !p.command() {
			return false
		}
	}
}

type sedParser struct {
	rest      string
	multiline bool
}

func (p *sedParser) skip(characters string) { p.rest = strings.TrimLeft(p.rest, characters) }

// take consumes the next byte if it is one of characters.
func (p *sedParser) take(characters string) bool {
	if p.rest == "" || strings.IndexByte(characters, p.rest[0]) < 0 {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

func (p *sedParser) addresses() bool {
	if !p.address() || p.take(",") && !p.address() {
		return false
	}
	p.skip(" ")
	p.take("!")
	p.skip(" ")
	return true
}

func (p *sedParser) address() bool {
	if p.take("/") {
		ok := p.pattern('/')
		p.take("I")
		return ok
	}
	if !p.take("$") {
		p.skip(digits + "+~")
	}
	return true
}

func (p *sedParser) command() bool {
	switch {
	case p.take("{"):
		return true
	case p.take("}=dDgGhHnNpPxz"):
	case p.take("lqQ"):
		p.skip(digits)
	case p.take("aic"):
		return p.text()
	case p.take(":btT"):
		return p.label()
	case p.take("s"):
		delimiter, ok := p.delimiter()
		if !ok || !p.pattern(delimiter) || !p.replacement(delimiter) {
			return false
		}
		p.skip(digits + "gpiImM")
	case p.take("y"):
		delimiter, ok := p.delimiter()
		if !ok || !p.pattern(delimiter) || !p.replacement(delimiter) {
			return false
		}
	default:
		return false
	}
	p.skip(" \t")
	return p.rest == "" || p.rest[0] == '}' || p.take(";\n")
}

func (p *sedParser) delimiter() (byte, bool) {
	start := p.rest
	if !p.take("/|#,:@!%_~+") {
		return 0, false
	}
	return start[0], true
}

// until consumes text up to and including a delimiter that no backslash escapes, on the same line.
func (p *sedParser) until(delimiter byte) (string, bool) {
	for i := 0; i < len(p.rest); i++ {
		switch p.rest[i] {
		case delimiter:
			text := p.rest[:i]
			p.rest = p.rest[i+1:]
			return text, true
		case '\n':
			return "", false
		case '\\':
			i++
		}
	}
	return "", false
}

func (p *sedParser) replacement(delimiter byte) bool {
	_, ok := p.until(delimiter)
	return ok
}

// pattern refuses a delimiter in brackets, as in s/[/]/x/, which ends the pattern in some seds only.
func (p *sedParser) pattern(delimiter byte) bool {
	pattern, ok := p.until(delimiter)
	for i := 0; ok && i < len(pattern); i++ {
		switch pattern[i] {
		case '\\':
			i++
		case '[':
			var length int
			length, ok = bracketLength(pattern[i+1:])
			i += length
		}
	}
	return ok
}

// bracketLength measures a bracket expression from after its "[" to after its "]".
func bracketLength(text string) (int, bool) {
	rest := strings.TrimPrefix(strings.TrimPrefix(text, "^"), "]")
	for rest != "" {
		switch {
		case rest[0] == ']':
			return len(text) - len(rest) + 1, true
		case strings.HasPrefix(rest, "[:"):
			var closed bool
			if rest, closed = strings.CutPrefix(strings.TrimLeft(rest[2:], letters), ":]"); !closed {
				return 0, false
			}
		case strings.HasPrefix(rest, "[."), strings.HasPrefix(rest, "[="):
			return 0, false
		default:
			rest = rest[1:]
		}
	}
	return 0, false
}

// text consumes what a, i and c insert: the rest of the line, and more lines after a backslash.
func (p *sedParser) text() bool {
	p.skip(" \t")
	// GNU drops a leading backslash, and so pairs the following ones differently.
	if strings.HasPrefix(p.rest, `\\`) {
		return false
	}
	for p.rest != "" && !p.take("\n") {
		// A backslash at the very end would carry the text into the next -e.
		if p.take(`\`) && p.rest == "" {
			return false
		}
		p.rest = p.rest[1:]
	}
	return true
}

// label ends at a semicolon for GNU and at the end of the line for BSD. If another line follows, they
// could differ on whether it is a command.
func (p *sedParser) label() bool {
	p.skip(" ")
	p.skip(letters + digits + "_")
	return p.rest == "" || p.take("\n") || !p.multiline && p.take(";")
}
