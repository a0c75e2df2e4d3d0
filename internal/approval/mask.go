package approval

import (
	"maps"
	"slices"

	"github.com/approvald/approvald/internal/approval/mask"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// masker hides the values that an approval's requirements point at, and the copies of them that the agent
// wrote. What people write is never searched for them, since the result would confirm a guess.
type masker struct {
	// secrets are the request's, and edited those of every edit.
	secrets, edited mask.Secrets
	// pointers has a list for each action.
	pointers [][]string
	actions  []Action
}

// newMasker returns nil if there is nothing to hide.
func (a *Approval) newMasker() *masker {
	if !a.Maskable {
		return nil
	}
	m := &masker{pointers: make([][]string, len(a.Actions)), actions: a.Actions}
	for i, review := range a.Reviews() {
		m.pointers[i] = review.maskPointers()
		m.secrets.Add(review.Action.Args, m.pointers[i])
	}
	if m.secrets.Any() && a.Reports == nil && a.CancelReason == "" {
		return m // The agent has written nothing in which to look for an edit's secrets.
	}
	for _, vote := range a.Votes {
		if vote.EditedAction != nil {
			m.edited.Add(vote.EditedAction.Args, m.pointers[vote.Action])
		}
	}
	if !m.secrets.Any() && !m.edited.Any() {
		return nil
	}
	return m
}

func (r Review) maskPointers() (pointers []string) {
	for _, requirement := range r.Requirements {
		pointers = appendNew(pointers, requirement.Redact...)
	}
	return pointers
}

// HasSecrets reports whether the policy masks any value.
func (a *Approval) HasSecrets() bool { return a.newMasker() != nil }

// MaskedNames lists those of the thread id, the interrupt id and the labels, as "key:value", that
// people see with a mask in them. They depend only on the request, and so never change.
func (a *Approval) MaskedNames() (names []string) {
	m := a.newMasker()
	if m == nil {
		return nil
	}
	isMasked := func(text string) bool { return m.secrets.Text(text) != text }
	for _, id := range []string{a.ThreadID, a.InterruptID} {
		if isMasked(id) {
			names = append(names, id)
		}
	}
	for key, value := range a.Labels {
		if isMasked(key) || isMasked(value) {
			names = append(names, key+":"+value)
		}
	}
	return names
}

// masked returns the approval with its secrets hidden, or itself if it has none.
func (a *Approval) masked() *Approval {
	return a.maskedBy(a.newMasker())
}

func (a *Approval) maskedBy(m *masker) *Approval {
	if m == nil && !a.repeatsSecrets() {
		return a
	}
	masked := *a
	masked.Earlier = slices.Clone(a.Earlier)
	for i := range masked.Earlier {
		earlier := &masked.Earlier[i]
		if earlier.HasSecrets {
			earlier.Decision = earlier.MaskedDecision
		}
		if m != nil {
			earlier.Decision = m.earlier(earlier.Action, earlier.Decision)
		}
	}
	if m != nil {
		masked.Request = m.request(a.Request)
		masked.ResponseContent = m.response(a)
		masked.Digest = ""
		masked.redacted = true
	}
	return &masked
}

func (a *Approval) repeatsSecrets() bool {
	return slices.ContainsFunc(a.Earlier, func(e EarlierAsk) bool { return e.HasSecrets })
}

func (m *masker) request(r Request) Request {
	r.Actions = slices.Clone(r.Actions)
	for i := range r.Actions {
		action := &r.Actions[i]
		action.Args = m.secrets.Args(action.Args, m.pointers[i])
		action.Description = m.text(action.Description)
		for _, value := range []*rawjson.Value{
			&action.Question, &action.ArgsSchema, &action.Result, &action.Options, &action.ResponseSchema, &action.ApproveValue, &action.RejectValue,
			&action.Echo,
		} {
			*value = m.secrets.Value(*value)
		}
		action.ToolCallID = m.secrets.Text(action.ToolCallID)
		action.Routes = slices.Clone(action.Routes)
		for at, route := range action.Routes {
			action.Routes[at] = m.secrets.Text(route)
		}
	}
	for _, text := range []*string{&r.ThreadID, &r.InterruptID, &r.RequestedFor, &r.CallbackURL} {
		*text = m.secrets.Text(*text)
	}
	r.Metadata = m.secrets.Value(r.Metadata)
	r.Context = m.text(r.Context)
	labels := make(map[string]string, len(r.Labels))
	for _, key := range slices.Sorted(maps.Keys(r.Labels)) {
		labels[m.secrets.Text(key)] = m.secrets.Text(r.Labels[key])
	}
	r.Labels = labels
	return r
}

func (m *masker) text(text rawjson.Text) rawjson.Text {
	return rawjson.Text(m.secrets.Text(string(text)))
}
