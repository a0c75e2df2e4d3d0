package approval

import (
	"slices"

	"github.com/approvald/approvald/internal/approval/mask"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

func (m *masker) response(a *Approval) ResponseContent {
	content := a.ResponseContent
	content.Decisions = slices.Clone(content.Decisions)
	content.Votes = slices.Clone(content.Votes)
	content.Reports = slices.Clone(content.Reports)
	for i, decision := range content.Decisions {
		content.Decisions[i] = m.decision(i, decision)
	}
	for i, vote := range content.Votes {
		content.Votes[i].Decision = m.decision(vote.Action, vote.Decision)
	}
	for i, report := range content.Reports {
		content.Reports[i].Detail = m.laterText(report.Detail)
	}
	if a.CancelledBy == a.Agent {
		content.CancelReason = m.laterText(content.CancelReason)
	}
	return content
}

// laterText masks what the agent wrote when it could have seen an edit. The edit's secrets were
// typed, so they are looked for only once the agent's own are gone.
func (m *masker) laterText(text rawjson.Text) rawjson.Text {
	return rawjson.Text(m.edited.Text(string(m.text(text))))
}

// decision masks what a person only chose or kept, and so is the agent's words.
func (m *masker) decision(position int, d Decision) Decision {
	if d.Type == Respond && m.actions[position].Options != nil {
		d.Message = m.text(d.Message)
		d.Value = m.secrets.Value(d.Value)
	}
	d.Goto = m.secrets.Text(d.Goto)
	return maskEdit(d, &m.secrets, m.pointers[position])
}

// earlier masks a decision from an approval whose masks may have been fewer. Its editor saw this
// same call's values, but not those of the rest of this batch.
func (m *masker) earlier(position int, d Decision) Decision {
	if d.Type != Edit {
		return d
	}
	var secrets mask.Secrets
	secrets.Add(m.actions[position].Args, m.pointers[position])
	return maskEdit(d, &secrets, m.pointers[position])
}

// maskEdit looks for copies only in an edit that has no Typed, as when it was made while nothing was hidden.
func maskEdit(d Decision, secrets *mask.Secrets, pointers []string) Decision {
	switch {
	case d.EditedAction != nil && d.Typed != nil:
		d.Typed = d.edit().Shown(pointers)
		d.EditedAction = &EditedAction{d.EditedAction.Name, d.Typed}
	case d.EditedAction != nil:
		d.Typed = secrets.Args(d.EditedAction.Args, pointers)
		d.EditedAction = &EditedAction{d.EditedAction.Name, d.Typed}
	case d.Typed != nil:
		d.EditedResult = d.Typed
	default:
		d.EditedResult = secrets.Value(d.EditedResult)
	}
	return d
}

// edit is an edit of arguments in both its forms.
func (d Decision) edit() mask.Edit {
	if d.Typed == nil {
		return mask.Edit{Typed: d.EditedAction.Args, Intact: d.EditedAction.Args}
	}
	return mask.Edit{Typed: d.Typed, Intact: d.EditedAction.Args}
}
