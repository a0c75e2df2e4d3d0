package suggest

import (
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

const (
	// Beyond this, a float64 no longer holds every whole number.
	maxExact = 1 << 53
	// decimalPattern is an amount that is written as text, such as "12.50".
	decimalPattern = `^[0-9]+([.][0-9]+)?$`
)

var decimal = regexp.MustCompile(decimalPattern)

// interval includes its ends.
type interval struct{ low, high float64 }

// splitByRange finds the stretch of a number that was approved most with no refusal in it. It learns that
// from the earlier calls, and the ends are then drawn in to values that somebody approved.
func (g group) splitByRange(arg *argument) []group {
	approved, refused := g.learn()
	learned, ok := widestClean(numbersOf(approved, arg), numbersOf(refused, arg))
	if !ok {
		return nil
	}
	inside := filter(g.approved, learned.holdsFor(arg))
	if !enough(inside) {
		return nil
	}
	values := numbersOf(inside, arg)
	seen := interval{values[0], values[len(values)-1]}
	// A smaller payment is no greater risk, unless somebody has refused one.
	if below := (interval{0, seen.low}); arg.role == amount && !slices.ContainsFunc(g.refused, below.holdsFor(arg)) {
		seen.low = 0
	}
	part := g.narrow(term{argument: arg, test: seen.test(arg)}, inside, filter(g.refused, seen.holdsFor(arg)))
	all := len(g.approved) + len(g.refused)
	chance := chanceWithin(len(g.refused), all-len(inside), all)
	if slices.ContainsFunc(g.refused, interval{math.Inf(-1), seen.low}.holdsFor(arg)) {
		chance *= float64(len(g.refused)) // It is the best of all the gaps between refusals.
	}
	part.terms[len(part.terms)-1].chance = chance
	if arg.role == amount && len(g.refused) > 0 {
		part.lucky = chance*g.tries > maxChance
	}
	return []group{part}
}

// widestClean takes sorted values. Its answer leaves room for later ones, up to twice as much or the next refusal.
func widestClean(approved, refused []float64) (best interval, ok bool) {
	most := 0
	fences := slices.Concat([]float64{math.Inf(-1)}, refused, []float64{math.Inf(1)})
	for i := range len(fences) - 1 {
		gap := interval{math.Nextafter(fences[i], math.Inf(1)), math.Nextafter(fences[i+1], math.Inf(-1))}
		from, _ := slices.BinarySearch(approved, gap.low)
		to, _ := slices.BinarySearch(approved, fences[i+1])
		if to-from > most {
			most = to - from
			values := approved[from:to]
			best = interval{max(gap.low, min(values[0], 0)), min(gap.high, max(2*withoutOutliers(values), 1))}
		}
	}
	return best, most > 0
}

// withoutOutliers returns the largest of sorted values that is near the rest, so that one huge payment does not set the bound.
func withoutOutliers(values []float64) float64 {
	usual := values[(len(values)-1)*9/10]
	end, _ := slices.BinarySearch(values, math.Nextafter(max(usual, 3*usual), math.Inf(1)))
	return values[end-1]
}

func (r interval) holdsFor(arg *argument) func(*call) bool {
	return func(c *call) bool {
		number, ok := c.number(arg)
		return ok && r.low <= number && number <= r.high
	}
}

func (r interval) test(arg *argument) test {
	return func(argument string, _ []string) string {
		guard := ""
		if arg.isText() {
			guard = argument + ".matches(" + quote(decimalPattern) + ") && "
		}
		number := asNumber(arg)
		return guard + number + " >= " + spellNumber(r.low) + " && " + number + " <= " + spellNumber(r.high)
	}
}

// asNumber returns the CEL for an argument's value as a number.
func asNumber(arg *argument) string {
	value, _ := reference(arg.path)
	if arg.isText() {
		return "double(" + value + ")"
	}
	return value
}

func spellNumber(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

func numbersOf(calls []*call, arg *argument) (sorted []float64) {
	for _, c := range calls {
		if number, ok := c.number(arg); ok {
			sorted = append(sorted, number)
		}
	}
	slices.Sort(sorted)
	return sorted
}

// number is not ok for a negative amount, which no budget takes.
func (c *call) number(arg *argument) (number float64, ok bool) {
	value, usable := c.value(arg)
	text := string(value)
	if arg.isText() {
		text = string(value.Text())
		usable = usable && decimal.MatchString(text)
	} else {
		usable = usable && value.Kind() == rawjson.Number
	}
	if !usable {
		return 0, false
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && math.Abs(number) < maxExact && (number >= 0 || arg.role != amount)
}
