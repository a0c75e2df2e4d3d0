// Package jsontest generates JSON for property tests: awkward values, and the many ways to spell
// each. It shares no code with rawjson, so it can serve as that package's oracle.
package jsontest

import (
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"unicode/utf16"

	"pgregory.net/rapid"
)

// FixSeed makes a package's properties repeatable, and keeps failures from writing files. Call it
// from TestMain. The flag -rapid.seed still chooses another seed.
func FixSeed() {
	for name, value := range map[string]string{"rapid.seed": "20250101", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(2)
		}
	}
}

// Value is one JSON value, in no particular spelling. Each call draws a spelling, which has no
// white space between tokens.
type Value func(*rapid.T) string

// Object draws an object that nests no deeper than depth.
func Object(t *rapid.T, depth int) Value {
	keys := rapid.SliceOfNDistinct(units(), 0, 4, func(key []uint16) string { return fmt.Sprint(key) }).Draw(t, "keys")
	members := make([]Value, len(keys))
	for i, key := range keys {
		value := Any(t, depth-1)
		members[i] = func(t *rapid.T) string { return spellText(t, key) + ":" + value(t) }
	}
	return func(t *rapid.T) string {
		return "{" + spellAll(t, rapid.Permutation(members).Draw(t, "order")) + "}"
	}
}

// Any draws a value of any kind that nests no deeper than depth.
func Any(t *rapid.T, depth int) Value {
	switch kind := rapid.IntRange(0, 4).Draw(t, "kind"); {
	case kind == 0:
		return Number(t)
	case kind == 1 && depth > 0:
		return Object(t, depth)
	case kind == 2 && depth > 0:
		elements := make([]Value, rapid.IntRange(0, 3).Draw(t, "length"))
		for i := range elements {
			elements[i] = Any(t, depth-1)
		}
		return func(t *rapid.T) string { return "[" + spellAll(t, elements) + "]" }
	case kind == 4:
		word := rapid.SampledFrom([]string{"null", "true", "false"}).Draw(t, "word")
		return func(*rapid.T) string { return word }
	default:
		return Text(t)
	}
}

// Number draws a number, often one that a float64 cannot hold.
func Number(t *rapid.T) Value {
	digits := rapid.StringMatching(`-?[1-9][0-9]{0,24}`).Draw(t, "digits")
	exponent := rapid.OneOf(rapid.IntRange(-3, 3), rapid.IntRange(-400, 400)).Draw(t, "exponent")
	return func(t *rapid.T) string {
		zeros := rapid.IntRange(0, 3).Draw(t, "zeros")
		mantissa := digits + strings.Repeat("0", zeros)
		decimals := rapid.IntRange(0, len(strings.TrimPrefix(mantissa, "-"))-1).Draw(t, "decimals")
		if point := len(mantissa) - decimals; decimals > 0 {
			mantissa = mantissa[:point] + "." + mantissa[point:]
		}
		if power := exponent - zeros + decimals; power != 0 {
			return mantissa + fmt.Sprintf(rapid.SampledFrom([]string{"e%d", "E%+d", "e%+04d"}).Draw(t, "form"), power)
		}
		return mantissa
	}
}

// Text draws a string, which may hold NUL and lone surrogates.
func Text(t *rapid.T) Value {
	text := units().Draw(t, "text")
	return func(t *rapid.T) string { return spellText(t, text) }
}

// units draws UTF-16, since that is what JSON's escapes stand for.
func units() *rapid.Generator[[]uint16] {
	awkward := append(utf16.Encode([]rune("ab\"\\/{}[],:<&u \x00\n\x1f\x7fé注\u2028\u202e\ud7ff\ufffd")), 0xD83E, 0xDDFE)
	return rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(awkward), rapid.Uint16()), 0, 6)
}

func spellText(t *rapid.T, text []uint16) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		unit, plain := rune(text[i]), rapid.Bool().Draw(t, "plain")
		switch {
		case plain && i+1 < len(text) && utf16.DecodeRune(unit, rune(text[i+1])) > 0xFFFF:
			i++
			out.WriteRune(utf16.DecodeRune(unit, rune(text[i])))
		case plain && strings.ContainsRune("\"\\\b\f\n\r\t", unit):
			quoted := strconv.Quote(string(unit))
			out.WriteString(quoted[1 : len(quoted)-1])
		case plain && unit >= ' ' && !utf16.IsSurrogate(unit):
			out.WriteRune(unit)
		default:
			fmt.Fprintf(&out, rapid.SampledFrom([]string{`\u%04x`, `\u%04X`}).Draw(t, "case"), unit)
		}
	}
	return `"` + out.String() + `"`
}

func spellAll(t *rapid.T, values []Value) string {
	spelt := make([]string, len(values))
	for i, value := range values {
		spelt[i] = value(t)
	}
	return strings.Join(spelt, ",")
}
