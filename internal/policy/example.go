package policy

import (
	"maps"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// MaxExamples bounds the examples of one document.
const MaxExamples = 500

// Example is a call that a document carries, with what the policy must make of it. It is a test of the
// rules, which ParseDraft runs, and has no effect on any real call.
type Example struct {
	Tool         string            `json:"tool"`
	Namespace    string            `json:"namespace,omitempty"`
	Args         rawjson.Value     `json:"args,omitempty"`
	Agent        string            `json:"agent,omitempty"`
	Owner        string            `json:"owner,omitempty"`
	ThreadID     string            `json:"thread_id,omitempty"`
	RequestedFor string            `json:"requested_for,omitempty"`
	Labels       map[string]string `json:"labels,omitempty"`
	Kind         string            `json:"kind,omitempty"`
	Stage        string            `json:"stage,omitempty"`
	Now          time.Time         `json:"now,omitzero"`

	Effect Effect `json:"effect"`
	// Rule names the rule that must give the effect, if that matters.
	Rule string `json:"rule,omitempty"`

	line    int
	pointer string
}

func (e *Example) call() Call {
	call := Call{
		Tool: e.Tool, Args: e.Args, Agent: e.Agent, Owner: e.Owner, ThreadID: e.ThreadID, RequestedFor: e.RequestedFor,
		Labels: e.Labels, Kind: e.Kind, Stage: e.Stage, Now: e.Now,
	}
	return call.In(e.Namespace)
}

// In puts the call's tool in a namespace, unless that is empty.
func (c Call) In(namespace string) Call {
	if namespace != "" {
		c.BareTool = strings.TrimPrefix(c.Tool, namespace+".")
		c.Tool = namespace + "." + c.BareTool
	}
	return c
}

func (r *reader) examples(list field) (examples []Example) {
	if !r.is(list, yaml.SequenceNode, "a list, with a dash before each example") {
		return nil
	}
	if len(list.node.Content) > MaxExamples {
		r.refuse(list, "has %d entries, and the limit is %d", len(list.node.Content), MaxExamples)
		return nil
	}
	for _, entry := range r.elements(list) {
		examples = append(examples, r.example(entry))
	}
	return examples
}

func (r *reader) example(entry field) Example {
	keys := []string{"tool", "namespace", "args", "agent", "owner", "thread_id", "requested_for", "labels", "kind", "stage", "now", "effect", "rule"}
	example := Example{line: entry.line, pointer: entry.pointer}
	fields := r.members(entry, keys...)
	if fields == nil {
		return example
	}
	if _, given := fields["tool"]; !given {
		r.fault(entry.line, entry.pointer+"/tool", "the example needs a tool")
	}
	if _, given := fields["effect"]; !given {
		r.fault(entry.line, entry.pointer+"/effect", "the example needs the effect that it expects: allow, deny or review")
	}
	for _, key := range keys {
		if f, given := fields[key]; given {
			r.exampleField(&example, f)
		}
	}
	return example
}

func (r *reader) exampleField(example *Example, f field) {
	names := map[string]*string{
		"tool": &example.Tool, "namespace": &example.Namespace, "agent": &example.Agent, "owner": &example.Owner,
		"thread_id": &example.ThreadID, "requested_for": &example.RequestedFor, "rule": &example.Rule,
	}
	switch f.name {
	case "args":
		if r.is(f, yaml.MappingNode, "keys and values") {
			example.Args = r.json(f, 0)
		}
	case "labels":
		example.Labels = r.labels(f)
	case "kind":
		example.Kind, _ = r.choice(f, "tool", "task", "agent", "node", "question")
	case "stage":
		example.Stage, _ = r.choice(f, "before", "after")
	case "now":
		example.Now = r.time(f)
	case "effect":
		example.Effect = r.effect(f)
	default:
		*names[f.name], _ = r.name(f, ids.MaxNameBytes)
	}
}

func (r *reader) labels(f field) map[string]string {
	labels := map[string]string{}
	fields := r.members(f)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if r.is(fields[key], yaml.ScalarNode, "text") {
			labels[key] = fields[key].node.Value
		}
	}
	return labels
}

func (r *reader) time(f field) time.Time {
	const wanted = "a time with its zone, such as 2026-03-02T09:30:00Z"
	if !r.is(f, yaml.ScalarNode, wanted) {
		return time.Time{}
	}
	var moment time.Time
	err := moment.UnmarshalText([]byte(strings.Replace(f.node.Value, " ", "T", 1))) // YAML allows a space there.
	if _, unwritable := moment.MarshalText(); err != nil || unwritable != nil {
		r.refuse(f, "must be %s, not %s", wanted, describe(f.node))
	}
	return moment
}
