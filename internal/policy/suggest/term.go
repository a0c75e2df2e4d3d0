package suggest

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// maxLiteralBytes keeps prose, which is seldom what a decision turned on, out of rules.
const maxLiteralBytes = 100

// term is a condition on one argument.
type term struct {
	argument *argument
	// test is nil where the argument must be absent.
	test test
	// operands are alternatives, in CEL.
	operands []string
	// chance is how likely the term would be to avoid the refusals so well if they fell at random.
	chance float64
}

// test writes CEL for an argument that is present.
type test func(argument string, operands []string) string

// spell writes terms as one expression, which is false and does not fail where an argument is missing.
func spell(terms []term) string {
	lines := make([]string, len(terms))
	for i, t := range terms {
		value, present := reference(t.argument.path)
		switch {
		case t.test != nil:
			lines[i] = present + " && " + t.test(value, t.operands)
		case t.argument.nulls > 0:
			lines[i] = "!(" + present + " && " + value + " != null)"
		case strings.Contains(present, " "):
			lines[i] = "!(" + present + ")"
		default:
			lines[i] = "!" + present
		}
	}
	return and(lines...)
}

// noOtherArguments writes the condition that a call has only the arguments that some approved calls had.
// It is for a tool that is never allowed whole, where one more (a currency, a method, a user) can undo the bounds.
func (all *arguments) noOtherArguments(approved []*call) string {
	if len(all.bounded)+len(all.amounts) == 0 {
		return ""
	}
	runsCommands := all.has(command)
	names := map[string]bool{}
	for _, c := range approved {
		for name, value := range c.args.Members() {
			// An empty list or object says nothing of what a full one would do to a command.
			if text := string(value); !runsCommands || text != "{}" && text != "[]" {
				names[name] = true
			}
		}
	}
	maps.DeleteFunc(names, func(name string, _ bool) bool { return !isPrintable(name) })
	return "args.all(name, " + isAmong("name", quoteAll(slices.Sorted(maps.Keys(names)))) + ")"
}

func and(conditions ...string) string {
	return strings.Join(slices.DeleteFunc(conditions, func(condition string) bool { return condition == "" }), "\n&& ")
}

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

const reservedWords = "as break const continue else false for function if import in let loop namespace null package return true var void while"

// reference returns the CEL for an argument, and for whether it is there.
func reference(path []string) (value, present string) {
	value = "args"
	var guards []string
	for _, key := range path {
		if identifier.MatchString(key) && !slices.Contains(strings.Fields(reservedWords), key) {
			value += "." + key
			guards = append(guards, "has("+value+")")
		} else {
			guards = append(guards, quote(key)+" in "+value)
			value += "[" + quote(key) + "]"
		}
	}
	return value, strings.Join(guards, " && ")
}

// quote writes valid text as a CEL string, whose escapes include all of Go's.
func quote(text string) string { return strconv.Quote(text) }

func quoteAll(texts []string) []string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return quoted
}

func list(operands []string) string { return "[" + strings.Join(operands, ", ") + "]" }

func isPrintable(text string) bool { return utf8.ValidString(text) && !display.Line(text).HasHidden() }

func isAmong(argument string, values []string) string {
	if len(values) == 1 {
		return argument + " == " + values[0]
	}
	return argument + " in " + list(values)
}

func valueKey(value rawjson.Value) string {
	if value.Kind() == rawjson.Boolean {
		return string(value)
	}
	if whole, ok := value.Int(); ok {
		return strconv.FormatInt(whole, 10)
	}
	if value.Kind() == rawjson.String && len(value) <= maxLiteralBytes {
		if text := string(value.Text()); isPrintable(text) {
			return quote(text)
		}
	}
	return ""
}
