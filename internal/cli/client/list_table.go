package client

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/cli/output"
	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/transport/wording"
	approvald "github.com/approvald/approvald/sdk/go"
)

const (
	nameColumns         = 32
	leastSummaryColumns = 12
	pipedSummaryColumns = 80
	maxSummaryBytes     = 4 << 10
)

// tableList keeps the agent's text in the last column and cuts it at the terminal's edge, so that it
// can pass neither for another column nor for another row. It prints nothing until it has every row.
type tableList struct {
	cmd           *cobra.Command
	terminalWidth int
	rows          [][]string
	// withHiddenText lists the approvals whose summaries hold hidden characters.
	withHiddenText []string
}

func newTableList(cmd *cobra.Command) *tableList {
	return &tableList{cmd: cmd, terminalWidth: terminalWidth(cmd.OutOrStdout())}
}

func (t *tableList) add(a *approvald.Approval) error {
	summary, hidden := summarize(a, summaryColumns(t.terminalWidth, nil))
	if hidden {
		t.withHiddenText = append(t.withHiddenText, a.ID)
	}
	t.rows = append(t.rows, []string{a.ID, a.Status, nameCell(a.Agent), roughly(time.Since(a.CreatedAt)), kinds(a), progress(a), summary})
	return nil
}

func (t *tableList) finish() error {
	if t.rows == nil {
		return nil
	}
	lines := append([][]string{{"ID", "STATUS", "AGENT", "AGE", "KIND", "PROGRESS", "ACTIONS"}}, t.rows...)
	dropUniformColumn(lines, "KIND", "tool")
	dropUniformColumn(lines, "PROGRESS", "")
	last := len(lines[0]) - 1
	room := summaryColumns(t.terminalWidth, output.ColumnWidths(lines)[:last])
	for _, cells := range lines[1:] {
		cells[last] = output.Truncate(cells[last], room)
	}
	if err := output.Table(t.cmd.OutOrStdout(), lines[0], lines[1:]); err != nil {
		return err
	}
	for _, id := range t.withHiddenText {
		note(t.cmd, "Warning: %s holds hidden characters, shown as <U+XXXX>.", id)
	}
	return nil
}

// dropUniformColumn takes out a column that says nothing. The first line is the header.
func dropUniformColumn(lines [][]string, title, usual string) {
	column := slices.Index(lines[0], title)
	if slices.ContainsFunc(lines[1:], func(cells []string) bool { return cells[column] != "" && cells[column] != usual }) {
		return
	}
	for i := range lines {
		lines[i] = slices.Delete(lines[i], column, column+1)
	}
}

func nameCell(name string) string { return output.Truncate(safe(name), nameColumns) }

func kinds(a *approvald.Approval) string {
	var found []string
	for _, action := range a.ActionRequests {
		if kind := kindOf(action); !slices.Contains(found, kind) {
			found = append(found, kind)
		}
	}
	return nameCell(join(found))
}

// progress is empty for an approval that simply waits for one person, or was closed without an edit or a grant.
func progress(a *approvald.Approval) string {
	var marks []string
	if a.Status == approvald.StatusPending {
		marks = reviewMarks(a)
	}
	if slices.ContainsFunc(a.Decisions, func(d approvald.Decision) bool { return d.Type == approvald.Edit }) {
		marks = append(marks, "edited")
	}
	if len(a.GrantUses) > 0 {
		grants := slices.DeleteFunc(slices.Clone(a.DecidedBy), func(name string) bool { return !strings.HasPrefix(name, grant.DeciderPrefix) })
		marks = append(marks, nameCell(wording.NamesWithGivers(grants, grantUses(a))))
	}
	if a.Frozen && a.Next == approvald.NextWait {
		marks = append(marks, "frozen")
	}
	return join(marks)
}

func reviewMarks(a *approvald.Approval) (marks []string) {
	var settled, quorums, missing int
	for _, review := range a.Reviews {
		if review.Decision != nil {
			settled++
			continue
		}
		// One vote can count under several rules, so the one that is furthest off stands for them all.
		var furthest approvald.ReviewRule
		for _, rule := range review.Rules {
			if rule.VotesNeeded > furthest.VotesNeeded {
				furthest = rule
			}
		}
		quorums += furthest.Quorum
		missing += furthest.VotesNeeded
	}
	if settled > 0 {
		marks = append(marks, fmt.Sprintf("%d/%d settled", settled, len(a.Reviews)))
	}
	if quorums > len(a.Reviews)-settled {
		marks = append(marks, fmt.Sprintf("%d/%d votes", quorums-missing, quorums))
	}
	if a.Version > 1 {
		marks = append(marks, "edited")
	}
	return marks
}

func summaryColumns(terminal int, otherWidths []int) int {
	if terminal == 0 {
		return pipedSummaryColumns
	}
	for _, width := range otherWidths {
		terminal -= width + output.ColumnGap
	}
	return max(terminal, leastSummaryColumns)
}

// summarize fits what is asked into so many columns, and reports whether any of it is hidden, cut off or not.
func summarize(a *approvald.Approval, columns int) (summary string, hidden bool) {
	name, detail := subjectOf(a)
	start, more := detail.Start(maxSummaryBytes)
	summary = name.String() + start.String()
	if more {
		summary += "…"
	}
	return output.Truncate(summary, columns), name.HasHidden() || detail.HasHidden()
}

// subjectOf gives a single action with what is under review or the edit that replaced it, and a batch by its names.
func subjectOf(a *approvald.Approval) (display.Segments, display.Stream) {
	actions := a.ActionRequests
	if a.ErasedAt != nil {
		return display.Line("(erased)"), display.StreamText("")
	}
	if len(actions) != 1 {
		names := make([]string, len(actions))
		for i, action := range actions {
			names[i] = action.Name
		}
		return display.Line(fmt.Sprintf("%d actions: %s", len(actions), join(names))), display.StreamText("")
	}
	var decision approvald.Decision
	if len(a.Decisions) == 1 {
		decision = a.Decisions[0]
	}
	detail := actions[0].Args
	switch {
	case decision.EditedAction != nil:
		detail = decision.EditedAction.Args
	case decision.EditedResult != nil:
		detail = decision.EditedResult
	case actions[0].Kind == approvald.KindQuestion:
		detail = actions[0].Question
	case resultIsWithheld(actions[0]):
		return display.Line(actions[0].Name + " (result withheld)"), display.StreamText("")
	case reviewsResult(actions[0]):
		detail = actions[0].Result
	}
	return display.Line(actions[0].Name + " "), display.StreamJSONLine(detail)
}
