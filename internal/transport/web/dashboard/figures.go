package dashboard

import (
	"fmt"
	"math"
	"net/url"
	"strconv"
	"time"

	"github.com/approvald/approvald/internal/approval/stats"
	"github.com/approvald/approvald/internal/transport/web/site"
)

// figure is a count that prints with its thousands apart.
type figure int

func (f figure) String() string {
	if f < 1000 {
		return strconv.Itoa(int(f))
	}
	return fmt.Sprintf("%s,%03d", f/1000, int(f%1000))
}

// Short fits beside a chart.
func (f figure) Short() string {
	switch {
	case f >= 1e6:
		return fmt.Sprintf("%gM", float64(f)/1e6)
	case f >= 1e4:
		return fmt.Sprintf("%gk", float64(f)/1e3)
	}
	return f.String()
}

// timeTaken is finer than span, which would show 119 minutes as 1 h.
func timeTaken(d time.Duration) string {
	in := func(unit time.Duration, name string) string {
		amount := float64(d) / float64(unit)
		if amount < 10 {
			return fmt.Sprintf("%g %s", math.Round(10*amount)/10, name)
		}
		return fmt.Sprintf("%.0f %s", amount, name)
	}
	switch {
	case d == 0:
		return "–"
	case d < time.Second:
		return "under 1 s"
	case d < time.Minute:
		return in(time.Second, "s")
	case d < time.Hour:
		return in(time.Minute, "min")
	case d < 48*time.Hour:
		return in(time.Hour, "h")
	}
	return in(24*time.Hour, "days")
}

// figures words a tally for a template.
type figures struct{ stats.Tally }

func (f figures) Volume() figure   { return figure(f.Actions()) }
func (f figures) ByRule() figure   { return figure(f.ByRules()) }
func (f figures) ByGrant() figure  { return figure(f.Tally[stats.SavedByGrants]) }
func (f figures) TooQuick() figure { return figure(f.Tally[stats.TooQuick]) }
func (f figures) Approved() string { return f.rate(stats.Approved) }
func (f figures) Edited() string   { return f.rate(stats.Edited) }
func (f figures) Rejected() string { return f.rate(stats.Rejected) }
func (f figures) Expired() string  { return f.rate(stats.Expired) }
func (f figures) Median() string   { return timeTaken(f.Percentile(50)) }
func (f figures) Slow() string     { return timeTaken(f.Percentile(90)) }

func (f figures) Denied() figure       { return figure(f.Tally[stats.Denied]) }
func (f figures) RulesSaved() figure   { return figure(f.SavedByRules()) }
func (f figures) RulesAllowed() figure { return f.RulesSaved() - f.Denied() }

// Unasked is the share of all actions that needed no review.
func (f figures) Unasked() string {
	if f.Volume() == 0 {
		return "–"
	}
	return asPercent(float64(f.RulesSaved()+f.ByGrant()) / float64(f.Volume()))
}

func (f figures) rate(counter stats.Counter) string {
	if f.Volume() == f.ByRule()+f.ByGrant() {
		return "–"
	}
	return asPercent(f.Rate(counter))
}

// asPercent never rounds to none or to all, since the rare rejection is what an operator looks for.
func asPercent(share float64) string {
	switch rate := 100 * share; {
	case rate > 0 && rate < 1:
		return "<1%"
	case rate > 99 && rate < 100:
		return ">99%"
	default:
		return fmt.Sprintf("%.0f%%", rate)
	}
}

// dashboardPeriod is one choice of how far to look back. It has so many columns, each one Unit long.
type dashboardPeriod struct {
	Name, Label, Unit string
	columns           int
}

func dashboardPeriods() []dashboardPeriod {
	return []dashboardPeriod{{"7d", "7 days", "day", 7}, {"30d", "30 days", "day", 30}, {"13w", "13 weeks", "week", 13}, {"12m", "12 months", "month", 12}}
}

// stretch is the days that one column of a chart covers.
type stretch struct {
	figures
	Label, Short string
	since        string
}

// stretches are empty and in order. The last one ends today.
func (p dashboardPeriod) stretches(today time.Time) (columns []stretch) {
	for back := p.columns - 1; back >= 0; back-- {
		start := today.AddDate(0, 0, -back)
		label := "Mon 2 Jan"
		short := "2 Jan"
		switch p.Unit {
		case "week":
			start = today.AddDate(0, 0, -7*back-6)
			label = "Week from 2 Jan"
		case "month":
			start = today.AddDate(0, -back, 1-today.Day())
			label = "January 2006"
			short = "Jan"
		}
		columns = append(columns, stretch{figures{stats.Tally{}}, start.Format(label), start.Format(short), start.Format(time.DateOnly)})
	}
	return columns
}

// addDays adds each day, which come in order, to its column.
func addDays(columns []stretch, days []stats.Row) {
	at := 0
	for _, day := range days {
		for at+1 < len(columns) && columns[at+1].since <= day.Name {
			at++
		}
		for counter, n := range day.Tally {
			columns[at].Tally[counter] += n
		}
	}
}

// breakdown is a table by tool, agent or reviewer. All but the busiest are folded away.
type breakdown struct {
	Dimension     stats.Dimension
	Busiest, Rest breakdownRows
}

type breakdownRows struct {
	Dimension stats.Dimension
	Caption   string
	Rows      []breakdownRow
}

// Link is the history of one tool or agent.
func (b breakdownRows) Link(name string) string {
	return site.Link("/history", url.Values{string(b.Dimension): {name}})
}

type breakdownRow struct {
	Name string
	figures
}

func breakDown(dimension stats.Dimension, tallies []stats.Row) breakdown {
	rows := make([]breakdownRow, len(tallies))
	for i, tally := range tallies {
		rows[i] = breakdownRow{tally.Name, figures{tally.Tally}}
	}
	shown := min(len(rows), 10)
	return breakdown{
		dimension,
		breakdownRows{dimension, "The busiest " + string(dimension) + "s", rows[:shown]},
		breakdownRows{dimension, "The other " + string(dimension) + "s", rows[shown:]},
	}
}
