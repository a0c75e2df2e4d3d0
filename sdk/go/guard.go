package approvald

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
)

// maxDetailBytes is the service's limit on an outcome's detail.
const maxDetailBytes = 16 << 10

// ErrResultWithheld wraps any error from the review of a result. It means that the function did run.
var ErrResultWithheld = errors.New("the call ran, and its result is withheld")

// Guard wraps run so that each call asks for approval under this name, waits, claims, runs with the
// approved arguments, and reports the outcome. It fails as [Client.Ask] does, and run is then not called.
//
// Args must encode as a JSON object. What run gets is always read from the approved JSON, by
// [DecodeExact], and a call whose arguments [EncodeExact] refuses is not asked about.
func Guard[Args, Result any](
	client *Client, name string, run func(context.Context, Args) (Result, error), gate Gate[Args],
) (func(context.Context, Args) (Result, error), error) {
	gate, err := gate.checked()
	switch {
	case err != nil:
		return nil, fmt.Errorf("the gate of %q: %w", name, err)
	case client == nil || name == "" || run == nil:
		return nil, fmt.Errorf("the guard of %q needs a client, a name and a function", name)
	}
	takes := argsTypeOf(run)
	if len(gate.ArgsSchema) == 0 && slices.Contains(gate.Allow, Edit) {
		gate.ArgsSchema = takes.schema
	}
	return guard[Args, Result]{client: client, name: name, run: run, gate: gate, check: takes.check}.call, nil
}

type guard[Args, Result any] struct {
	client *Client
	name   string
	run    func(context.Context, Args) (Result, error)
	gate   Gate[Args]
	check  func(json.RawMessage) error
}

func (g guard[Args, Result]) call(ctx context.Context, args Args) (Result, error) {
	var none Result
	call := callOf(ctx)
	// A guarded function that run calls must not ask under this call's id, which would supersede it.
	inner := call
	inner.ID = ""
	innerCtx := WithCall(ctx, inner)

	switch applies, err := g.gate.applies(innerCtx, args); {
	case err != nil:
		return none, fmt.Errorf("the When of %q failed, so nothing ran: %w", g.name, err)
	case ctx.Err() != nil:
		return none, ctx.Err()
	case !applies:
		return g.run(innerCtx, args)
	}
	claimed, err := g.ask(ctx, call, args)
	if err != nil {
		return none, err
	}
	decision := claimed.Decisions[0]
	approved := claimed.ActionRequests[0].Args
	switch {
	case decision.Type == Respond && decision.Value != nil:
		return DecodeExact[Result](decision.Value)
	case decision.Type == Respond:
		message, _ := encode(decision.Message) // A string never fails.
		return DecodeExact[Result](message)
	case decision.Type == Edit && decision.EditedAction != nil:
		approved = decision.EditedAction.Args
	}
	if !claimed.MayRun(0) {
		return none, fmt.Errorf("the claim of %s does not grant %q", claimed.ID, g.name)
	}
	result, err := g.runClaimed(innerCtx, claimed, approved)
	switch {
	case !g.gate.ReviewResult:
		return result, err
	case err != nil: // Half a result has not been reviewed either.
		return none, err
	}
	inner.ThreadID = claimed.ThreadID
	if result, err = g.reviewResult(ctx, inner, approved, result); err != nil {
		return none, fmt.Errorf("%w: %w", ErrResultWithheld, err)
	}
	return result, nil
}

func (g guard[Args, Result]) ask(ctx context.Context, call Call, args Args) (*Approval, error) {
	shown, err := EncodeExact(args)
	if string(shown) == "null" { // A nil map.
		shown = []byte("{}")
	}
	if err == nil { // Nobody should approve what could not then run.
		err = g.check(shown)
	}
	if err == nil && shown[0] != '{' {
		err = errors.New("they must encode as a JSON object")
	}
	if err != nil {
		return nil, fmt.Errorf("the arguments of %q: %w", g.name, err)
	}
	return g.client.Ask(ctx, g.gate.request(call, ActionRequest{Name: g.name, Args: shown},
		ReviewConfig{AllowedDecisions: g.gate.Allow, ArgsSchema: g.gate.ArgsSchema}))
}

func (g guard[Args, Result]) runClaimed(ctx context.Context, claimed *Approval, approved json.RawMessage) (result Result, err error) {
	args, err := DecodeExact[Args](approved)
	if err = cmp.Or(err, g.check(approved), ctx.Err()); err != nil { // Any outcome would say that it was called.
		return result, fmt.Errorf("%q was approved in %s, and did not run: %w", g.name, claimed.ID, err)
	}
	// This stands if run ends its goroutine.
	outcome := OutcomeReport{Status: OutcomeFailed, Detail: "It did not return."}
	defer func() {
		cause := recover()
		if cause != nil {
			outcome.Detail = fmt.Sprintf("It panicked: %v", cause)
		}
		g.report(ctx, claimed, outcome)
		if cause != nil {
			panic(cause)
		}
	}()
	switch result, err = g.run(ctx, args); {
	case err != nil:
		outcome.Detail = err.Error()
	default:
		outcome = OutcomeReport{Status: OutcomeSucceeded}
	}
	return result, err
}

// report only logs its failure. As the call's error, that would invite a second run.
func (g guard[Args, Result]) report(ctx context.Context, claimed *Approval, outcome OutcomeReport) {
	outcome.Detail = strings.ToValidUTF8(outcome.Detail[:min(len(outcome.Detail), maxDetailBytes)], "")
	if _, err := g.client.Report(context.WithoutCancel(ctx), claimed, outcome); err != nil {
		slog.WarnContext(ctx, "approvald: an outcome was not reported, and stays unknown",
			"approval", claimed.ID, "outcome", outcome.Status, "error", err)
	}
}

func (g guard[Args, Result]) reviewResult(ctx context.Context, call Call, args json.RawMessage, result Result) (Result, error) {
	var none Result
	shown, err := EncodeExact(result)
	if err != nil {
		return none, err
	}
	allowed := []DecisionType{Approve, Reject}
	if slices.Contains(g.gate.Allow, Edit) {
		allowed = []DecisionType{Approve, Edit, Reject}
	}
	action := ActionRequest{Name: g.name, Args: args, Stage: StageAfter, Result: shown}
	claimed, err := g.client.Ask(ctx, g.gate.request(call, action, ReviewConfig{AllowedDecisions: allowed}))
	if err != nil {
		return none, err
	}
	if decision := claimed.Decisions[0]; decision.Type != Approve {
		shown = decision.EditedResult
	}
	return DecodeExact[Result](shown)
}
