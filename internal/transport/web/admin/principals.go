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

func (h handlers) keyholders(v *site.Request) ([]keyholder, error) {
	principals, err := h.Service.Directory.Principals(v.Ctx, v.Caller)
	if err != nil {
		return nil, err
	}
	keys, err := h.Service.Directory.Keys(v.Ctx, v.Caller)
	held, working := map[string][]auth.Key{}, map[string]int{}
	for _, key := range slices.Backward(keys) {
		if held[key.Principal] = append(held[key.Principal], key); key.RevokedAt == nil {
			working[key.Principal]++
		}
	}
	holders := make([]keyholder, len(principals))
	for i, p := range principals {
		holders[i] = keyholder{p, held[p.Name], working[p.Name], p.ID == v.Caller.ID}
	}
	return holders, err
}

func (h handlers) findKeyholder(v *site.Request, wanted func(keyholder) bool) (keyholder, error) {
	holders, err := h.keyholders(v)
	if err != nil {
		return keyholder{}, err
	}
	if at := slices.IndexFunc(holders, wanted); at >= 0 {
		return holders[at], nil
	}
	return keyholder{}, problem.New(problem.NotFound, "this workspace has no such person, agent or key")
}

func (h handlers) addressedKeyholder(v *site.Request) (keyholder, error) {
	return h.findKeyholder(v, func(k keyholder) bool { return strconv.FormatInt(k.ID, 10) == v.HTTP.PathValue("id") })
}

func (h handlers) showPrincipals(v *site.Request) error {
	holders, err := h.keyholders(v)
	if err != nil {
		return err
	}
	page := struct {
		Tabs           []tab
		People, Agents []keyholder
		Groups         []principalGroup
	}{Tabs: tabsFor(v, "/admin")}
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
	return renderForm(v, "admin-principals", "Access", formState{}, page)
}

func (h handlers) renderNewPrincipal(v *site.Request, form formState) error {
	if err := v.Caller.Require(auth.Manage); err != nil {
		return err
	}
	if form.Values == nil {
		form.Values = url.Values{"role": {v.Query("role")}}
	}
	title := "Add a person"
	if form.Get("role") == string(auth.Agent) {
		title = "Add an agent"
	}
	return renderForm(v, "admin-principal-new", title, form, struct {
		Title string
		Form  formState
	}{title, form})
}

func (h handlers) addPrincipal(v *site.Request) error {
	wanted := auth.Principal{
		Name: v.Typed("name"), Role: auth.Role(v.Typed("role")), Email: v.Typed("email"), Owner: v.Typed("owner"), Groups: v.TypedLines("groups"),
	}
	key, err := h.Service.Directory.AddPrincipal(v.Ctx, v.Caller, wanted)
	if err != nil {
		return showAgain(v, h.renderNewPrincipal, err)
	}
	return revealKey(v, key, "/admin")
}

func (h handlers) renderPrincipal(v *site.Request, form formState) error {
	holder, err := h.addressedKeyholder(v)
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
	return renderForm(v, "admin-principal", holder.Name, form, struct {
		keyholder
		Form formState
	}{holder, form})
}

// updatePrincipal sends groups as those joined and left, so that two admins' changes to them both hold.
func (h handlers) updatePrincipal(v *site.Request) error {
	update := service.PrincipalUpdate{
		Email: editedValue(v, "email"), Owner: editedValue(v, "owner"), SlackUser: editedValue(v, "slack_user"),
		Seen: &auth.Principal{Email: seenValue(v, "email"), Owner: seenValue(v, "owner"), SlackUser: seenValue(v, "slack_user")},
	}
	if editedValue(v, "groups") != nil {
		seen := auth.FoldGroups(v.TypedLines(seenPrefix + "groups"))
		wanted := v.TypedLines("groups")
		kept := auth.FoldGroups(wanted)
		update.Join = slices.DeleteFunc(wanted, func(group string) bool { return slices.Contains(seen, ids.Fold(group)) })
		update.Leave = slices.DeleteFunc(seen, func(group string) bool { return slices.Contains(kept, group) })
	}
	return h.changePrincipal(v, "saved", update)
}

func (h handlers) askToDisable(v *site.Request) error {
	holder, err := h.addressedKeyholder(v)
	if err != nil {
		return err
	}
	title, effect := "Disable this person?", "They are signed out, and their votes on open requests stop counting."
	if holder.Role == auth.Agent {
		title, effect = "Disable this agent?", "What it has asked can still be decided, and its callbacks are still sent. A freeze stops those too."
	}
	return confirm(v, confirmation{
		Title: title, Subject: holder.Name, Button: "Disable", Back: holder.Path(),
		Effects: []string{"Every key stops working within 2 seconds. Enabling brings them back.", effect},
	})
}

func (h handlers) setDisabled(disabled bool) site.Handler {
	done := "enabled"
	if disabled {
		done = "disabled"
	}
	return func(v *site.Request) error {
		return h.changePrincipal(v, done, service.PrincipalUpdate{Disabled: &disabled})
	}
}

func (h handlers) changePrincipal(v *site.Request, done string, update service.PrincipalUpdate) error {
	holder, err := h.addressedKeyholder(v)
	if err != nil {
		return err
	}
	_, err = h.Service.Directory.UpdatePrincipal(v.Ctx, v.Caller, holder.Name, update)
	if update.SlackUser != nil && problem.Is(err, problem.PrincipalConflict) {
		err = problem.At("/slack_user", "%v", err)
	}
	if err != nil {
		return showAgain(v, h.renderPrincipal, err)
	}
	return redirectDone(v, holder.Path(), done)
}
