package approval

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Limits on a request.
const (
	MaxActions      = 256
	MaxLabels       = 32
	DefaultLifetime = 7 * 24 * time.Hour
	MaxLifetime     = duration.MaxDeadline
)

// Request is what an agent asks: one or more actions, to be decided together, and some context for the
// people who decide. It is in no framework's spelling. Package dialect makes one from a framework's own
// interrupt, and Dialect remembers how to write the answer.
//
// ThreadID and InterruptID are the agent's own names for the pause. Frameworks reuse them, so it takes the
// Digest too to tell whether two requests are the same.
//
// A request never changes once it is stored. An edit is kept beside it, in a vote or a decision.
type Request struct {
	ThreadID    string   `json:"thread_id"`
	InterruptID string   `json:"interrupt_id"`
	Dialect     string   `json:"dialect"`
	Actions     []Action `json:"actions"`
	// RequestedFor is the person that the agent acts for, who may therefore not decide.
	RequestedFor string            `json:"requested_for,omitempty"`
	Labels       map[string]string `json:"labels,omitempty"`
	Metadata     rawjson.Value     `json:"metadata,omitempty"`
	Context      rawjson.Text      `json:"context,omitempty"`
	CallbackURL  string            `json:"callback_url,omitempty"`
	// Wrapped means that a dialect from outside the LangGraph family came inside a LangGraph interrupt.
	Wrapped bool `json:"wrapped,omitempty"`
}

// Tools lists the actions' names.
func (r Request) Tools() []string {
	names := make([]string, len(r.Actions))
	for i, action := range r.Actions {
		names[i] = action.Name
	}
	return names
}

// BareTools lists the bare names of the actions that have one.
func (r Request) BareTools() (names []string) {
	for _, action := range r.Actions {
		if action.BareName != "" {
			names = append(names, action.BareName)
		}
	}
	return names
}

// Digest hashes all that a decision rests on. A field at its default is left out, so adding one
// keeps old digests; a new field of Action is covered unless it is cleared here.
func (r Request) Digest() (string, error) {
	actions := slices.Clone(r.Actions)
	for i := range actions {
		actions[i].Description = ""
		actions[i].Allowed = slices.Sorted(slices.Values(actions[i].Allowed))
	}
	covered, err := rawjson.Marshal(struct {
		Actions      []Action          `json:"actions"`
		Dialect      string            `json:"dialect"`
		Labels       map[string]string `json:"labels,omitempty"`
		RequestedFor string            `json:"requested_for,omitempty"`
		Wrapped      bool              `json:"wrapped,omitempty"`
	}{actions, r.Dialect, r.Labels, r.RequestedFor, r.Wrapped})
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(covered.Canonical())
	return "sha256:" + hex.EncodeToString(sum[:]), nil
}

// RequestContent is the content that an approval is created with, in the JSON form that is stored.
type RequestContent struct {
	Request
	PolicyResult
}
