// Package erasure describes which approvals lose their content, and which must keep it. An erasure cannot be
// undone, so a selector that is empty or ambiguous is refused. What goes into the audit log, which is never
// erased, names no thread, label or reason.
package erasure

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/label"
	"github.com/approvald/approvald/internal/platform/problem"
)

// The types of the events that changes to holds record.
const (
	EventHoldPlaced   = "hold.placed"
	EventHoldReleased = "hold.released"
)

// MaxListed bounds the ids in a selector, and the approvals that a report names.
const MaxListed = 1000

// Selector picks the approvals for an erasure or a legal hold. Exactly one of its fields is set.
type Selector struct {
	ApprovalIDs []string
	ThreadID    string
	Label       label.Selector
	// Everything is only for holds.
	Everything bool
}

// Ways names the fields that are set. Events record these, and not a thread or a label, which are content.
func (s Selector) Ways() []string {
	var ways []string
	for i, set := range []bool{len(s.ApprovalIDs) > 0, s.ThreadID != "", s.Label.Pair != "", s.Everything} {
		if set {
			ways = append(ways, []string{"approval_ids", "thread_id", "label", "everything"}[i])
		}
	}
	return ways
}

// Validate refuses a selector that is empty or ambiguous, since an erasure cannot be undone.
func (s Selector) Validate() error {
	var faults problem.Faults
	if len(s.Ways()) != 1 {
		faults.Add("", "must select in exactly one way: by approval_ids, thread_id or label, or for a hold everything")
	}
	if len(s.ApprovalIDs) > MaxListed {
		faults.Add("/approval_ids", "has more than %d items, which is the limit", MaxListed)
	}
	for i, id := range s.ApprovalIDs {
		if !ids.Approval.Matches(id) || id != strings.ToLower(id) {
			faults.Add(fmt.Sprintf("/approval_ids/%d", i), "%s is not an approval's id", problem.Quote(id))
		}
	}
	if err := ids.CheckName(s.ThreadID); err != nil && s.ThreadID != "" {
		faults.Add("/thread_id", "%v", err)
	}
	if s.Label.Pair != "" && !isLabel(s.Label.Pair) {
		faults.Add("/label", "must be a label, written key:value")
	}
	return faults.Err()
}

// isLabel tries each colon, since a key may hold one too.
func isLabel(text string) bool {
	for at := range min(len(text), ids.MaxNameBytes+1) {
		key := text[:at]
		value := text[at+1:]
		if text[at] == ':' && ids.CheckName(key) == nil && (value == "" || ids.CheckName(value) == nil) {
			return true
		}
	}
	return false
}

// Result is what an erasure does to one approval.
type Result string

// The results.
const (
	Erased        Result = "erased"
	Held          Result = "held"
	Pending       Result = "pending"
	AlreadyErased Result = "already_erased"
	NotFound      Result = "not_found"
)

// Item is one selected approval.
type Item struct {
	ID     string
	Agent  string
	Result Result
}

// Report is what an erasure did, or in a dry run would do.
type Report struct {
	DryRun bool
	Counts map[Result]int
	// Items are at most MaxListed, and those that keep their content come first.
	Items []Item
}

// Settle turns a survey made after an erasure into the report of that erasure. The survey cannot
// find erased approvals by thread or label, and takes the rest to have been erased earlier.
func (r *Report) Settle(erased []Item, count int) {
	r.Items = slices.DeleteFunc(r.Items, func(item Item) bool {
		return slices.ContainsFunc(erased, func(e Item) bool { return e.ID == item.ID })
	})
	for i, item := range r.Items {
		if item.Result == Erased {
			r.Items[i].Result = Pending // It closed only after the erasure had passed it.
		}
	}
	r.Items = append(r.Items, erased[:min(len(erased), MaxListed-len(r.Items))]...)
	r.Counts[Pending] += r.Counts[Erased]
	r.Counts[Erased] = count
}

// NoteMissing adds the ids that were asked for and are not in the report.
func (r *Report) NoteMissing(asked []string) {
	for _, id := range asked {
		if !slices.ContainsFunc(r.Items, func(item Item) bool { return item.ID == id }) {
			r.Items = append(r.Items, Item{ID: id, Result: NotFound})
			r.Counts[NotFound]++
		}
	}
}

// LegalHold keeps what it selects from erasure, by request and by retention alike.
type LegalHold struct {
	ID string
	Selector
	Reason    string
	CreatedBy string
	CreatedAt time.Time
	// Approvals is how many it covers now. Erased ones do not count.
	Approvals int
}

// Validate checks the fields that an admin chooses.
func (h LegalHold) Validate() error {
	if err := ids.CheckName(h.Reason); err != nil {
		return problem.At("/reason", "%v", err)
	}
	return h.Selector.Validate()
}

// Facts are what the chain keeps of a hold. It can never be erased, so it gets no thread, label or reason.
func (h LegalHold) Facts() map[string]any {
	facts := map[string]any{"by": h.Ways()[0]}
	if len(h.ApprovalIDs) > 0 {
		facts["approval_ids"] = h.ApprovalIDs
	}
	return facts
}
