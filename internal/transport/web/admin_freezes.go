package web

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/approvald/approvald/internal/approval/incident"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
)

const freezesPath = "/admin/freezes"

type freezeRow struct{ incident.Freeze }

// Scope says what is frozen.
func (f freezeRow) Scope() string {
	switch {
	case f.Everything:
		return "Everything"
	case f.Agent == "":
		return "The tool " + f.Tool
	case f.Tool == "":
		return "The agent " + f.Agent
	}
	return "The tool " + f.Tool + " of the agent " + f.Agent
}

func (in *Inbox) renderFreezes(v *pageRequest, form adminForm) error {
	freezes, err := in.Service.Incidents.Freezes(v.ctx, v.Caller)
	if err != nil {
		return err
	}
	page := struct {
		Tabs             []adminTab
		Freezes          []freezeRow
		Form             adminForm
		Manages, Decides bool
	}{Tabs: adminTabs(v, freezesPath), Form: form, Manages: v.may(auth.Manage), Decides: v.may(auth.Decide)}
	for _, freeze := range freezes {
		page.Freezes = append(page.Freezes, freezeRow{freeze})
	}
	return v.renderAdmin("admin-freezes", "Incidents", form, page)
}

// placeFreeze asks first only for the whole workspace. A narrower one is urgent, and loses nothing.
func (in *Inbox) placeFreeze(v *pageRequest) error {
	if err := v.Caller.Require(auth.Manage); err != nil {
		return err
	}
	wanted := incident.Freeze{Agent: v.typed("agent"), Tool: v.typed("tool"), Reason: v.typed("reason"), Everything: v.posted("everything") != ""}
	if err := cmp.Or(v.checkNames("agent", "tool", "reason"), scopeInWords(wanted.Validate())); err != nil {
		return v.showAgain(in.renderFreezes, err)
	}
	if wanted.Everything && v.posted("confirmed") == "" {
		return v.askAdmin(adminQuestion{
			Title: "Freeze everything?", Subject: "Every agent and tool in " + v.Caller.Workspace.Name, Button: "Freeze everything", Back: freezesPath,
			Effects: []string{"Until you thaw it, nothing can be approved and no agent can take a decision. One that it was already given is not called back.", "Deadlines run on, so requests may expire."},
			Carried: url.Values{"everything": {"on"}, "reason": {wanted.Reason}, "confirmed": {"yes"}},
		})
	}
	_, placed, err := in.Service.Incidents.Freeze(v.ctx, v.Caller, wanted)
	switch {
	case err != nil:
		return v.showAgain(in.renderFreezes, err)
	case !placed:
		return v.adminDone(freezesPath, "refrozen")
	}
	return v.adminDone(freezesPath, "frozen")
}

// scopeInWords rewords, for a form, the refusal of a scope that is empty or contradicts itself.
func scopeInWords(err error) error {
	if err == nil {
		return nil
	}
	return problem.At("/everything", "either fill in a field above or tick this, and not both")
}

func (in *Inbox) askToThaw(v *pageRequest) error {
	if err := v.Caller.Require(auth.Manage); err != nil {
		return err
	}
	freezes, err := in.Service.Incidents.Freezes(v.ctx, v.Caller)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(freezes, func(f incident.Freeze) bool { return f.ID == v.request.PathValue("id") })
	if at < 0 {
		return problem.New(problem.NotFound, "no such freeze is in force")
	}
	return v.askAdmin(adminQuestion{
		Title: "Thaw this freeze?", Subject: freezeRow{freezes[at]}.Scope(), Button: "Thaw", Back: freezesPath,
		Effects: []string{
			"Decisions made before the freeze take effect at once. Revoke any that must not: the history lists them as “Approved, not claimed”.",
			"It covers " + count(freezes[at].Pending, "pending request", "pending requests") + ", which can then be approved.",
		},
	})
}

func (in *Inbox) thaw(v *pageRequest) error {
	if err := in.Service.Incidents.Thaw(v.ctx, v.Caller, v.request.PathValue("id")); err != nil {
		return err
	}
	return v.adminDone(freezesPath, "thawed")
}
