package approval

import (
	"slices"

	"github.com/approvald/approvald/internal/approval/mask"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// maskedReview is a review as people see it. What they send is compared with this, and never with
// the intact one, so that a right guess at a masked value and a wrong one get the same reply.
type maskedReview struct {
	Review
	secrets *mask.Secrets
}

// unmask turns decisions that were made from what people see into decisions on what was asked. It
// also gives each review its masked form.
func (a *Approval) unmask(decisions []Decision, reviews []Review, isReply bool) ([]Decision, error) {
	if !slices.ContainsFunc(decisions, func(d Decision) bool { return d.Type == Edit || d.Type == Respond || d.Goto != "" }) {
		return decisions, nil
	}
	m := a.newMasker()
	shown := reviews
	if m != nil {
		shown = a.maskedBy(m).Reviews()
		for i := range reviews {
			reviews[i].masked = &maskedReview{shown[i], &m.secrets}
		}
	}
	mergeEdits(decisions, shown, isReply)
	if m == nil && !a.repeatsSecrets() { // Otherwise the editor may have copied an earlier edit, masks and all.
		return decisions, nil
	}
	var faults problem.Faults
	for i := range min(len(decisions), len(reviews)) {
		d := &decisions[i]
		pointer := decisionPointer(i)
		d.restoreEdit(shown[i], reviews[i], pointer, &faults)
		d.restoreOption(shown[i].Action.Options, reviews[i].Action.Options, pointer, &faults)
		d.restoreRoute(shown[i].Action.Routes, reviews[i].Action.Routes, pointer, &faults)
	}
	return decisions, faults.Err()
}

func (d *Decision) restoreEdit(shown, intact Review, pointer string, faults *problem.Faults) {
	var edit mask.Edit
	switch {
	case d.Type != Edit:
	case intact.Action.ReviewsResult():
		edit = mask.Restore(d.EditedResult, shown.Result, intact.Result, pointer+"/edited_result", faults)
		d.EditedResult = edit.Intact
	case d.EditedAction != nil:
		edit = mask.Restore(d.EditedAction.Args, shown.Args, intact.Args, pointer+"/edited_action/args", faults)
		d.EditedAction = &EditedAction{d.EditedAction.Name, edit.Intact}
	}
	if intact.masked != nil {
		d.Typed = edit.Typed
	}
}

func (d *Decision) restoreOption(shown, intact rawjson.Value, pointer string, faults *problem.Faults) {
	if d.Type != Respond || string(shown) == string(intact) {
		return
	}
	key := "value"
	if d.Value == nil {
		key = "message"
	}
	answer := string(d.Answer().Canonical())
	chosen, found := choice(answer, canonicalElements(shown), canonicalElements(intact))
	if !found {
		faults.Add(pointer+"/"+key, "must be exactly one of the action's options as it is shown, and one that no other looks like")
		return
	}
	for position, option := range intact.Elements() {
		if position == chosen && string(option.Canonical()) != answer {
			d.Value = option
			if key == "message" {
				d.Message = ""
			}
		}
	}
}

func (d *Decision) restoreRoute(shown, intact []string, pointer string, faults *problem.Faults) {
	if d.Goto == "" || slices.Equal(shown, intact) {
		return
	}
	if chosen, found := choice(d.Goto, shown, intact); found {
		d.Goto = intact[chosen]
	} else {
		faults.Add(pointer+"/goto", "must be one of the routes as it is shown, and one that no other looks like")
	}
}

// choice finds the position of what was sent among what was shown, unless that stands for several things.
func choice(sent string, shown, intact []string) (position int, found bool) {
	position = slices.Index(shown, sent)
	for i := range shown {
		if shown[i] == sent && intact[i] != intact[position] {
			return 0, false
		}
	}
	return position, position >= 0
}

func canonicalElements(array rawjson.Value) (elements []string) {
	for _, element := range array.Elements() {
		elements = append(elements, string(element.Canonical()))
	}
	return elements
}
