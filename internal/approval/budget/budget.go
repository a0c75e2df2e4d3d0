// Package budget says how much an allow rule may allow within a sliding window of time.
//
// Amounts are exact decimals, so that 0.1 and 0.2 fit a limit of 0.3. The package only does the sums:
// the store keeps what was spent, and checks each charge again under a lock.
package budget

import (
	"fmt"
	"math/big"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/platform/duration"
)

// Limits bound what one budget may spend within any span of time of one length.
type Limits struct {
	Within time.Duration
	// Calls is 0, and Max is nil, where that is not limited.
	Calls int64
	Max   *big.Rat
}

// Usage is a number of calls, and what their amounts add up to. The zero value is nothing.
type Usage struct {
	Calls  int64
	Amount *big.Rat
}

// Plus adds two usages.
func (u Usage) Plus(other Usage) Usage {
	return Usage{u.Calls + other.Calls, new(big.Rat).Add(orZero(u.Amount), orZero(other.Amount))}
}

// Admit reports whether a total is within the limits.
func (l Limits) Admit(total Usage) bool {
	return (l.Calls == 0 || total.Calls <= l.Calls) && (l.Max == nil || orZero(total.Amount).Cmp(l.Max) <= 0)
}

// Key names one budget: a rule, and one value of its per. It holds that value in clear, so it is never stored.
type Key string

// Charge is what allowing calls takes from one budget.
type Charge struct {
	Key    Key
	Limits Limits
	Usage  Usage
	// Masked means that the policy may mask the amounts, so that people are not shown their sum.
	Masked bool
}

// Fits reports whether there is room for the charge after what was spent.
func (c Charge) Fits(spent Usage) bool { return c.Limits.Admit(spent.Plus(c.Usage)) }

// Describe tells a reviewer what was spent before a charge that did not fit.
func (c Charge) Describe(spent Usage) string {
	calls := fmt.Sprintf("%d calls", spent.Calls)
	if c.Limits.Calls > 0 {
		calls = fmt.Sprintf("%d of its %d calls", spent.Calls, c.Limits.Calls)
	} else if spent.Calls == 1 {
		calls = "1 call"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "In the last %s it has spent %s", duration.Format(c.Limits.Within), calls)
	switch {
	case c.Limits.Max == nil:
	case c.Masked:
		text.WriteString(", with amounts that are masked")
	default:
		fmt.Fprintf(&text, ", and %s of its %s; this call would add %s", Decimal(spent.Amount), Decimal(c.Limits.Max), Decimal(c.Usage.Amount))
	}
	return text.String() + "."
}

// Decimal writes an amount in full. Nil is 0.
func Decimal(amount *big.Rat) string {
	digits, _ := orZero(amount).FloatPrec() // Every amount was read from a decimal.
	return orZero(amount).FloatString(digits)
}

func orZero(amount *big.Rat) *big.Rat {
	if amount == nil {
		return new(big.Rat)
	}
	return amount
}
