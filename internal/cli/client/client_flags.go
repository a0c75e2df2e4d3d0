package client

import (
	"cmp"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/cli/output"
	approvald "github.com/approvald/approvald/sdk/go"
)

// interactiveRetryWindow is short: a person would rather hear of an outage than sit through it.
const interactiveRetryWindow = time.Second

const urlUsage = "the service's `URL` (default: " + approvald.DefaultURL + ") [APPROVALD_URL]"

// clientFlags are the flags that every client command has.
type clientFlags struct {
	url, key string
	json     bool
}

// register leaves the defaults empty, since --help would print a key taken from the environment.
func (f *clientFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.url, "url", "", urlUsage)
	flags.StringVar(&f.key, "key", "", "your `key`; prefer the variable, since a flag shows in the process list [APPROVALD_KEY]")
	flags.BoolVar(&f.json, "json", false, "print the service's JSON")
}

func (f *clientFlags) connect(options ...approvald.Option) (*approvald.Client, error) {
	key := cmp.Or(f.key, os.Getenv("APPROVALD_KEY"))
	if key == "" {
		return nil, errors.New("no key: set APPROVALD_KEY or pass --key; `approvald keys create` makes one")
	}
	url := cmp.Or(f.url, os.Getenv("APPROVALD_URL"), approvald.DefaultURL)
	return approvald.New(url, key, append([]approvald.Option{approvald.WithRetryWindow(interactiveRetryWindow)}, options...)...)
}

// fetch connects and reads one approval.
func (f *clientFlags) fetch(cmd *cobra.Command, id string) (*approvald.Client, *approvald.Approval, error) {
	client, err := f.connect()
	if err != nil {
		return nil, nil, err
	}
	approval, err := client.Get(cmd.Context(), strings.TrimSpace(id))
	if err != nil {
		return nil, nil, err
	}
	restoreSurrogates(approval)
	return client, approval, nil
}

// printResult prints what a command made of an approval.
func (f *clientFlags) printResult(cmd *cobra.Command, approval *approvald.Approval) error {
	if f.json {
		return output.JSON(cmd.OutOrStdout(), approval.Raw)
	}
	page := newSheet(cmd.OutOrStdout())
	switch approval.Status {
	case approvald.StatusDecided:
		page.sentence("%s is decided: %s", approval.ID, join(decisionTypes(approval.Decisions)))
	case approvald.StatusPending:
		page.sentence("Your vote is recorded, and %s is still pending.", approval.ID)
	default:
		page.sentence("%s is %s", approval.ID, approval.Status)
	}
	for index, review := range approval.Reviews {
		if needs := describeNeeds(review); needs != "" {
			page.sentence("Action %d needs %s.", index+1, needs)
		}
	}
	describeGivenGrants(page, approval)
	if isAnswerFrozen(approval) {
		page.line("It is frozen, so the agent gets this answer after the thaw.")
	}
	return page.flush()
}

// isAnswerFrozen reports that there is an answer, and that a freeze keeps it from the agent.
func isAnswerFrozen(a *approvald.Approval) bool {
	return a.Status != approvald.StatusPending && a.Next == approvald.NextWait
}

func decisionTypes(decisions []approvald.Decision) []approvald.DecisionType {
	return ballotTypes(approvald.Ballot(decisions...))
}
