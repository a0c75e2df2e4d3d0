package client

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/cli/durationflag"
	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/platform/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
)

const (
	// questionAction carries a question as an argument, which unlike a description is in the digest.
	questionAction  = "confirm"
	commandArgument = "command"
)

type askFlags struct {
	clientFlags
	args, description, context, requestedFor string
	threadID, interruptID                    string
	pairs, labels, allow                     []string
	expiresIn, validFor, timeout             time.Duration
}

func (f *askFlags) register(cmd *cobra.Command) {
	f.clientFlags.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.args, "args", "{}", "the arguments as a `JSON` object, or @path, or @- for stdin")
	flags.StringArrayVar(&f.pairs, "arg", nil, "one more argument, as a string: `key=value`; may be repeated")
	flags.StringVar(&f.description, "description", "", "`text` that says what the action does")
	flags.StringVar(&f.context, "context", "", "`text` that gives the reviewer background")
	flags.StringArrayVar(&f.labels, "label", nil, "a `key=value` label; may be repeated")
	flags.StringVar(&f.requestedFor, "requested-for", "", "the `person` this is done for, who then cannot decide it")
	flags.StringSliceVar(&f.allow, "allow", []string{"approve", "reject"}, "the `decisions` to offer: approve, edit, reject, respond")
	flags.Var(durationflag.New(&f.expiresIn, 0, duration.ParseOrSeconds), "expires-in", "how long it stays open (default: 7d or, without --interrupt-id, a minute past --timeout)")
	flags.Var(durationflag.New(&f.validFor, 0, duration.ParseOrSeconds), "valid-for", "how long a decision may stay unclaimed before it goes stale (default: no limit)")
	flags.Var(durationflag.New(&f.timeout, 0, duration.ParseOrSeconds), "timeout", "give up after this long (default: when it expires)")
	flags.StringVar(&f.threadID, "thread-id", "", "an `id` that groups related requests (default: the interrupt id)")
	flags.StringVar(&f.interruptID, "interrupt-id", "", "an `id` under which a rerun picks up the same request (default: a new one)")
}

func (f *askFlags) request(cmd *cobra.Command, subject string, command []string) (approvald.ApprovalRequest, error) {
	action, actionErr := f.action(cmd, subject, command)
	allowed, allowedErr := f.allowedDecisions()
	labels, labelsErr := parseLabels(f.labels)
	interruptID := cmp.Or(f.interruptID, "ask-"+strings.ToLower(rand.Text()))
	return approvald.ApprovalRequest{
		ThreadID:       cmp.Or(f.threadID, interruptID),
		InterruptID:    interruptID,
		ActionRequests: []approvald.ActionRequest{action},
		ReviewConfigs:  []approvald.ReviewConfig{{ActionName: action.Name, AllowedDecisions: allowed}},
		Context:        f.context,
		Labels:         labels,
		RequestedFor:   f.requestedFor,
		ExpiresIn:      int(math.Ceil(f.expiry().Seconds())),
		ValidFor:       int(math.Ceil(f.validFor.Seconds())),
	}, cmp.Or(actionErr, allowedErr, labelsErr)
}

// expiry closes a request soon after its timeout, even if the job was killed before it could cancel.
func (f *askFlags) expiry() time.Duration {
	if f.expiresIn == 0 && f.timeout > 0 && f.interruptID == "" {
		return min(f.timeout, duration.MaxDeadline-time.Minute) + time.Minute
	}
	return f.expiresIn
}

func (f *askFlags) allowedDecisions() ([]approvald.DecisionType, error) {
	if len(f.allow) == 0 {
		return nil, errors.New("--allow needs at least one decision")
	}
	var allowed []approvald.DecisionType
	for _, word := range f.allow {
		kind := approvald.DecisionType(strings.ToLower(strings.TrimSpace(word)))
		if !kind.Valid() {
			return nil, fmt.Errorf("--allow takes approve, edit, reject and respond, not %q", word)
		}
		if !slices.Contains(allowed, kind) {
			allowed = append(allowed, kind)
		}
	}
	return allowed, nil
}

func (f *askFlags) action(cmd *cobra.Command, subject string, command []string) (approvald.ActionRequest, error) {
	action := approvald.ActionRequest{Name: strings.TrimSpace(subject), Description: f.description}
	if action.Name == "" {
		return action, errors.New("the action or question is empty")
	}
	pairs := f.pairs
	if isQuestion(action.Name) {
		pairs = append([]string{"question=" + action.Name}, pairs...)
		action.Name = questionAction
	}
	args, err := readArguments(cmd, f.args)
	for _, pair := range pairs {
		if err == nil {
			args, err = addArgument(args, pair)
		}
	}
	// As an argument it is shown and is in the digest, so an answer covers no other command.
	if err == nil && command != nil {
		args, err = addMember(args, commandArgument, command, command...)
	}
	action.Args = []byte(args)
	return action, err
}

// isQuestion is true of anything that does not look like a tool's name.
func isQuestion(subject string) bool {
	return strings.ContainsFunc(subject, func(r rune) bool { return r == '?' || r > unicode.MaxASCII || unicode.IsSpace(r) })
}

// addArgument never guesses a type: a build named 1e3 must not become a number.
func addArgument(object rawjson.Value, pair string) (rawjson.Value, error) {
	key, value, found := strings.Cut(pair, "=")
	if !found || key == "" {
		return nil, fmt.Errorf("--arg %q must look like key=value", pair)
	}
	return addMember(object, key, value, pair)
}

// addMember takes the texts in the key and value too, as encoding would mend any that is not UTF-8.
func addMember(object rawjson.Value, key string, value any, texts ...string) (rawjson.Value, error) {
	switch {
	case !utf8.ValidString(strings.Join(texts, " ")):
		return nil, fmt.Errorf("the argument %q is not UTF-8, so a reviewer would see something else", key)
	case object.Get(key) != nil:
		return nil, fmt.Errorf("the argument %q is given twice", key)
	}
	member, err := rawjson.Marshal(map[string]any{key: value})
	if err != nil || string(object) == "{}" {
		return member, err
	}
	return slices.Concat(object[:len(object)-1], rawjson.Value(","), member[1:]), nil
}
