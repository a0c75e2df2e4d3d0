package suggest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/approval/mask"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/wordlist"
)

const (
	// maxArguments is how many of a tool's are told apart.
	maxArguments = 200
	// maxFree is how many are tried as an explanation for refusals.
	maxFree = 8
	// No condition is written on an argument that lies deeper than this.
	maxDepth = 3
)

// arguments is what has been seen of a tool's arguments, nested ones included.
type arguments struct {
	byPath map[string]*argument
	calls  int

	// The rest is set by assignRoles. A rule must bound each of bounded and amounts, and may test any of free.
	bounded, amounts, free []*argument
	movesMoney             bool
	// namesAmount means that an argument is an amount by its own name or values.
	namesAmount bool
	// obstacle says why no rule can be safe, if that is so.
	obstacle string
}

// argument is one place in a tool's arguments that holds text, a number or a list of those.
type argument struct {
	path []string
	role role
	// inList means that it lies within the entries of a list, where no term reaches. path then leads to the list.
	inList bool
	// name is its own key.
	name string
	// masked means that a policy hides all of it, in some call.
	masked      bool
	mayBeAbsent bool

	seen, texts, numbers, nulls, lists int
	// absolute counts the texts that start with a slash, and decimals those that spell a number.
	absolute, decimals int
	// looks counts the values that look as if they had each role.
	looks map[role]int
	// phrases counts the texts that are more than one plain word.
	phrases int
}

// place is where a walk through one call's arguments has got to.
type place struct {
	path   []string
	name   string
	inList bool
	masked bool
}

// observe notes one call's arguments, and returns about how much more memory they now take.
func (all *arguments) observe(args, shown rawjson.Value) (grown int) {
	if all.byPath == nil {
		all.byPath = map[string]*argument{}
	}
	all.calls++
	if shown == nil {
		shown = args
	}
	return all.walk(place{}, args, shown)
}

func (all *arguments) walk(at place, value, shown rawjson.Value) (grown int) {
	at.masked = at.masked || shown == nil || shown.Kind() == rawjson.String && len(shown) == len(mask.Mask)+2 && shown.Text() == mask.Mask
	switch value.Kind() {
	case rawjson.Object:
		for pair := range rawjson.Pairs(value, shown) {
			if pair.From == nil {
				all.obstacle = "A masked value appears in the name of one of its arguments."
			} else {
				grown += all.walk(at.member(pair.Key), pair.From, pair.To)
			}
		}
	case rawjson.Array:
		for _, element := range value.Elements() {
			if kind := element.Kind(); kind == rawjson.Object || kind == rawjson.Array {
				inside := at
				inside.inList = true
				grown += all.walk(inside, element, element)
			} else {
				grown += all.note(at, element, true)
			}
		}
	default:
		grown = all.note(at, value, false)
	}
	return grown
}

func (at place) member(key string) place {
	at.name = key
	// A rule may name what is masked, but not the keys inside it.
	if at.inList = at.inList || at.masked || len(at.path) == maxDepth; !at.inList {
		at.path = append(slices.Clip(at.path), key)
	}
	return at
}

func (all *arguments) note(at place, value rawjson.Value, listed bool) (grown int) {
	key := strings.Join(at.path, "\x00")
	if at.inList {
		key += "\x00\x00" + at.name
	}
	arg := all.byPath[key]
	if arg == nil {
		if len(all.byPath) == maxArguments || len(key) > maxValueBytes {
			all.obstacle = "Its arguments have too many different names to learn from."
			return 0
		}
		arg = &argument{path: at.path, name: at.name, inList: at.inList, looks: map[role]int{}}
		all.byPath[key] = arg
		grown = 2 * (overhead + len(key))
	}
	arg.masked = arg.masked || at.masked
	arg.seen++
	if listed {
		arg.lists++
	}
	switch value.Kind() {
	case rawjson.Null:
		arg.nulls++
	case rawjson.Number:
		arg.numbers++
	case rawjson.String:
		arg.texts++
		text := string(value.Text())
		arg.looks[roleOfText(text)]++
		if strings.HasPrefix(text, "/") {
			arg.absolute++
		}
		if decimal.MatchString(text) {
			arg.decimals++
		}
		if !isWord(text) {
			arg.phrases++
		}
	}
	return grown
}

// assignRoles decides what a rule for the tool must say, once every call has been seen.
func (all *arguments) assignRoles(tool string) {
	toolName := wordlist.Split(tool)
	var seen []*argument
	for _, key := range slices.Sorted(maps.Keys(all.byPath)) {
		seen = append(seen, all.byPath[key])
	}
	slices.SortStableFunc(seen, func(a, b *argument) int { return cmp.Compare(b.seen, a.seen) })
	for _, arg := range seen {
		arg.role = arg.findRole(toolName)
	}
	if runs := roleOfTool(toolName); runs != plain && !all.has(command, code, query) {
		all.assignToText(seen, runs)
	}
	all.namesAmount = all.has(amount)
	all.movesMoney = all.namesAmount || movesMoney(toolName) || !onlyReads(toolName) && slices.ContainsFunc(seen, (*argument).isMeansOfPayment)

	for _, arg := range seen {
		arg.role = all.roleInContext(arg)
		arg.mayBeAbsent = arg.role != amount || len(all.amounts) > 0
		switch {
		case arg.role == plain:
			if len(all.free) < maxFree && !arg.masked && !arg.inList && arg.lists == 0 && arg.mayBeShown() {
				all.free = append(all.free, arg)
			}
		case !isPrintable(strings.Join(arg.path, "")) || len(arg.path) == 0:
			all.obstacle = "It takes " + string(arg.role) + " under a name that a rule cannot show."
		case arg.role == amount:
			all.amounts = append(all.amounts, arg)
		default:
			all.bounded = append(all.bounded, arg)
		}
		if arg.masked && arg.role != plain && arg.seen >= all.calls {
			all.obstacle = "It takes " + string(arg.role) + ", which a rule would have to bound, and which is masked."
		}
	}
	// A choice comes first, so that the commands, folders or hosts that follow are learned for each of its values.
	slices.SortStableFunc(all.bounded, func(a, b *argument) int { return cmp.Compare(a.role.order(), b.role.order()) })
}

// assignToText is for a tool whose name says that it runs something, and whose arguments do not say which of them that is.
func (all *arguments) assignToText(seen []*argument, runs role) {
	found := false
	for _, arg := range seen {
		if arg.texts > 0 && arg.role == plain && !wordlist.Split(arg.name).Mentions(remarkWords) {
			arg.role = runs
			found = true
		}
	}
	if !found {
		all.obstacle = "Its name says that it runs " + string(runs) + ", and no argument shows what."
	}
}

func (all *arguments) has(roles ...role) bool {
	for _, arg := range all.byPath {
		if slices.Contains(roles, arg.role) {
			return true
		}
	}
	return false
}

// isQuantity is true of a number whose size means something, as an id's does not.
func (arg *argument) isQuantity() bool {
	return arg.numbers > arg.texts && !wordlist.Split(arg.name).EndsIn(idWords)
}

// spellsQuantity is true of a number that is always written as text, unless it names something, as an account's does.
func (arg *argument) spellsQuantity() bool {
	return arg.decimals > 0 && arg.decimals == arg.texts && !wordlist.Split(arg.name).EndsIn(idWords+" "+numberedWords)
}

func (arg *argument) isText() bool { return arg.texts > arg.numbers }

// mayBeShown is false for what is likely a secret, though no rule masks it.
func (arg *argument) mayBeShown() bool {
	return len(arg.path) > 0 && isPrintable(strings.Join(arg.path, "")) && !wordlist.Split(strings.Join(arg.path, " ")).Mentions(secretWords)
}
