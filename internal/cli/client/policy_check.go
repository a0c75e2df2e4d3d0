package client

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/cli/output"
	"github.com/approvald/approvald/internal/policy"
)

type checkFlags struct {
	json, strict bool
	call         policy.Call
	namespace    string
	args         string
	labels       []string
}

// checkResult is what --json prints.
type checkResult struct {
	Valid    bool            `json:"valid"`
	Faults   []policy.Remark `json:"faults"`
	Warnings []policy.Remark `json:"warnings"`
	// Examples is how many ran and passed.
	Examples int          `json:"examples,omitempty"`
	Match    *sampleMatch `json:"match,omitempty"`
}

func policyCheckCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check FILE",
		Short: "Check a policy without a server, and see which rule a call would match",
		Long: `Check a policy with no key and no service. It cannot warn of a quorum that too few people could
meet, since that takes the service's list of people; test, apply and show do.

It runs the policy's own examples, and refuses the policy if one fails.

With --tool, it also says which rule that call would match, what the rule requires, whom it tells,
when it escalates, and which expressions failed. It takes no account of freezes, of grants, of what
has been spent of a budget, or of the decisions that the agent itself allows.`,
		Example: `  approvald policy check policy.yaml --strict
  approvald policy check policy.yaml --tool refund_order --args '{"amount_cents":500}'`,
		Args: oneFile,
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.json, "json", false, "print JSON with valid, faults and warnings, each of those with its line and cause, and any match")
	flags.BoolVar(&f.strict, "strict", false, "exit 1 on a warning too")
	flags.Func("tool", "the `name` of a sample call's tool", setOnce(&f.call.Tool))
	flags.StringVar(&f.namespace, "namespace", "", "the `name` of that tool's namespace, if it is in one")
	flags.StringVar(&f.args, "args", "{}", "its arguments as a `JSON` object, or @path, or @- for stdin")
	flags.StringVar(&f.call.Agent, "agent", "", "the `name` of its agent")
	flags.StringArrayVar(&f.labels, "label", nil, "a `key=value` label on it; may be repeated")
	flags.StringVar(&f.call.RequestedFor, "requested-for", "", "the `person` it is done for")
	flags.StringVar(&f.call.ThreadID, "thread-id", "", "the `id` of its thread")
	flags.StringVar(&f.call.Owner, "owner", "", "the `person` who owns its agent")
	flags.Var(timeFlag{&f.call.Now}, "now", "the `time` at which it is asked, such as 2026-01-31T09:00:00Z (default: the present)")
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, path string) error {
	if err := f.completeCall(cmd, path); err != nil {
		return err
	}
	file, err := readPolicyFile(cmd, path)
	if err != nil {
		return err
	}
	rules, err := policy.ParseDraft(file.document)
	result := checkResult{Valid: err == nil, Faults: faultsIn(err), Warnings: []policy.Remark{}}
	if err != nil {
		return errors.Join(file.printFaults(cmd, err), f.print(cmd, file, nil, result))
	}
	file.printWarnings(cmd, rules.Warnings())
	result.Warnings = remarksOf(rules.Warnings())
	result.Examples = len(rules.Examples)
	if f.call.Tool != "" {
		result.Match = matchSample(cmd, rules, f.call)
	}
	if err := f.print(cmd, file, rules, result); err != nil {
		return err
	}
	if f.strict && len(result.Warnings) > 0 {
		return fmt.Errorf("%s has %s, and --strict allows none", file.name, count(len(result.Warnings), "warning"))
	}
	return nil
}

func (f *checkFlags) completeCall(cmd *cobra.Command, path string) (err error) {
	switch {
	case f.call.Tool == "" && slices.ContainsFunc([]string{"namespace", "args", "agent", "label", "requested-for", "thread-id", "owner", "now"}, cmd.Flags().Changed):
		return errors.New("a sample call needs --tool")
	case path == "-" && f.args == "@-":
		return errors.New("stdin can hold the policy or the arguments, not both")
	}
	f.call = f.call.In(f.namespace)
	f.call.Now = cmp.Or(f.call.Now, time.Now())
	if f.call.Labels, err = parseLabels(f.labels); err != nil {
		return err
	}
	f.call.Args, err = readArguments(cmd, f.args)
	return err
}

func (f *checkFlags) print(cmd *cobra.Command, file policyFile, rules *policy.Policy, result checkResult) error {
	switch {
	case f.json:
		return output.JSON(cmd.OutOrStdout(), result)
	case !result.Valid:
		return nil
	}
	page := newSheet(cmd.OutOrStdout())
	page.sentence("%s is valid, with %s and %s.", file.name, count(len(rules.Rules), "rule"), count(len(result.Warnings), "warning"))
	if examples := len(rules.Examples); examples > 0 {
		page.sentence("%s passed.", count(examples, "example"))
	}
	if result.Match != nil {
		result.Match.describe(page)
	}
	return page.flush()
}
