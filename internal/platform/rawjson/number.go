package rawjson

import (
	"iter"
	"strconv"
	"strings"
)

// decimal is an exact number: digits times ten to the exponent. The exponent stays text, so that
// no size of it costs more than reading it.
type decimal struct {
	negative bool
	digits   string // no zero at either end; empty for zero
	exponent string
}

func parseDecimal(literal string) decimal {
	mantissa, negative := strings.CutPrefix(literal, "-")
	exponent := "0"
	if at := strings.IndexAny(mantissa, "eE"); at >= 0 {
		mantissa, exponent = mantissa[:at], mantissa[at+1:]
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(padded, "0")
	if digits == "" {
		return decimal{exponent: "0"}
	}
	return decimal{negative, digits, addTo(exponent, int64(len(padded)-len(digits)-len(fraction)))}
}

func (d decimal) appendTo(out []byte) []byte {
	if d.digits == "" {
		return append(out, '0')
	}
	if d.negative {
		out = append(out, '-')
	}
	out = append(out, d.digits...)
	if d.exponent != "0" {
		out = append(append(out, 'e'), d.exponent...)
	}
	return out
}

// addTo adds a small number to a decimal integer of any length, in linear time.
func addTo(integer string, small int64) string {
	magnitude := strings.TrimLeft(integer, "+-0")
	if len(magnitude) < 18 {
		n, _ := strconv.ParseInt(integer, 10, 64)
		return strconv.FormatInt(n+small, 10)
	}
	sign := ""
	carry := small
	if integer[0] == '-' {
		sign = "-"
		carry = -small
	}
	sum := []byte("0" + magnitude)
	for i := len(sum) - 1; carry != 0; i-- {
		carry += int64(sum[i] - '0')
		digit := (carry%10 + 10) % 10
		sum[i] = '0' + byte(digit)
		carry = (carry - digit) / 10
	}
	return sign + strings.TrimLeft(string(sum), "0")
}

// Int returns a whole number that fits in 64 bits, however it is spelt: 60, 60.0 or 6e1.
func (v Value) Int() (int64, bool) {
	if v.Kind() != Number {
		return 0, false
	}
	d := parseDecimal(string(v))
	zeros, err := strconv.Atoi(d.exponent)
	if err != nil || zeros < 0 || zeros > 19 {
		return 0, false
	}
	d.digits += strings.Repeat("0", zeros)
	d.exponent = "0"
	n, err := strconv.ParseInt(string(d.appendTo(nil)), 10, 64)
	return n, err == nil
}

// Numbers yields the literal of every number in v, at any depth.
func (v Value) Numbers() iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := 0; at < len(v); {
			switch c := v[at]; {
			case c == '"':
				at = endOfString(v, at)
			case c == '-' || '0' <= c && c <= '9':
				end := endOfValue(v, at)
				if !yield(string(v[at:end])) {
					return
				}
				at = end
			default:
				at++
			}
		}
	}
}
