package suggest

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

const (
	// maxConditions is how many arguments a rule may test.
	maxConditions = 2
	// maxChance is how often an argument that has nothing to do with the refusals may seem to explain them.
	maxChance = 0.05
	// maxAlternatives bounds a list of values, hosts, folders or commands in one rule.
	maxAlternatives = 30
)

// group is the calls that satisfy some terms.
type group struct {
	terms []term
	// approved is in order of time.
	approved, refused []*call
	// cutoff is the time of the latest call that a term was learned from, if any was.
	cutoff time.Time
	// tries is how many groups like this one the search looks at. The more there are, the likelier that one is clean by luck.
	tries float64
	// lucky means that chance could well be why the refusals fell outside it.
	lucky bool
}

// narrow returns the group's calls that satisfy one more term.
func (g group) narrow(t term, approved, refused []*call) group {
	g.terms = append(slices.Clip(g.terms), t)
	g.approved = approved
	g.refused = refused
	return g
}

// conditions leaves out the terms that only ask for an argument to be absent.
func (g group) conditions() (n int) {
	for _, t := range g.terms {
		if t.test != nil {
			n++
		}
	}
	return n
}

// learnedUntil is the time after which the group's calls only check its rule.
func (g group) learnedUntil() time.Time {
	if learned := earlier(g.approved); g.cutoff.IsZero() && len(learned) > 0 {
		return learned[len(learned)-1].asked
	}
	return g.cutoff
}

// learn returns the calls that a term may be learned from, and marks the group so that the check leaves them out.
func (g *group) learn() (approved, refused []*call) {
	g.cutoff = g.learnedUntil()
	isEarly := func(c *call) bool { return !c.asked.After(g.cutoff) }
	return filter(g.approved, isEarly), filter(g.refused, isEarly)
}

// splitEach divides groups by an argument that a rule must bound, or else require to be absent.
func splitEach(groups []group, arg *argument) (parts []group) {
	isAbsent := func(c *call) bool {
		value := c.args.Get(arg.path...)
		return value == nil || value.Kind() == rawjson.Null
	}
	for _, g := range groups {
		if absent := filter(g.approved, isAbsent); len(absent) >= minCalls && arg.mayBeAbsent {
			parts = append(parts, g.narrow(term{argument: arg}, absent, filter(g.refused, isAbsent)))
		}
		if !arg.masked && !arg.inList {
			parts = append(parts, g.split(arg)...)
		}
	}
	return parts
}

func (g group) split(arg *argument) []group {
	switch arg.role {
	case command:
		return g.splitByCommand(arg)
	case code:
		return g.splitByKey(arg, arithmeticKey, isArithmetic)
	case query:
		return g.splitByKey(arg, readOnlyKey, readsOnly)
	case file:
		return g.splitByFolder(arg)
	case address:
		return g.splitByHost(arg)
	case amount:
		return g.splitByRange(arg)
	case choice, plain:
	}
	return g.splitByKey(arg, valueKey, isAmong)
}

// splitByAny tries each argument that might tell the approved calls from the refused.
func (g group) splitByAny(free []*argument) (parts []group) {
	useful := 0
	for _, arg := range free {
		if slices.ContainsFunc(g.terms, func(t term) bool { return t.argument == arg }) {
			continue
		}
		if found := g.splitFreely(arg); len(found) > 0 {
			useful++
			parts = append(parts, found...)
		}
	}
	if useful == 0 {
		return nil
	}
	for i := range parts {
		part := &parts[i]
		part.lucky = part.terms[len(part.terms)-1].chance*g.tries*float64(useful) > maxChance
		part.tries = g.tries * float64(len(parts))
	}
	return parts
}

func (g group) splitFreely(arg *argument) []group {
	var parts []group
	if arg.isQuantity() {
		parts = g.splitByRange(arg)
	} else {
		parts = g.splitByKey(arg, valueKey, isAmong)
	}
	// A term that leaves every refusal in tells nothing apart.
	return slices.DeleteFunc(parts, func(part group) bool { return len(part.refused) == len(g.refused) })
}

// splitByKey makes a group of the calls whose argument has each key. A key is CEL, and is empty for a value that no term accepts.
func (g group) splitByKey(arg *argument, keyOf func(rawjson.Value) string, test test) (parts []group) {
	approved := map[string][]*call{}
	for _, c := range g.approved {
		key := ""
		if value, usable := c.value(arg); usable {
			key = keyOf(value)
		}
		approved[key] = append(approved[key], c)
	}
	refused := map[string][]*call{}
	for _, c := range g.refused {
		key := keyOf(c.args.Get(arg.path...))
		refused[key] = append(refused[key], c)
	}
	chance := chanceOfCells(approved, refused)
	for _, key := range slices.Sorted(maps.Keys(approved)) {
		if key != "" && enough(approved[key]) {
			t := term{argument: arg, test: test, operands: []string{key}, chance: chance}
			parts = append(parts, g.narrow(t, approved[key], refused[key]))
		}
	}
	return parts
}

// chanceOfCells bounds how likely refusals that fell at random would be to keep to so few calls' keys.
func chanceOfCells(approved, refused map[string][]*call) float64 {
	var all, refusals, touched int
	for key, calls := range refused {
		refusals += len(calls)
		touched += len(calls) + len(approved[key])
	}
	// Any other choice of as many keys, among those that are small enough, would have looked as good.
	rivals := len(refused)
	for key, calls := range approved {
		all += len(calls)
		if refused[key] == nil && len(calls) <= touched {
			rivals++
		}
	}
	return math.Exp(logChoose(rivals, len(refused))) * chanceWithin(refusals, touched, all+refusals)
}

// chanceWithin is the chance that refusals which fall at random among all calls fall within a given part of them.
func chanceWithin(refusals, part, all int) float64 {
	return math.Exp(logChoose(part, refusals) - logChoose(all, refusals))
}

func logChoose(n, k int) float64 {
	logFactorial := func(n int) float64 {
		log, _ := math.Lgamma(float64(n + 1))
		return log
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}

// merge joins groups that differ only in an operand of their last term, so that one rule lists several values.
func merge(groups []group) (merged []group) {
	positions := map[string]int{}
	for _, g := range groups {
		last := len(g.terms) - 1
		if last < 0 || len(g.terms[last].operands) != 1 {
			merged = append(merged, g)
			continue
		}
		shape := slices.Clone(g.terms)
		shape[last].operands = []string{""}
		at, found := positions[spell(shape)]
		if !found || len(merged[at].terms[last].operands) == maxAlternatives {
			positions[spell(shape)] = len(merged)
			g.terms = slices.Clone(g.terms)
			merged = append(merged, g)
			continue
		}
		into := &merged[at]
		into.terms[last].operands = slices.Concat(into.terms[last].operands, g.terms[last].operands)
		into.approved = slices.Concat(into.approved, g.approved)
		sortByTime(into.approved)
		if g.cutoff.After(into.cutoff) {
			into.cutoff = g.cutoff
		}
	}
	return merged
}
