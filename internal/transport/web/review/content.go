package review

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// content is something on the review page that may be as long as a body. The page shows it whole
// if there is room, and otherwise links to it by its name.
type content struct {
	name, label string
	// It has either a value or a text.
	value rawjson.Value
	text  rawjson.Text
	// linkOnly marks what the page never shows, and so takes none of its room.
	linkOnly bool
}

func (c content) size() int { return len(c.value) + len(c.text) }

func (c content) asValue() rawjson.Value {
	if c.value != nil {
		return c.value
	}
	quoted, _ := c.text.MarshalJSON() // It never fails.
	return quoted
}

// fingerprintOf goes in links, so that nobody reads parts of two versions as one.
func fingerprintOf(value rawjson.Value) string {
	sum := sha256.Sum256(value)
	return hex.EncodeToString(sum[:12])
}

// contentsOf lists all of an approval's, which must be masked for the reader.
func contentsOf(a *approval.View) []content {
	contents := []content{
		{name: "context", label: "Context from the agent", text: a.Context},
		{name: "metadata", label: "The agent’s metadata", value: a.Metadata},
		{name: "cancel-reason", label: "Why it was cancelled", text: a.CancelReason},
		{name: "revoke-reason", label: "Why it was revoked", text: a.RevokeReason},
	}
	outcomes := a.Outcomes()
	for i, review := range a.Reviews() {
		own := contentsOfAction(asDecided(review))
		if i < len(outcomes) {
			own = append(own, content{name: "outcome", label: "What the agent reported", text: outcomes[i].Detail})
		}
		for _, earlier := range a.Earlier {
			if earlier.Action == i {
				own = append(own, content{name: "earlier-" + earlier.ApprovalID, label: "What was said before", text: earlier.Decision.Message})
			}
		}
		for _, c := range own {
			c.name = prefixOf(i) + c.name
			if len(a.Actions) > 1 {
				c.label = fmt.Sprintf("Action %d of %d · %s", i+1, len(a.Actions), c.label)
			}
			contents = append(contents, c)
		}
	}
	return contents
}

func contentsOfAction(review approval.Review) []content {
	action := review.Action
	args := "Arguments"
	if action.Kind == approval.KindNode {
		args = "State"
	}
	contents := []content{
		{name: "args", label: args, value: review.Args},
		{name: "asked-args", label: args + ", before any edit", value: action.Args, linkOnly: true},
		{name: "result", label: "Result", value: review.Result},
		{name: "asked-result", label: "Result, before any edit", value: action.Result, linkOnly: true},
		{name: "question", label: "Question", value: action.Question},
		{name: "description", label: "The agent’s own description", text: action.Description},
		{name: "options", label: "Options, by number", value: numbered(action.Options)},
	}
	said := func(name, whose string, decision approval.Decision) {
		contents = append(contents,
			content{name: name + "-message", label: whose + " message", text: decision.Message},
			content{name: name + "-value", label: whose + " answer", value: decision.Value})
	}
	if review.Open() {
		for at, vote := range review.Votes {
			said("vote"+strconv.Itoa(at), vote.By+"’s", vote.Decision)
		}
	} else {
		said("decision", "The decision’s", *review.Decision)
	}
	return contents
}

// hasHidden looks at all that was asked and said, shown or not. It encodes only what is not a content.
func hasHidden(a *approval.View) (bool, error) {
	for _, c := range contentsOf(a) {
		if display.Whole(c.value).HasHidden() || display.StreamText(string(c.text)).HasHidden() {
			return true, nil
		}
	}
	rest := a.Request
	rest.Metadata = nil
	rest.Context = ""
	rest.Actions = slices.Clone(rest.Actions)
	for i := range rest.Actions {
		action := &rest.Actions[i]
		action.Description = ""
		for _, value := range []*rawjson.Value{&action.Args, &action.Result, &action.Question, &action.Options} {
			*value = nil
		}
	}
	encoded, err := rawjson.Marshal(rest)
	return display.Whole(encoded).HasHidden(), err
}

// numbered puts each option under its number from 1, by which it can be chosen.
func numbered(options rawjson.Value) rawjson.Value {
	if options == nil {
		return nil
	}
	return rawjson.ObjectOf(func(yield func(string, rawjson.Value) bool) {
		for at, option := range options.Elements() {
			yield(strconv.Itoa(at+1), option)
		}
	})
}
