package web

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

func (in *Inbox) keyholders(v *pageRequest) ([]keyholder, error) {
	principals, err := in.Service.Directory.Principals(v.ctx, v.Caller)
	if err != nil {
		return nil, err
	}
	keys, err := in.Service.Directory.Keys(v.ctx, v.Caller)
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

func (in *Inbox) findKeyholder(v *pageRequest, wanted func(keyholder) bool) (keyholder, error) {
	holders, err := in.keyholders(v)
	if err != nil {
		return keyholder{}, err
	}
	if at := slices.IndexFunc(holders, wanted); at >= 0 {
		return holders[at], nil
	}
	return keyholder{}, problem.New(problem.NotFound, "this workspace has no such person, agent or key")
}

func (in *Inbox) addressedKeyholder(v *pageRequest) (keyholder, error) {
	return in.findKeyholder(v, func(k keyholder) bool { return strconv.FormatInt(k.ID, 10) == v.request.PathValue("id") })
}

func (in *Inbox) showPrincipals(v *pageRequest) error {
	holders, err := in.keyholders(v)
	if err != nil {
		return err
	}
	page := struct {
		Tabs           []adminTab
		People, Agents []keyholder
		Groups         []principalGroup
	}{Tabs: adminTabs(v, "/admin")}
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
	return v.renderAdmin("admin-principals", "Access", adminForm{}, page)
}

func (in *Inbox) renderNewPrincipal(v *pageRequest, form adminForm) error {
	if err := v.Caller.Require(auth.Manage); err != nil {
		return err
	}
	if form.Values == nil {
		form.Values = url.Values{"role": {v.query("role")}}
	}
	title := "Add a person"
	if form.Get("role") == string(auth.Agent) {
		title = "Add an agent"
	}
	return v.renderAdmin("admin-principal-new", title, form, struct {
		Title string
		Form  adminForm
	}{title, form})
}

func (in *Inbox) addPrincipal(v *pageRequest) error {
	wanted := auth.Principal{
		Name: v.typed("name"), Role: auth.Role(v.typed("role")), Email: v.typed("email"), Owner: v.typed("owner"), Groups: v.typedLines("groups"),
	}
	key, err := in.Service.Directory.AddPrincipal(v.ctx, v.Caller, wanted)
	if err != nil {
		return v.showAgain(in.renderNewPrincipal, err)
	}
	return v.revealKey(key, "/admin")
}

func (in *Inbox) renderPrincipal(v *pageRequest, form adminForm) error {
	holder, err := in.addressedKeyholder(v)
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
	return v.renderAdmin("admin-principal", holder.Name, form, struct {
		keyholder
		Form adminForm
	}{holder, form})
}

// updatePrincipal sends groups as those joined and left, so that two admins' changes to them both hold.
func (in *Inbox) updatePrincipal(v *pageRequest) error {
	update := service.PrincipalUpdate{
		Email: v.edited("email"), Owner: v.edited("owner"), SlackUser: v.edited("slack_user"),
		Seen: &auth.Principal{Email: v.seen("email"), Owner: v.seen("owner"), SlackUser: v.seen("slack_user")},
	}
	if v.edited("groups") != nil {
		seen := auth.FoldGroups(v.typedLines(seenPrefix + "groups"))
		wanted := v.typedLines("groups")
		kept := auth.FoldGroups(wanted)
		update.Join = slices.DeleteFunc(wanted, func(group string) bool { return slices.Contains(seen, ids.Fold(group)) })
		update.Leave = slices.DeleteFunc(seen, func(group string) bool { return slices.Contains(kept, group) })
	}
	return in.changePrincipal(v, "saved", update)
}

func (in *Inbox) askToDisable(v *pageRequest) error {
	holder, err := in.addressedKeyholder(v)
	if err != nil {
		return err
	}
	title, effect := "Disable this person?", "They are signed out, and their votes on open requests stop counting."
	if holder.Role == auth.Agent {
		title, effect = "Disable this agent?", "What it has asked can still be decided, and its callbacks are still sent. A freeze stops those too."
	}
	return v.askAdmin(adminQuestion{
		Title: title, Subject: holder.Name, Button: "Disable", Back: holder.Path(),
		Effects: []string{"Every key stops working within 2 seconds. Enabling brings them back.", effect},
	})
}

func (in *Inbox) setDisabled(disabled bool) handler {
	done := "enabled"
	if disabled {
		done = "disabled"
	}
	return func(v *pageRequest) error {
		return in.changePrincipal(v, done, service.PrincipalUpdate{Disabled: &disabled})
	}
}

func (in *Inbox) changePrincipal(v *pageRequest, done string, update service.PrincipalUpdate) error {
	holder, err := in.addressedKeyholder(v)
	if err != nil {
		return err
	}
	_, err = in.Service.Directory.UpdatePrincipal(v.ctx, v.Caller, holder.Name, update)
	if update.SlackUser != nil && problem.Is(err, problem.PrincipalConflict) {
		err = problem.At("/slack_user", "%v", err)
	}
	if err != nil {
		return v.showAgain(in.renderPrincipal, err)
	}
	return v.adminDone(holder.Path(), done)
}
