package dashboard

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/approval/stats"
	"github.com/approvald/approvald/internal/transport/wording"
)

// A chart has no viewBox. Its shapes are placed in percent, so that they follow the width of the
// screen while its text keeps its size.
type percent float64

func (p percent) String() string { return fmt.Sprintf("%.2f%%", float64(p)) }

func percentOf[N int | float64](part, whole N) percent {
	if whole == 0 {
		return 0
	}
	return percent(100 * float64(part) / float64(whole))
}

// chartAxes are the labels up the side and along the foot.
type chartAxes struct{ Levels, Dates []chartTick }

type chartTick struct {
	At    percent
	Label string
}

// dateTicks labels as many columns as fit on a phone, counting back from the latest.
func dateTicks(columns []stretch) (ticks []chartTick) {
	const most = 4
	for i := len(columns) - 1; i >= 0; i -= (len(columns) + most - 1) / most {
		ticks = append(ticks, chartTick{middleOf(i, len(columns)), columns[i].Short})
	}
	return ticks
}

func middleOf(column, columns int) percent { return percentOf(2*column+1, 2*columns) }

// outcomeSeries is one layer of the columns. Its Name is also its pattern's.
type outcomeSeries struct {
	Name, Label string
	count       func(stats.Tally) int
}

// Of is the series' share of a tally.
func (s outcomeSeries) Of(tally stats.Tally) figure { return figure(s.count(tally)) }

func sumOf(counters ...stats.Counter) func(stats.Tally) int {
	return func(tally stats.Tally) (sum int) {
		for _, counter := range counters {
			sum += tally[counter]
		}
		return sum
	}
}

type outcomeChart struct {
	chartAxes
	Series []outcomeSeries
	Blocks []chartBlock
}

type chartBlock struct {
	X, Y, Width, Height percent
	Series, Title       string
}

func chartOutcomes(columns []stretch) outcomeChart {
	chart := outcomeChart{Series: []outcomeSeries{
		{"approved", "Approved", sumOf(stats.Approved)},
		{"changed", "Edited or answered", sumOf(stats.Edited, stats.Responded)},
		{"rejected", "Rejected", sumOf(stats.Rejected)},
		{"lapsed", "Expired or cancelled", sumOf(stats.Expired, stats.Cancelled, stats.Withdrawn)},
		{"granted", "Under a grant", sumOf(stats.SavedByGrants)},
		{"ruled", "Decided by a rule", stats.Tally.ByRules},
	}}
	tallest := 1
	for _, column := range columns {
		tallest = max(tallest, column.Actions())
	}
	step := roundStep(tallest)
	top := (tallest + step - 1) / step * step
	for level := 0; level <= top; level += step {
		chart.Levels = append(chart.Levels, chartTick{100 - percentOf(level, top), figure(level).Short()})
	}
	chart.Dates = dateTicks(columns)

	width := 0.72 * percentOf(1, len(columns))
	for i, column := range columns {
		y := percent(100)
		for _, series := range chart.Series {
			if n := series.Of(column.Tally); n > 0 {
				height := percentOf(int(n), top)
				y -= height
				chart.Blocks = append(chart.Blocks, chartBlock{
					middleOf(i, len(columns)) - width/2, y, width, height, series.Name, fmt.Sprintf("%s. %s: %s", column.Label, series.Label, n),
				})
			}
		}
	}
	return chart
}

// roundStep is the least of 1, 2, 5, 10, 20 and so on that reaches a value in five steps.
func roundStep(value int) int {
	for magnitude := 1; ; magnitude *= 10 {
		for _, step := range []int{magnitude, 2 * magnitude, 5 * magnitude} {
			if 5*step >= value {
				return step
			}
		}
	}
}

type timeChart struct {
	chartAxes
	Median, Slow []chartPoint
}

// chartPoint has a line from the one before it, unless nothing was decided in that column.
type chartPoint struct {
	X, Y  percent
	From  *chartPoint
	Title string
}

// chartTimes is logarithmic, since one day's decisions take seconds and the next day's a weekend.
func chartTimes(columns []stretch) (chart timeChart) {
	const day = 24 * time.Hour
	least := time.Duration(math.MaxInt64)
	most := time.Duration(0)
	for _, column := range columns {
		if median := column.Percentile(50); median > 0 {
			least = min(least, median)
			most = max(most, column.Percentile(90))
		}
	}
	if most == 0 {
		return chart
	}
	levels := []time.Duration{time.Second, 10 * time.Second, time.Minute, 10 * time.Minute, time.Hour, 6 * time.Hour, 2 * day, 14 * day, 90 * day, 730 * day}
	above, _ := slices.BinarySearch(levels, least)
	first := min(max(above-1, 0), len(levels)-2)
	last, _ := slices.BinarySearch(levels, most)
	levels = levels[first : min(max(last, first+1), len(levels)-1)+1]
	low := levels[0]
	high := levels[len(levels)-1]
	heightOf := func(d time.Duration) percent {
		return 100 - percentOf(math.Log(float64(min(max(d, low), high))/float64(low)), math.Log(float64(high)/float64(low)))
	}
	for _, level := range levels {
		chart.Levels = append(chart.Levels, chartTick{heightOf(level), wording.Span(level)})
	}
	chart.Dates = dateTicks(columns)

	trace := func(percentile int, label string) (points []chartPoint) {
		var previous *chartPoint
		for i, column := range columns {
			took := column.Percentile(percentile)
			if took == 0 {
				previous = nil
				continue
			}
			point := chartPoint{middleOf(i, len(columns)), heightOf(took), previous, fmt.Sprintf("%s. %s: %s", column.Label, label, timeTaken(took))}
			points = append(points, point)
			previous = &point
		}
		return points
	}
	chart.Median = trace(50, "Median")
	chart.Slow = trace(90, "9 in 10 within")
	return chart
}

type ageBar struct {
	Label   string
	Pending figure
	Width   percent
}

func chartAges(backlog stats.Backlog) (bars []ageBar) {
	ages := stats.BacklogAges()
	for i, pending := range backlog.ByAge {
		label := "Over " + wording.Span(ages[i])
		if i == 0 {
			label = "Under " + wording.Span(ages[1])
		} else if i+1 < len(ages) {
			label = wording.Span(ages[i]) + " to " + wording.Span(ages[i+1])
		}
		// One old request among thousands must still show.
		bars = append(bars, ageBar{label, figure(pending), max(percentOf(pending, slices.Max(backlog.ByAge)), percent(min(pending, 1)))})
	}
	return bars
}
