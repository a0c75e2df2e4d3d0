package argschema

import (
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// edit tells what a person is to blame for from what the agent sent. Models often send arguments
// that break their own tool's schema, and those could be approved as they are. So a complaint is
// excused if the earlier arguments drew it too, and the edit left alone what it is about.
type edit struct {
	schema *compiledSchema
	args   *pair
	// earlier has the complaints about the earlier arguments, by pointer.
	earlier map[string][]complaint
	budget  *budget
}

func checkEdit(schema *compiledSchema, before, edited rawjson.Value, b *budget) ([]problem.Field, error) {
	before, edited = b.blankUntouched([]*jsonschema.Schema{schema.root}, before, edited)
	after, invalid, err := schema.validate(edited)
	if invalid == nil {
		return nil, err
	}
	e := edit{schema: schema, args: &pair{after: after}, earlier: map[string][]complaint{}, budget: b}
	// Earlier arguments that cannot be read excuse nothing.
	if old, wasInvalid, _ := schema.validate(before); wasInvalid != nil {
		e.args.before = old
		all, _ := b.complaints(wasInvalid, func(complaint) bool { return false })
		for _, c := range all {
			pointer := rawjson.Pointer("", c.path...)
			e.earlier[pointer] = append(e.earlier[pointer], c)
		}
	}
	_, blamed := b.complaints(invalid, e.isToBlame)
	var violations []problem.Field
	for _, c := range blamed[:min(len(blamed), problem.MaxFaults)] {
		violations = append(violations, describe(c.path, c.fault))
	}
	return violations, nil
}

func (e edit) isToBlame(c complaint) bool {
	if e.isKnockOn(c, always) {
		return false
	}
	part := e.args.at(c.path, e.budget)
	if part == nil {
		return true
	}
	earlier := e.earlier[rawjson.Pointer("", part.origin...)]
	e.budget.spend(1 + len(earlier)/64)
	at := slices.IndexFunc(earlier, c.repeats)
	return at < 0 || !e.leftAlone(c, earlier[at], part)
}

// isKnockOn reports a key that is only "unevaluated" because the subschema that declares it failed,
// which has complaints of its own.
func (e edit) isKnockOn(c complaint, next func(*jsonschema.Schema) []*jsonschema.Schema) bool {
	parent, unevaluated := strings.CutSuffix(c.schemaURL, "/unevaluatedProperties")
	return unevaluated && len(c.path) > 0 && e.budget.declares(next, e.schema.byLocation[parent], c.path[len(c.path)-1])
}

// leftAlone reports whether the edit kept what a complaint is about. For some keywords that is only
// one side of an object or a list, whose other parts may change.
func (e edit) leftAlone(c, earlier complaint, part *pair) bool {
	switch fault := c.fault.(type) {
	case *kind.Required, *kind.Dependency, *kind.DependentRequired, *kind.PropertyNames:
		return true
	case *kind.AdditionalProperties:
		member := part.at([]string{c.key}, e.budget)
		return member != nil && equal(member.before, member.after)
	case *kind.MinItems, *kind.MaxItems, *kind.MinProperties, *kind.MaxProperties:
		return size(part.before) == size(part.after)
	case *kind.UniqueItems:
		return !addsDuplicate(part)
	case *kind.Contains, *kind.MaxContains:
		return e.keepsContained(c, part)
	case *kind.MinContains:
		was, _ := earlier.fault.(*kind.MinContains)
		return len(fault.Got) == len(was.Got) && e.keepsContained(c, part)
	case *kind.Not:
		if s := e.schema.byLocation[c.schemaURL]; s != nil {
			return !e.budget.notices(s.Not, part.before, part.after)
		}
	case *kind.OneOf: // Several variants fit, as they did before, and each has checked the change.
		return size(part.after) > 0 || equal(part.before, part.after)
	case *kind.Format:
		if lacksOnlyZone(fault.Want, part.before) && lacksOnlyZone(fault.Want, part.after) {
			return true // The agent's own value shows that the tool takes local times, as Python's do.
		}
	}
	return equal(part.before, part.after) || e.isKnockOn(c, ever)
}

func (e edit) keepsContained(c complaint, list *pair) bool {
	s := e.schema.byLocation[c.schemaURL]
	for i := range size(list.after) {
		element := list.at([]string{strconv.Itoa(i)}, e.budget)
		if s == nil || element == nil || e.budget.notices(s.Contains, element.before, element.after) {
			return false
		}
	}
	return true
}

func size(value any) int {
	members, _ := value.(object)
	elements, _ := value.([]any)
	return len(members) + len(elements)
}

func addsDuplicate(list *pair) bool {
	seed := maphash.MakeSeed()
	count := func(value any) map[uint64]int {
		counts := map[uint64]int{}
		elements, _ := value.([]any)
		for _, element := range elements {
			counts[fingerprint(seed, element)]++
		}
		return counts
	}
	before := count(list.before)
	for element, copies := range count(list.after) {
		if copies > max(before[element], 1) {
			return true
		}
	}
	return false
}

func lacksOnlyZone(format string, value any) bool {
	text, _ := value.(string)
	layouts := map[string][]string{
		"date-time": {"2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime},
		"time":      {time.TimeOnly, "15:04"},
	}
	return slices.ContainsFunc(layouts[format], func(layout string) bool {
		_, err := time.Parse(layout, text)
		return err == nil
	})
}
