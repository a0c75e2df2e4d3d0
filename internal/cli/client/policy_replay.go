package client

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/cli/output"
	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/sdk/go/oapi"
)

func policyTestCommand() *cobra.Command {
	var flags clientFlags
	var options approvald.ReplayOptions
	cmd := &cobra.Command{
		Use:   "test DRAFT",
		Short: "Replay a draft over past approvals, and change nothing",
		Long: `Replay a draft over closed approvals, with an admin's key. It changes nothing, and exits 0 whatever it finds.

It prints how many calls would move among allowed, reviewed and denied, with an example for each
tool, and the cause and an example wherever an expression would fail. It also lists the newest 50
calls that the draft would have allowed and a person stopped or changed; --json has up to 1,000.`,
		Example: `  approvald policy test draft.yaml --created-after 30d`,
		Args:    oneFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			client, err := flags.connect()
			if err != nil {
				return err
			}
			draft, err := readPolicyFile(cmd, args[0])
			if err != nil {
				return err
			}
			replay, err := client.TestPolicy(cmd.Context(), draft.document, options)
			if err != nil {
				return draft.printFaults(cmd, err)
			}
			defer draft.printWarnings(cmd, replay.Warnings)
			if flags.json {
				return output.JSON(cmd.OutOrStdout(), replay.Raw)
			}
			return printReplay(newSheet(cmd.OutOrStdout()), replay)
		},
	}
	flags.register(cmd)
	cmd.Flags().Var(timeFlag{&options.CreatedAfter}, "created-after", "only approvals created after this `time`: RFC 3339, a date or an age such as 30d")
	cmd.Flags().Func("limit", "only this `number` of the newest approvals (default: 100000)", setPositive(&options.Limit))
	return cmd
}

func printReplay(page *sheet, replay *approvald.PolicyTest) error {
	if replay.Approvals == 0 {
		page.line("There are no closed approvals to replay.")
		return page.flush()
	}
	replayed := count(replay.Approvals, "closed approval")
	if replay.HasMore {
		replayed += "; older ones were left out"
	}
	page.field("Replayed", replayed)
	page.field("Reviews saved", fmt.Sprintf("%d (%s)", replay.ReviewsSaved, percent(float64(replay.ReviewsSaved)/float64(replay.Approvals))))
	page.field("Reviews added", fmt.Sprint(replay.ReviewsAdded))
	describeChanges(page, replay.Changes)
	page.line("")
	page.field("Would allow", count(replay.OverruledCount, "call")+" that a person stopped or changed")
	page.field("Would deny", count(replay.NewlyDenied, "call")+" that a person approved")
	describeChangedCalls(page, replay.Changes)
	describeMatches(page, replay.Rules)
	describeFailures(page, replay.Rules)
	describeOverruled(page, replay)
	return page.flush()
}

func describeChanges(page *sheet, changes []oapi.PolicyTestChange) {
	var rows [][]string
	for _, change := range changes {
		rows = append(rows, []string{change.From, change.To, fmt.Sprint(change.Count)})
	}
	page.line("")
	page.table([]string{"WAS", "WOULD BE", "CALLS"}, rows)
}

func describeChangedCalls(page *sheet, changes []oapi.PolicyTestChange) {
	for _, change := range changes {
		if change.Count == 0 {
			continue
		}
		var rows [][]string
		unlisted := change.Count
		for _, call := range change.Examples {
			unlisted -= call.Count
			rows = append(rows, []string{
				fmt.Sprint(call.Count), ruleCell(call.FromRule), ruleCell(call.ToRule),
				call.ApprovalID, fmt.Sprint(call.Action + 1), nameCell(call.Agent), nameCell(call.Tool),
			})
		}
		page.line("")
		page.sentence("Calls that were %s, and would be %s", change.From, change.To)
		page.table([]string{"CALLS", "RULE THEN", "DRAFT'S RULE", "EXAMPLE", "ACTION", "AGENT", "TOOL"}, rows)
		if unlisted > 0 {
			page.sentence("And %d more, of other tools or rules.", unlisted)
		}
	}
}

func describeMatches(page *sheet, rules []oapi.PolicyTestRule) {
	var rows [][]string
	for _, rule := range rules {
		rows = append(rows, []string{ruleCell(rule.Name), rule.Effect, fmt.Sprint(rule.Matched), fmt.Sprint(rule.Failed)})
	}
	page.line("")
	page.table([]string{"RULE", "EFFECT", "MATCHED", "FAILED"}, rows)
}

func describeFailures(page *sheet, rules []oapi.PolicyTestRule) {
	var rows [][]string
	for _, rule := range rules {
		for _, failure := range rule.Failures {
			call := failure.Example
			rows = append(rows, []string{
				rule.Name, failure.Cause, fmt.Sprint(failure.Count),
				call.ApprovalID, fmt.Sprint(call.Action + 1), nameCell(call.Agent), nameCell(call.Tool),
			})
		}
	}
	if rows == nil {
		return
	}
	page.line("\nExpressions that failed")
	page.table([]string{"RULE", "CAUSE", "CALLS", "EXAMPLE", "ACTION", "AGENT", "TOOL"}, rows)
	page.line("Such a call is never allowed, and is held to every rule that it might have matched.")
	page.line("`approvald show EXAMPLE` prints its arguments.")
}

func ruleCell(name string) string { return cmp.Or(name, "(no rule)") }

func describeOverruled(page *sheet, replay *approvald.PolicyTest) {
	calls := replay.Overruled[:min(len(replay.Overruled), defaultTableRows)]
	if len(calls) == 0 {
		return
	}
	rows := make([][]string, len(calls))
	for i, call := range calls {
		rows[i] = []string{
			call.ApprovalID, fmt.Sprint(call.Action + 1), call.Rule, call.Result, nameCell(join(call.By)), nameCell(call.Agent), nameCell(call.Tool),
		}
	}
	page.line("\nCalls that it would have allowed, and a person stopped or changed")
	page.table([]string{"APPROVAL", "ACTION", "RULE", "RESULT", "BY", "AGENT", "TOOL"}, rows)
	if len(calls) < replay.OverruledCount {
		page.sentence("These are the newest %d of %d. --json lists up to 1,000.", len(calls), replay.OverruledCount)
	}
}
