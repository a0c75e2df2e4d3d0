package argschema

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// patternToken matches, at the start of a text, the longest of the things that respell looks at.
var patternToken = regexp.MustCompile(`^(?s:` + strings.Join([]string{
	`\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}`,
	`\\u[[:xdigit:]]{4}`, `\\u\{[[:xdigit:]]{1,6}\}`, `\\U[[:xdigit:]]{8}`,
	`\\Q.*?(?:\\E|$)`, `\\.`, `\[:\^?[a-z]+:\]`, `\{,\d+\}`, `\(\?[aimsux]+[:)]`, `.`,
}, "|") + `)`)

// What `\s` and `\S` hold in JavaScript, and nearly so in Python. Go's engine knows only ASCII's spaces.
const (
	spaces    = `\x09-\x0d\x20` + "\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
	notSpaces = `\x00-\x08\x0e-\x1f\x21-` + "\u009f\u00a1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-\U0010ffff"
)

// respell writes what only JavaScript's or Python's engine reads in a way that ours do. Both of
// those take a backslash before any punctuation for that character itself.
func respell(pattern string) string {
	var out strings.Builder
	inClass := false
	previous := ""
	for rest := pattern; rest != ""; {
		token := patternToken.FindString(rest)
		if inClass && token[0] == '(' || !inClass && token[0] == '[' {
			token = token[:1]
		}
		rest = rest[len(token):]
		spelt := token
		switch {
		case token == `\s` && inClass:
			spelt = spaces
		case token == `\S` && inClass:
			spelt = notSpaces
		case token == `\s`:
			spelt = "[" + spaces + "]"
		case token == `\S`:
			spelt = "[^" + spaces + "]"
		case token[0] == '\\':
			spelt = respellEscape(token)
		case inClass && token == "-" && (isClassEscape(previous) || isClassEscape(rest)):
			spelt = literal('-') // A class such as \w cannot be the end of a range.
		case inClass:
			inClass = token != "]"
		case token == "[":
			spelt, rest, inClass = openClass(rest)
		case strings.HasPrefix(token, "{,"):
			spelt = "{0" + token[1:]
		case strings.HasPrefix(token, "(?"):
			// Python's choice between ASCII and Unicode classes.
			spelt = strings.NewReplacer("a", "", "u", "").Replace(token)
			if spelt == "(?)" {
				spelt = ""
			}
		}
		out.WriteString(spelt)
		previous = token
	}
	return out.String()
}

// openClass reads what follows a "[". A "]" that comes first is itself, except in JavaScript's
// "[^]", which is any character.
func openClass(text string) (spelt, rest string, isOpen bool) {
	if rest, ok := strings.CutPrefix(text, "^]"); ok && (rest == "" || strings.ContainsAny(rest[:1], "*+?{$)|")) {
		return `[\s\S]`, rest, false
	}
	spelt = "["
	if rest, ok := strings.CutPrefix(text, "^"); ok {
		spelt = "[^"
		text = rest
	}
	if rest, ok := strings.CutPrefix(text, "]"); ok {
		return spelt + literal(']'), rest, true
	}
	return spelt, text, true
}

func isClassEscape(text string) bool {
	return len(text) >= 2 && text[0] == '\\' && strings.ContainsAny(text[1:2], "dDsSwW")
}

func respellEscape(escape string) string {
	escaped, size := utf8.DecodeRuneInString(escape[1:])
	switch {
	case size == 0:
		return escape
	case escaped == 'Z':
		return `\z`
	case (escaped == 'u' || escaped == 'U') && len(escape) > 2:
		if code := codePoint(escape); utf8.ValidRune(code) {
			return literal(code)
		}
		return escape
	case escaped < utf8.RuneSelf && (unicode.IsLetter(escaped) || unicode.IsDigit(escaped)):
		return escape
	}
	return literal(escaped)
}

func codePoint(escape string) rune {
	parse := func(digits string) rune {
		code, _ := strconv.ParseInt(strings.Trim(digits, "{}"), 16, 32) // Too large a number gives no valid rune.
		return rune(code)
	}
	if high, low, isPair := strings.Cut(escape[2:], `\u`); isPair {
		return utf16.DecodeRune(parse(high), parse(low))
	}
	return parse(escape[2:])
}

func literal(character rune) string {
	if character < utf8.RuneSelf {
		return fmt.Sprintf(`\x%02x`, character)
	}
	return string(character)
}
