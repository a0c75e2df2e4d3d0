package mask

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// maxPlainZeros keeps a literal such as 1e999999999 from being written out.
const maxPlainZeros = 24

// spellings returns a number as it was sent, written out in full, and as JavaScript and Python
// print the nearest double. Each is a JSON number.
func spellings(number rawjson.Value) []string {
	if isSmallInteger(string(number)) {
		return []string{string(number)}
	}
	all := []string{string(number), plain(number)}
	if double, err := strconv.ParseFloat(string(number), 64); err == nil && double != 0 {
		size := math.Abs(double)
		scientific := strconv.FormatFloat(double, 'e', -1, 64)
		if size < 1e-6 || size >= 1e21 {
			all = append(all, strings.Replace(scientific, "e-0", "e-", 1))
		} else {
			all = append(all, strconv.FormatFloat(double, 'f', -1, 64))
		}
		if size < 1e-4 || size >= 1e16 {
			all = append(all, scientific)
		}
	}
	return slices.Compact(all)
}

// isSmallInteger reports a number that everybody spells alike. A body may hold a million.
func isSmallInteger(number string) bool {
	const exactInADouble = 15
	return len(number) <= exactInADouble && strings.TrimLeft(number, "0123456789") == ""
}

// plain writes a number exactly, with no exponent and no needless zero, unless that is too long.
func plain(number rawjson.Value) string {
	if isSmallInteger(string(number)) {
		return string(number)
	}
	canonical := string(number.Canonical())
	mantissa, exponent, _ := strings.Cut(canonical, "e")
	digits := strings.TrimPrefix(mantissa, "-")
	sign := mantissa[:len(mantissa)-len(digits)]
	if exponent == "" {
		return canonical
	}
	power, err := strconv.Atoi(exponent)
	switch {
	case err != nil || power > maxPlainZeros || power < -len(digits)-maxPlainZeros:
		return string(number)
	case power > 0:
		return mantissa + strings.Repeat("0", power)
	case -power < len(digits):
		return sign + digits[:len(digits)+power] + "." + digits[len(digits)+power:]
	}
	return sign + "0." + strings.Repeat("0", -power-len(digits)) + digits
}

// isPlain reports a spelling that plain gives to every number of the same value.
func isPlain(spelling string) bool {
	return len(spelling) <= maxPlainZeros && !strings.ContainsAny(spelling, "eE") && plain(rawjson.Value(spelling)) == spelling
}

// digitsAsNumber returns the number that a string of digits spells, and nothing for other text.
func digitsAsNumber(text string) rawjson.Value {
	if strings.TrimLeft(text, "0123456789") != "" {
		return nil
	}
	return rawjson.Value(strings.TrimLeft(text, "0"))
}

// isCopy reports whether a number that no pointer picked gives a secret away.
func (s *Secrets) isCopy(number rawjson.Value) bool {
	if len(s.long) == 0 {
		return false
	}
	full := plain(number)
	if max(len(number), len(full)) < longSecret {
		return false
	}
	if _, equal := s.numbers[string(number.Canonical())]; equal {
		return true
	}
	return s.fillsMuchOf(string(number)) || full != string(number) && s.fillsMuchOf(full)
}

func (s *Secrets) isShortCopy(number rawjson.Value) bool {
	if len(s.short.set) == 0 {
		return false
	}
	_, asSent := s.short.set[string(number)]
	_, inFull := s.short.set[plain(number)]
	return asSent || inFull
}

// fillsMuchOf reports whether a secret is all of a number, or too much of it to be chance.
func (s *Secrets) fillsMuchOf(number string) bool {
	for match := range s.dictionary().matches(number) {
		if match.end-match.start >= min(longInNumber, len(number)) {
			return true
		}
	}
	return false
}

// overZeroFraction extends a match that ends in a digit over the ".0" of a whole float.
func overZeroFraction(text string, match span) span {
	rest, found := strings.CutPrefix(text[match.end:], ".0")
	if found && isDigit(text[match.end-1]) && (rest == "" || !isDigit(rest[0])) {
		match.end += len(".0")
	}
	return match
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
