package replay

import "slices"

const maxExamples = 50

// Change counts the calls that had one treatment, and that the draft would have given another.
type Change struct {
	From, To Treatment
	Count    int
	// Examples has one for each tool and pair of rules, so that a busy tool cannot hide a rare one.
	Examples []Example
	// Unlisted counts the calls that no example stands for.
	Unlisted int
}

// Example stands for Count calls of one tool that moved from one rule to another.
type Example struct {
	Call
	// Each is empty where no rule matched.
	FromRule, ToRule string
	Count            int
}

func noChanges() (changes []Change) {
	treatments := []Treatment{Allowed, Reviewed, Denied}
	for _, from := range treatments {
		for _, to := range treatments {
			if from != to {
				changes = append(changes, Change{From: from, To: to})
			}
		}
	}
	return changes
}

func (r *Report) countChange(call Call, before, after verdict) {
	for i, change := range r.Changes {
		if change.From == before.treatment && change.To == after.treatment {
			r.Changes[i].add(Example{Call: call, FromRule: before.rule, ToRule: after.rule, Count: 1})
		}
	}
}

func (c *Change) add(call Example) {
	c.Count++
	alike := slices.IndexFunc(c.Examples, func(e Example) bool {
		return e.Tool == call.Tool && e.FromRule == call.FromRule && e.ToRule == call.ToRule
	})
	switch {
	case alike >= 0:
		c.Examples[alike].Count++
	case len(c.Examples) < maxExamples:
		c.Examples = append(c.Examples, call)
	default:
		c.Unlisted++
	}
}
