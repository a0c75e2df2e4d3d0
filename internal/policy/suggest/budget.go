package suggest

import (
	"math"
	"slices"
	"time"
)

const (
	budgetWindow = 24 * time.Hour
	budgetWithin = "24h"
)

// budget is a rule's, as it is written.
type budget struct {
	Within string `json:"within"        yaml:"within"`
	Calls  int    `json:"calls"         yaml:"calls"`
	Sum    string `json:"sum,omitempty" yaml:"sum,omitempty"`
	Max    int64  `json:"max,omitempty" yaml:"max,omitempty"`
}

// newBudget lets each agent do no more in a day than people approved for any one of them on its busiest day.
func newBudget(calls []*call, amounts []*argument, terms []term) *budget {
	b := &budget{Within: budgetWithin, Calls: int(peak(calls, func(*call) float64 { return 1 }))}
	for _, arg := range amounts {
		if !slices.ContainsFunc(terms, func(t term) bool { return t.argument == arg && t.test != nil }) {
			continue
		}
		most := peak(calls, func(c *call) float64 {
			number, _ := c.number(arg)
			return number
		})
		if limit := int64(math.Ceil(min(most, maxExact))); limit > b.Max {
			b.Sum = asNumber(arg)
			b.Max = limit
		}
	}
	return b
}

// peak returns the most that one agent's calls add up to within the window.
func peak(calls []*call, size func(*call) float64) (most float64) {
	for _, own := range byAgent(calls) {
		sum := 0.0
		oldest := 0
		for _, c := range own {
			sum += size(c)
			for ; c.asked.Sub(own[oldest].asked) >= budgetWindow; oldest++ {
				sum -= size(own[oldest])
			}
			most = max(most, sum)
		}
	}
	return most
}
