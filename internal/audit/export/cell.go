package export

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	// Excel holds 32,767 UTF-16 units in a cell, and spills the rest into new cells, unguarded.
	maxCellUnits = 32_000
	cutMark      = "… [cut here; the JSON Lines export has all of it]"
)

// asCell puts an apostrophe before text that a spreadsheet would run or convert. Where the list
// separator is a semicolon, a cell begins after each one, whatever the quotes say.
func asCell(text string) string {
	parts := strings.Split(text, ";")
	for i, part := range parts {
		if isFormula(part) || isValue(part) {
			parts[i] = "'" + part
		}
	}
	return fitInCell(strings.Join(parts, ";"))
}

// isFormula looks past what an import strips, and reads full-width and small forms as plain ones.
func isFormula(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, func(r rune) bool { return r == '"' || unicode.IsSpace(r) }))
	return strings.ContainsAny(norm.NFKC.String(string(first)), "=+-@−")
}

// isValue reports whether text could be read as a number, a date or a truth value, and so be
// rounded or respelt.
func isValue(text string) bool {
	word := strings.ToLower(strings.TrimFunc(text, func(r rune) bool {
		return unicode.In(r, unicode.Nd, unicode.Sc, unicode.Z) || strings.ContainsRune(`"+-.,:/%()`, r)
	}))
	if word == "true" || word == "false" {
		return true
	}
	months := []string{
		"january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november", "december",
	}
	isMonth := len(word) >= 3 && slices.ContainsFunc(months, func(month string) bool { return strings.HasPrefix(month, word) })
	return (word == "" || word == "e" || word == "am" || word == "pm" || isMonth) && strings.ContainsFunc(text, unicode.IsDigit)
}

// fitInCell counts as Excel does, in UTF-16 units.
func fitInCell(text string) string {
	if len(text) <= maxCellUnits {
		return text
	}
	units := 0
	for at, r := range text {
		if units += utf16.RuneLen(r); units > maxCellUnits {
			return text[:at] + cutMark
		}
	}
	return text
}
