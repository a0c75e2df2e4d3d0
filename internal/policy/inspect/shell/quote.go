package shell

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// unescape removes the backslash before each of the special characters, as double quotes do.
func unescape(text, special string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(special, text[i+1]) >= 0 {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

// decodeDollarQuotes returns the value of $'text'. It refuses the escapes whose meaning depends on the
// shell or the locale: NUL, control letters, codes beyond ASCII and any that bash does not define.
func decodeDollarQuotes(text string) (string, bool) {
	const letters, meanings = `abeEfnrtv\'"?`, "\a\b\x1b\x1b\f\n\r\t\v\\'\"?"
	var plain strings.Builder
	for {
		before, escape, found := strings.Cut(text, `\`)
		plain.WriteString(before)
		if !found {
			return plain.String(), true
		}
		if escape == "" {
			return "", false
		}
		if i := strings.IndexByte(letters, escape[0]); i >= 0 {
			plain.WriteByte(meanings[i])
			text = escape[1:]
			continue
		}
		var code uint64
		switch escape[0] {
		case 'x':
			code, text = leadingNumber(escape[1:], 16, 2)
		case 'u':
			code, text = leadingNumber(escape[1:], 16, 4)
		case 'U':
			code, text = leadingNumber(escape[1:], 16, 8)
		default:
			code, text = leadingNumber(escape, 8, 3)
		}
		if code == 0 || code >= utf8.RuneSelf {
			return "", false
		}
		plain.WriteByte(byte(code))
	}
}

// leadingNumber reads up to width digits. The number is 0 if there are none.
func leadingNumber(text string, base, width int) (number uint64, rest string) {
	for ; width > 0 && text != ""; width-- {
		digit, err := strconv.ParseUint(text[:1], base, 8)
		if err != nil {
			break
		}
		number = number*uint64(base) + digit
		text = text[1:]
	}
	return number, text
}

// endsInEscape reports whether text ends in a backslash that is not itself escaped.
func endsInEscape(text string) bool {
	return (len(text)-len(strings.TrimRight(text, `\`)))%2 == 1
}
