package client

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	approvald "github.com/approvald/approvald/sdk/go"
)

const (
	defaultTableRows = 50
	largestPage      = 200
)

type listFlags struct {
	clientFlags
	filter approvald.ListOptions
	labels []string
	all    bool
	limit  int
}

func listCommand() *cobra.Command {
	var f listFlags
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List pending approvals, or with --all those of any status",
		Long: `List pending approvals, oldest first, with any key. With --all, --execution or --flagged, it lists
those of any status.

The table cuts long arguments short, so read an approval with "approvald show" before you approve it.
--json prints {"items": [...]}. If a later page fails, the command exits 1 and prints no table, or
leaves the JSON unclosed, so that no program takes part of the list for the whole.`,
		Example: `  approvald list --agent billing --label team=payments
  approvald list --all --created-after 24h --order desc --json
  approvald list --execution unknown`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&f.filter.Statuses, "status", nil,
		"with any of these `statuses`: pending, decided, expired, cancelled, superseded, revoked, stale (default: pending)")
	flags.BoolVarP(&f.all, "all", "a", false, "with any status")
	flags.StringVar(&f.filter.Agent, "agent", "", "from the agent of this `name`")
	flags.StringVar(&f.filter.ThreadID, "thread-id", "", "in the thread with this `id`")
	flags.StringVar(&f.filter.Tool, "tool", "", "with an action of this `name`")
	flags.StringArrayVar(&f.labels, "label", nil, "with this `key=value` label; repeat it to require several")
	flags.StringVar(&f.filter.Execution, "execution", "", "approved and at this `stage`: unclaimed, unknown (claimed, with no outcome) or reported")
	flags.BoolVar(&f.filter.Flagged, "flagged", false, "with an action that is reported to have run without approval")
	flags.Var(timeFlag{&f.filter.CreatedAfter}, "created-after", "created after this `time`: RFC 3339, a date (midnight UTC) or an age such as 2h")
	flags.Var(timeFlag{&f.filter.CreatedBefore}, "created-before", "created before this `time`")
	flags.Func("order", "the `order`: asc for oldest first, or desc (default: asc)", f.setOrder)
	flags.IntVar(&f.limit, "limit", 0, "at most this `number`, or 0 for no limit (default: 50, and no limit with --json)")
	cmd.MarkFlagsMutuallyExclusive("status", "all")
	return cmd
}

func (f *listFlags) setOrder(order string) error {
	if order != "asc" && order != "desc" {
		return errors.New("use asc or desc")
	}
	f.filter.NewestFirst = order == "desc"
	return nil
}

func (f *listFlags) run(cmd *cobra.Command) error {
	// Nothing pending has an execution or a flag, so that default would always find none.
	pendingByDefault := !f.all && len(f.filter.Statuses) == 0 && f.filter.Execution == "" && !f.filter.Flagged
	if err := f.applyDefaults(cmd, pendingByDefault); err != nil {
		return err
	}
	var printer listPrinter = newTableList(cmd)
	if f.json {
		printer = newJSONList(cmd.OutOrStdout())
	}
	listed, more, err := f.print(cmd.Context(), printer)
	switch {
	case err != nil && listed > 0:
		return fmt.Errorf("the list is incomplete, since it failed after %s: %w", count(listed, "approval"), err)
	case err != nil:
		return err
	case more:
		note(cmd, "These are the first %d, and there are more. Add --limit 0 to see them all.", listed)
	case f.json || listed > 0:
	case pendingByDefault:
		note(cmd, "No pending approvals. Add --all to see closed ones too.")
	default:
		note(cmd, "No approvals match.")
	}
	return nil
}

// applyDefaults applies the defaults that depend on other flags.
func (f *listFlags) applyDefaults(cmd *cobra.Command, pendingByDefault bool) (err error) {
	if f.limit < 0 {
		return errors.New("--limit cannot be negative")
	}
	// A program would not notice that its list had been cut short.
	if !f.json && !cmd.Flags().Changed("limit") {
		f.limit = defaultTableRows
	}
	f.filter.PageSize = largestPage
	if f.limit > 0 && f.limit < largestPage {
		f.filter.PageSize = f.limit + 1 // The extra one shows whether there are more.
	}
	if pendingByDefault {
		f.filter.Statuses = []string{approvald.StatusPending}
	} else if slices.Contains(f.filter.Statuses, "all") {
		f.filter.Statuses = nil
	}
	f.filter.Labels, err = parseLabels(f.labels)
	return err
}

// listPrinter keeps no approval, so that a list takes the memory of one page.
type listPrinter interface {
	add(*approvald.Approval) error
	finish() error
}

func (f *listFlags) print(ctx context.Context, printer listPrinter) (listed int, more bool, err error) {
	client, err := f.connect()
	if err != nil {
		return 0, false, err
	}
	for approval, err := range client.List(ctx, f.filter) {
		if err != nil {
			return listed, false, err
		}
		if f.limit > 0 && listed == f.limit {
			return listed, true, printer.finish()
		}
		if err := printer.add(approval); err != nil {
			return listed, false, err
		}
		listed++
	}
	return listed, false, printer.finish()
}
