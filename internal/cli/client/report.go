package client

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/cli/output"
	"github.com/approvald/approvald/internal/platform/duration"
	approvald "github.com/approvald/approvald/sdk/go"
)

func reportCommand() *cobra.Command {
	var flags clientFlags
	var period approvald.StatsOptions
	var daily bool
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Show the backlog, and how tools, agents and reviewers have fared",
		Long: `Print the findings, the backlog, and a table each for tools, agents and reviewers, with a viewer's or
an admin's key. It counts whole UTC days, by default the last 30. docs/reference/stats.md defines the figures.`,
		Example: `  approvald report --since 7d
  approvald report --since 2026-01-01 --until 2026-01-31 --daily`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := flags.connect()
			if err != nil {
				return err
			}
			stats, err := client.Stats(cmd.Context(), period)
			if err != nil {
				return err
			}
			if flags.json {
				return output.JSON(cmd.OutOrStdout(), stats.Raw)
			}
			return printReport(newSheet(cmd.OutOrStdout()), stats, daily)
		},
	}
	flags.register(cmd)
	cmd.Flags().Var(timeFlag{&period.Since}, "since", "the first UTC `day`: a date, or an age such as 7d (default: 29 days before --until)")
	cmd.Flags().Var(timeFlag{&period.Until}, "until", "the last UTC `day` (default: today)")
	cmd.Flags().BoolVar(&daily, "daily", false, "add a table with a row for each day")
	return cmd
}

func printReport(page *sheet, stats *approvald.Stats, daily bool) error {
	page.line("Findings")
	for _, finding := range stats.Findings {
		page.sentence("  %s: %s", nameCell(finding.Name), finding.Detail)
	}
	if len(stats.Findings) == 0 {
		page.line("  None.")
	}
	describeBacklog(page, stats.Backlog)
	page.line("")
	page.sentence("Closed from %s to %s (UTC): %s", stats.Since, stats.Until, count(stats.Total.Actions, "action"))
	if stats.Total.Actions == 0 {
		return page.flush()
	}
	total := stats.Total
	page.sentence("Reviews saved: %d by rules and %d by grants (%s)",
		total.SavedByRules, total.SavedByGrants, percent(float64(total.SavedByRules+total.SavedByGrants)/float64(total.Actions)))
	total.Name = "(all)"
	describeTallies(page, "TOOL", append(slices.Clip(stats.Tools), total))
	describeTallies(page, "AGENT", stats.Agents)
	describeReviewers(page, stats.Reviewers)
	if daily {
		describeTallies(page, "DAY", stats.Days)
	}
	describeFootnotes(page, stats)
	return page.flush()
}

func describeFootnotes(page *sheet, stats *approvald.Stats) {
	page.line("\nALLOW and DENY count the decisions of rules and grants, and the rates are shares of the rest.")
	if total := stats.Total; total.Cancelled+total.Withdrawn+total.Responded > 0 {
		page.sentence("That rest includes %d cancelled by people, %d withdrawn and %d answered with a message.",
			total.Cancelled, total.Withdrawn, total.Responded)
	}
	if stats.Total.AllowedOnTimeout > 0 {
		page.sentence("ALLOW includes %s that no person decided by the deadline.", count(stats.Total.AllowedOnTimeout, "action"))
	}
	page.line("MEDIAN and P90 are the time from the ask to people's decision.")
	if stats.UnlistedActions > 0 {
		page.sentence("There are too many tools to list: (all) includes %s of others.", count(stats.UnlistedActions, "action"))
	}
}

func describeBacklog(page *sheet, backlog approvald.Backlog) {
	if backlog.Pending == 0 {
		page.line("\nBacklog: nothing is pending")
		return
	}
	page.line("")
	page.sentence("Backlog: %d pending, the oldest for %s", backlog.Pending, roughly(seconds(backlog.OldestSeconds)))
	var rows [][]string
	for i, band := range backlog.ByAge {
		from := duration.Format(time.Duration(band.FromSeconds) * time.Second)
		age := from + " or more"
		if i+1 < len(backlog.ByAge) {
			age = from + " to " + duration.Format(time.Duration(backlog.ByAge[i+1].FromSeconds)*time.Second)
		}
		if band.Pending > 0 {
			rows = append(rows, []string{age, fmt.Sprint(band.Pending)})
		}
	}
	page.table([]string{"AGE", "PENDING"}, rows)
}

func describeTallies(page *sheet, subject string, tallies []approvald.Tally) {
	rows := make([][]string, len(tallies))
	for i, t := range tallies {
		rates := []string{percent(t.ApproveRate), percent(t.EditRate), percent(t.RejectRate), percent(t.ExpireRate)}
		if t.Actions == t.Allowed+t.Denied { // They would be shares of nothing.
			clear(rates)
		}
		rows[i] = slices.Concat([]string{nameCell(t.Name), fmt.Sprint(t.Actions), fmt.Sprint(t.Allowed), fmt.Sprint(t.Denied)}, rates, timeCells(t))
	}
	page.line("")
	page.table([]string{subject, "ACTIONS", "ALLOW", "DENY", "APPROVE", "EDIT", "REJECT", "EXPIRE", "MEDIAN", "P90"}, rows)
}

func describeReviewers(page *sheet, tallies []approvald.Tally) {
	if len(tallies) == 0 {
		return
	}
	rows := make([][]string, len(tallies))
	for i, t := range tallies {
		cells := []string{nameCell(t.Name), fmt.Sprint(t.Actions), percent(t.ApproveRate), percent(t.EditRate), percent(t.RejectRate)}
		rows[i] = append(append(cells, timeCells(t)...), fmt.Sprint(t.TooQuick))
	}
	page.line("")
	page.table([]string{"REVIEWER", "VOTES", "APPROVE", "EDIT", "REJECT", "MEDIAN", "P90", "TOO QUICK"}, rows)
}

func timeCells(t approvald.Tally) []string {
	cells := make([]string, 2)
	for i, value := range []float64{t.MedianSeconds, t.P90Seconds} {
		switch {
		case t.Approved+t.Edited+t.Rejected+t.Responded == 0:
		case value < 1:
			cells[i] = "<1s"
		default:
			cells[i] = roughly(seconds(value))
		}
	}
	return cells
}

func seconds(value float64) time.Duration { return time.Duration(value * float64(time.Second)) }
