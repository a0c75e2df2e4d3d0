package admin

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/web/site"
)

// keyholder is a principal with its keys, newest first.
type keyholder struct {
	auth.Principal
	Keys    []auth.Key
	Working int
	IsMe    bool
}

// Path goes by id, since a name can be anything, ".." included.
func (k keyholder) Path() string { return "/admin/principals/" + strconv.FormatInt(k.ID, 10) }

type principalGroup struct {
	Name    string
	Members []keyholder
}

func (h handlers) keyholders(req *site.Request) ([]keyholder, error) {
	principals, err := h.Service.Directory.Principals(req.Ctx, req.Caller)
	if err != nil {
		return nil, err
	}
	keys, err := h.Service.Directory.Keys(req.Ctx, req.Caller)
	held := map[string][]auth.Key{}
	working := map[string]int{}
	for _, key := range slices.Backward(keys) {
		if held[key.Principal] = append(held[key.Principal], key); key.RevokedAt == nil {
			working[key.Principal]++
		}
	}
	holders := make([]keyholder, len(principals))
	for i, p := range principals {
		holders[i] = keyholder{p, held[p.Name], working[p.Name], p.ID == req.Caller.ID}
	}
	return holders, err
}

func (h handlers) findKeyholder(req *site.Request, wanted func(keyholder) bool) (keyholder, error) {
	holders, err := h.keyholders(req)
	if err != nil {
		return keyholder{}, err
	}
	if at := slices.IndexFunc(holders, wanted); at >= 0 {
		return holders[at], nil
	}
	return keyholder{}, problem.New(problem.NotFound, "this workspace has no such person, agent or key")
}

func (h handlers) addressedKeyholder(req *site.Request) (keyholder, error) {
	return h.findKeyholder(req, func(k keyholder) bool { return strconv.FormatInt(k.ID, 10) == req.HTTP.PathValue("id") })
}

func (h handlers) showPrincipals(req *site.Request) error {
	holders, err := h.keyholders(req)
	if err != nil {
		return err
	}
	page := struct {
		Tabs           []tab
		People, Agents []keyholder
		Groups         []principalGroup
	}{Tabs: tabsFor(req, "/admin")}
	members := map[string][]keyholder{}
	for _, holder := range holders {
		if holder.Role == auth.Agent {
			page.Agents = append(page.Agents, holder)
		} else {
			page.People = append(page.People, holder)
		}
		for _, group := range holder.Groups {
			members[group] = append(members[group], holder)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		page.Groups = append(page.Groups, principalGroup{name, members[name]})
	}
	return renderForm(req, "admin-principals", "Access", formState{}, page)
}

func (h handlers) renderNewPrincipal(req *site.Request, form formState) error {
	if err := req.Caller.Require(auth.Manage); err != nil {
		return err
	}
	if form.Values == nil {
		form.Values = url.Values{"role": {req.Query("role")}}
	}
	title := "Add a person"
	if form.Get("role") == string(auth.Agent) {
		title = "Add an agent"
	}
	return renderForm(req, "admin-principal-new", title, form, struct {
		Title string
		Form  formState
	}{title, form})
}

func (h handlers) addPrincipal(req *site.Request) error {
	wanted := auth.Principal{
		Name: req.Typed("name"), Role: auth.Role(req.Typed("role")), Email: req.Typed("email"), Owner: req.Typed("owner"), Groups: req.TypedLines("groups"),
	}
	key, err := h.Service.Directory.AddPrincipal(req.Ctx, req.Caller, wanted)
	if err != nil {
		return showAgain(req, h.renderNewPrincipal, err)
	}
	return revealKey(req, key, "/admin")
}

func (h handlers) renderPrincipal(req *site.Request, form formState) error {
	holder, err := h.addressedKeyholder(req)
	if err != nil {
		return err
	}
	if holder.Role == auth.Agent {
		form.compareWithStored("owner", holder.Owner)
	} else {
		form.compareWithStored("email", holder.Email)
		form.compareWithStored("slack_user", holder.SlackUser)
	}
	form.showStored("groups", strings.Join(holder.Groups, "\n"))
	return renderForm(req, "admin-principal", holder.Name, form, struct {
		keyholder
		Form formState
	}{holder, form})
}

// updatePrincipal sends groups as those joined and left, so that two admins' changes to them both hold.
func (h handlers) updatePrincipal(req *site.Request) error {
	update := service.PrincipalUpdate{
		Email: editedValue(req, "email"), Owner: editedValue(req, "owner"), SlackUser: editedValue(req, "slack_user"),
		Seen: &auth.Principal{Email: seenValue(req, "email"), Owner: seenValue(req, "owner"), SlackUser: seenValue(req, "slack_user")},
	}
	if editedValue(req, "groups") != nil {
		seen := auth.FoldGroups(req.TypedLines(seenPrefix + "groups"))
		wanted := req.TypedLines("groups")
		kept := auth.FoldGroups(wanted)
		update.Join = slices.DeleteFunc(wanted, func(group string) bool { return slices.Contains(seen, ids.Fold(group)) })
		update.Leave = slices.DeleteFunc(seen, func(group string) bool { return slices.Contains(kept, group) })
	}
	return h.changePrincipal(req, "saved", update)
}

func (h handlers) askToDisable(req *site.Request) error {
	holder, err := h.addressedKeyholder(req)
	if err != nil {
		return err
	}
	title := "Disable this person?"
	effect := "They are signed out, and their votes on open requests stop counting."
	if holder.Role == auth.Agent {
		title = "Disable this agent?"
		effect = "What it has asked can still be decided, and its callbacks are still sent. A freeze stops those too."
	}
	return confirm(req, confirmation{
		Title: title, Subject: holder.Name, Button: "Disable", Back: holder.Path(),
		Effects: []string{"Every key stops working within 2 seconds. Enabling brings them back.", effect},
	})
}

func (h handlers) setDisabled(disabled bool) site.Handler {
	done := "enabled"
	if disabled {
		done = "disabled"
	}
	return func(req *site.Request) error {
		return h.changePrincipal(req, done, service.PrincipalUpdate{Disabled: &disabled})
	}
}

func (h handlers) changePrincipal(req *site.Request, done string, update service.PrincipalUpdate) error {
	holder, err := h.addressedKeyholder(req)
	if err != nil {
		return err
	}
	_, err = h.Service.Directory.UpdatePrincipal(req.Ctx, req.Caller, holder.Name, update)
	if update.SlackUser != nil && problem.Is(err, problem.PrincipalConflict) {
		err = problem.At("/slack_user", "%v", err)
	}
	if err != nil {
		return showAgain(req, h.renderPrincipal, err)
	}
	return redirectDone(req, holder.Path(), done)
}
