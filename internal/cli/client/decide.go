package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
)

type decideFlags struct {
	voteFlags
	file, reply string
}

func decideCommand() *cobra.Command {
	var f decideFlags
	cmd := &cobra.Command{
		Use:   "decide ID [DECISION...]",
		Short: "Decide each action of an approval, in order",
		Long: `Decide each action of an approval, in order, with a reviewer's or an admin's key. A DECISION is one of:

  approve           run it as it is
  edit=JSON         run it with this object in place of all its arguments
  reject[=MESSAGE]  do not run it
  respond=MESSAGE   answer a question; for a tool call, the agent reads this as a successful result
  value=JSON        respond with any JSON, as options or a schema may need
  goto=ROUTE        after approve or edit, send a breakpoint on to one of its routes
  skip              pass over an action that is settled, or is not yours to decide

With no DECISION, at a terminal, it shows each action and asks, and offers a grant where you can give
one. Otherwise it reads JSON from --file or stdin: {"decisions": [...]} as in the API, or the bare list.

It exits 0 once your votes are recorded, even if others are still needed. Results under review,
breakpoints, short replies and edited approvals are described in docs/reference/terminal.md.`,
		Example: `  approvald decide "$ID"
  approvald decide "$ID" approve edit='{"amount_cents":2100}' reject="Ask finance first."
  approvald decide "$ID" --file decisions.json
  approvald decide "$ID" --reply yes`,
		Args: func(cmd *cobra.Command, args []string) error { return oneID(cmd, args[:min(len(args), 1)]) },
		RunE: func(cmd *cobra.Command, args []string) error {
			decided, err := f.decide(cmd, strings.TrimSpace(args[0]), args[1:])
			if err != nil {
				return err
			}
			return f.printResult(cmd, decided)
		},
	}
	f.register(cmd)
	cmd.Flags().StringVarP(&f.file, "file", "f", "", "read the decisions as JSON from this `path`, or - for stdin")
	cmd.Flags().Func("reply", "decide a single action with this short `text`, such as yes or no", setOnce(&f.reply))
	return cmd
}

func (f *decideFlags) decide(cmd *cobra.Command, id string, words []string) (*approvald.Approval, error) {
	switch {
	case f.reply != "" && (len(words) > 0 || f.file != ""):
		return nil, errors.New("--reply is the whole answer, so give no other decisions, and quote it if it has spaces")
	case f.reply != "":
		return f.decideByReply(cmd, id)
	case len(words) > 0 && f.file != "":
		return nil, errors.New("give the decisions as words or with --file, not both")
	case len(words) > 0:
		return f.decideFromWords(cmd, id, words)
	case f.file != "":
		return f.decideFromFile(cmd, id, f.file)
	case !isTerminal(cmd.InOrStdin()):
		decided, err := f.decideFromFile(cmd, id, "-")
		if errors.Is(err, errEmptyInput) {
			err = fmt.Errorf("no decisions: give them as words, with --file or on stdin (see `%s --help`)", cmd.CommandPath())
		}
		return decided, err
	}
	client, approval, err := f.fetch(cmd, id)
	if err != nil {
		return nil, err
	}
	if f.version != 0 && f.version != approval.Version {
		return nil, fmt.Errorf("%s is at version %d, not %d", approval.ID, approval.Version, f.version)
	}
	return newReview(cmd.InOrStdin(), cmd.ErrOrStderr(), approval).run(cmd.Context(), client)
}

func (f *decideFlags) decideFromWords(cmd *cobra.Command, id string, words []string) (*approvald.Approval, error) {
	decisions, err := parseDecisions(words)
	if err != nil {
		return nil, err
	}
	client, approval, err := f.fetch(cmd, id)
	if err != nil {
		return nil, err
	}
	decisions, dropped, err := placeDecisions(approval, decisions)
	if err != nil {
		return nil, err
	}
	for i := range min(len(decisions), len(approval.ActionRequests)) {
		if decisions[i], err = targetEdit(approval.ActionRequests[i], decisions[i]); err != nil {
			return nil, fmt.Errorf("action %d: %w", i+1, err)
		}
	}
	for _, reason := range dropped {
		note(cmd, "%s", reason)
	}
	return f.vote(cmd, client, approval, approvald.Ballot(decisions...))
}

// decideFromFile sends the file as it is, and adds only a version that it lacks.
func (f *decideFlags) decideFromFile(cmd *cobra.Command, id, path string) (*approvald.Approval, error) {
	client, approval, err := f.fetch(cmd, id)
	if err != nil {
		return nil, err
	}
	request, err := readJSON(cmd, path)
	if err != nil {
		return nil, err
	}
	if request.Kind() == rawjson.Array {
		request = fmt.Appendf(nil, `{"decisions":%s}`, request)
	}
	switch given := request.Get("version"); {
	case given != nil && f.version != 0 && string(given) != strconv.Itoa(f.version):
		return nil, fmt.Errorf("the decisions are for version %s, and --version says %d", given, f.version)
	case given == nil && request.Kind() == rawjson.Object:
		version, err := f.versionToVoteOn(cmd, approval, rawBallotTypes(request))
		if err != nil {
			return nil, err
		}
		request = request.With("version", rawjson.Value(strconv.Itoa(version)))
	}
	if err := agreeToGrantInFile(cmd, approval, request); err != nil {
		return nil, err
	}
	return client.DecideJSON(cmd.Context(), id, []byte(request))
}

// agreeToGrantInFile sees to it that a file's grant is put into words too, before it is given.
func agreeToGrantInFile(cmd *cobra.Command, approval *approvald.Approval, request rawjson.Value) error {
	given := request.Get("grant")
	if given == nil || given.Kind() == rawjson.Null {
		return nil
	}
	var asked grant.Terms
	if err := json.Unmarshal(given, &asked); err != nil {
		return fmt.Errorf("the grant cannot be read: %w", err)
	}
	votes := rawBallotTypes(request)
	if votes == nil { // It is a short reply, and the service takes a grant only with one that approves.
		votes = []approvald.DecisionType{approvald.Approve}
	}
	_, err := agreeToGrant(cmd, approval, votes, asked, false)
	return err
}

func rawBallotTypes(request rawjson.Value) (types []approvald.DecisionType) {
	for _, decision := range request.Get("decisions").Elements() {
		kind := skip
		if decision.Kind() != rawjson.Null {
			kind = approvald.DecisionType(decision.Get("type").Text())
		}
		types = append(types, kind)
	}
	return types
}
