package expr

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

// parseNumber reads a JSON number: an integer exactly or not at all, anything else as a double.
func parseNumber(literal string) ref.Val {
	if !strings.ContainsAny(literal, ".eE") {
		if signed, err := strconv.ParseInt(literal, 10, 64); err == nil {
			return types.Int(signed)
		}
		if unsigned, err := strconv.ParseUint(literal, 10, 64); err == nil {
			return types.Uint(unsigned)
		}
		return fail(CauseOutOfRange)
	}
	double, err := strconv.ParseFloat(literal, 64)
	if err != nil || double == 0 && !spellsZero(literal) {
		return fail(CauseOutOfRange)
	}
	return types.Double(double)
}

func spellsZero(literal string) bool {
	rest := strings.TrimLeft(literal, "-0.")
	return rest == "" || rest[0] == 'e' || rest[0] == 'E'
}

// compareNumbers orders two numbers exactly, and reports false if either is something else.
// CEL rounds an integer to a double first, which makes 2^53+1 equal to 2^53.
func compareNumbers(a, b ref.Val) (order int, ok bool) {
	switch a := a.(type) {
	case types.Int:
		switch b := b.(type) {
		case types.Int:
			return cmp.Compare(a, b), true
		case types.Uint:
			return compareIntToUint(a, b), true
		case types.Double:
			return compareToDouble(a, b, 1<<63), true
		}
	case types.Uint:
		switch b := b.(type) {
		case types.Int:
			return -compareIntToUint(b, a), true
		case types.Uint:
			return cmp.Compare(a, b), true
		case types.Double:
			return compareToDouble(a, b, 1<<64), true
		}
	case types.Double:
		switch b := b.(type) {
		case types.Int:
			return -compareToDouble(b, a, 1<<63), true
		case types.Uint:
			return -compareToDouble(b, a, 1<<64), true
		case types.Double:
			return cmp.Compare(a, b), true
		}
	}
	return 0, false
}

func compareIntToUint(signed types.Int, unsigned types.Uint) int {
	if signed < 0 {
		return -1
	}
	return cmp.Compare(types.Uint(signed), unsigned)
}

// compareToDouble relies on rounding keeping order: only a tie needs a second look, and then the
// double is a whole number. beyond is the least double that I cannot hold.
func compareToDouble[I types.Int | types.Uint](integer I, double, beyond types.Double) int {
	if order := cmp.Compare(types.Double(integer), double); order != 0 {
		return order
	}
	if double == beyond {
		return -1
	}
	return cmp.Compare(integer, I(double))
}

// finite fails infinity and NaN. Otherwise "NaN" would get past double(args.amount) > 100.
func finite(value ref.Val) ref.Val {
	if double, ok := value.(types.Double); ok && (math.IsNaN(float64(double)) || math.IsInf(float64(double), 0)) {
		return fail(CauseOutOfRange)
	}
	return value
}
