package admin

import (
	"fmt"
	"strings"

	"github.com/approvald/approvald/internal/approval/budget"
	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/policy"
	"github.com/approvald/approvald/internal/transport/wording"
)

// limitsByRule words the budget or the grants of each rule that has either.
func limitsByRule(rules *policy.Policy) map[string]string {
	limits := map[string]string{}
	for _, rule := range rules.Rules {
		switch {
		case rule.Budget != nil:
			limits[rule.Name] = describeBudget(rule.Budget)
		case rule.Grants > 0:
			limits[rule.Name] = "Grants of up to " + duration.Format(rule.Grants)
		}
	}
	return limits
}

func describeBudget(b *policy.Budget) string {
	var limits []string
	if b.Calls > 0 {
		limits = append(limits, wording.Count(int(b.Calls), "call", "calls"))
	}
	if b.Max != nil {
		limits = append(limits, budget.Decimal(b.Max)+" of "+b.Sum)
	}
	per := "agent"
	if len(b.Per) > 0 {
		per = strings.Join(b.Per, " and ")
	}
	return fmt.Sprintf("A budget of %s within %s, for each %s", strings.Join(limits, " and "), duration.Format(b.Within), per)
}
