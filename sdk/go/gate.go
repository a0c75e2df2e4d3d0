package approvald

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Gate says when and how a guarded function is reviewed. The zero Gate asks before every call.
type Gate[Args any] struct {
	// Allow lists the decisions to offer. Nil is Approve, Edit and Reject. With Respond, the
	// reviewer's answer is returned as the result, and the function is not called.
	Allow []DecisionType
	// When picks the calls that need review, and the others run at once. Nil picks all. If it fails
	// or panics, nothing runs.
	When func(context.Context, Args) (bool, error)
	// ReviewResult withholds a result until it too is approved. It may be replaced if Allow has Edit.
	ReviewResult bool

	Description string
	// ArgsSchema is a JSON Schema, by which the service refuses a bad edit while the reviewer can mend it.
	// Nil is one that describes Args, or the arguments of the function behind a [JSONTool].
	ArgsSchema json.RawMessage
	Labels     map[string]string
	// ExpiresIn and ValidFor are rounded up to seconds. Zero is the service's default.
	ExpiresIn, ValidFor time.Duration
}

// Call is what an agent knows about one call of a guarded function. Every field is optional.
type Call struct {
	ThreadID string
	// ID, such as the model's id for the call, lets a restarted agent pick up the same approval. It
	// must be unique in the thread. Without one, each call asks anew.
	ID string
	// RequestedFor is the person for whom the agent acts, who cannot decide.
	RequestedFor string
	// Context is text for the reviewer.
	Context string
	// Subagent names the subagent that makes the call, in the label approvald.subagent.
	Subagent string
	// Labels are added to the gate's, which they cannot replace.
	Labels map[string]string
}

// A model's id for a call can be longer than this, and is then named by its hash.
const maxInterruptIDBytes = 512

type callKey struct{}

// WithCall returns a context that tells a guarded function about the call.
func WithCall(ctx context.Context, call Call) context.Context {
	return context.WithValue(ctx, callKey{}, call)
}

func callOf(ctx context.Context) Call {
	call, _ := ctx.Value(callKey{}).(Call)
	return call
}

// checked fills in the defaults, and copies what the caller could change later.
func (g Gate[Args]) checked() (Gate[Args], error) {
	if g.Allow == nil {
		g.Allow = []DecisionType{Approve, Edit, Reject}
	}
	g.Allow, g.Labels, g.ArgsSchema = slices.Clone(g.Allow), maps.Clone(g.Labels), slices.Clone(g.ArgsSchema)
	switch unknown := slices.IndexFunc(g.Allow, func(decision DecisionType) bool { return !decision.Valid() }); {
	case len(g.Allow) == 0:
		return g, errors.New("it allows no decision")
	case unknown >= 0:
		return g, fmt.Errorf("%q is not approve, edit, reject or respond", g.Allow[unknown])
	case g.ExpiresIn < 0 || g.ValidFor < 0:
		return g, errors.New("ExpiresIn and ValidFor cannot be negative")
	}
	return g, nil
}

func (g Gate[Args]) applies(ctx context.Context, args Args) (applies bool, err error) {
	if g.When == nil {
		return true, nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it panicked: %v", cause)
		}
	}()
	return g.When(ctx, args)
}

func (g Gate[Args]) request(call Call, action ActionRequest, config ReviewConfig) ApprovalRequest {
	labels := map[string]string{}
	maps.Copy(labels, call.Labels)
	if call.Subagent != "" {
		labels["approvald.subagent"] = call.Subagent
	}
	maps.Copy(labels, g.Labels)
	action.Description = g.Description
	config.ActionName = action.Name
	interruptID := call.ID
	if len(call.ID) > maxInterruptIDBytes {
		interruptID = fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(call.ID)))
		action.ToolCallID = call.ID
	}
	return ApprovalRequest{
		ThreadID: call.ThreadID, InterruptID: interruptID, RequestedFor: call.RequestedFor, Context: call.Context, Labels: labels,
		ActionRequests: []ActionRequest{action}, ReviewConfigs: []ReviewConfig{config},
		ExpiresIn: wholeSeconds(g.ExpiresIn), ValidFor: wholeSeconds(g.ValidFor),
	}
}

func wholeSeconds(span time.Duration) int { return int((span + time.Second - 1) / time.Second) }
