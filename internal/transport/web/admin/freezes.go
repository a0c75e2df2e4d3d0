package admin

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/approvald/approvald/internal/approval/incident"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/transport/web/site"
	"github.com/approvald/approvald/internal/transport/wording"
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

func (h handlers) renderFreezes(req *site.Request, form formState) error {
	freezes, err := h.Service.Incidents.Freezes(req.Ctx, req.Caller)
	if err != nil {
		return err
	}
	page := struct {
		Tabs             []tab
		Freezes          []freezeRow
		Form             formState
		Manages, Decides bool
	}{Tabs: tabsFor(req, freezesPath), Form: form, Manages: req.May(auth.Manage), Decides: req.May(auth.Decide)}
	for _, freeze := range freezes {
		page.Freezes = append(page.Freezes, freezeRow{freeze})
	}
	return renderForm(req, "admin-freezes", "Incidents", form, page)
}

// placeFreeze asks first only for the whole workspace. A narrower one is urgent, and loses nothing.
func (h handlers) placeFreeze(req *site.Request) error {
	if err := req.Caller.Require(auth.Manage); err != nil {
		return err
	}
	wanted := incident.Freeze{Agent: req.Typed("agent"), Tool: req.Typed("tool"), Reason: req.Typed("reason"), Everything: req.Posted("everything") != ""}
	if err := cmp.Or(checkNames(req, "agent", "tool", "reason"), scopeInWords(wanted.Validate())); err != nil {
		return showAgain(req, h.renderFreezes, err)
	}
	if wanted.Everything && req.Posted("confirmed") == "" {
		return confirm(req, confirmation{
			Title: "Freeze everything?", Subject: "Every agent and tool in " + req.Caller.Workspace.Name, Button: "Freeze everything", Back: freezesPath,
			Effects: []string{"Until you thaw it, nothing can be approved and no agent can take a decision. One that it was already given is not called back.", "Deadlines run on, so requests may expire."},
			Carried: url.Values{"everything": {"on"}, "reason": {wanted.Reason}, "confirmed": {"yes"}},
		})
	}
	_, placed, err := h.Service.Incidents.Freeze(req.Ctx, req.Caller, wanted)
	switch {
	case err != nil:
		return showAgain(req, h.renderFreezes, err)
	case !placed:
		return redirectDone(req, freezesPath, "refrozen")
	}
	return redirectDone(req, freezesPath, "frozen")
}

// scopeInWords rewords, for a form, the refusal of a scope that is empty or contradicts itself.
func scopeInWords(err error) error {
	if err == nil {
		return nil
	}
	return problem.At("/everything", "either fill in a field above or tick this, and not both")
}

func (h handlers) askToThaw(req *site.Request) error {
	if err := req.Caller.Require(auth.Manage); err != nil {
		return err
	}
	freezes, err := h.Service.Incidents.Freezes(req.Ctx, req.Caller)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(freezes, func(f incident.Freeze) bool { return f.ID == req.HTTP.PathValue("id") })
	if at < 0 {
		return problem.New(problem.NotFound, "no such freeze is in force")
	}
	return confirm(req, confirmation{
		Title: "Thaw this freeze?", Subject: freezeRow{freezes[at]}.Scope(), Button: "Thaw", Back: freezesPath,
		Effects: []string{
			"Decisions made before the freeze take effect at once. Revoke any that must not: the history lists them as “Approved, not claimed”.",
			"It covers " + wording.Count(freezes[at].Pending, "pending request", "pending requests") + ", which can then be approved.",
		},
	})
}

func (h handlers) thaw(req *site.Request) error {
	if err := h.Service.Incidents.Thaw(req.Ctx, req.Caller, req.HTTP.PathValue("id")); err != nil {
		return err
	}
	return redirectDone(req, freezesPath, "thawed")
}
