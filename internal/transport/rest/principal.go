package rest

import (
	"net/http"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

// GetMe says who the key belongs to.
func (a *API) GetMe(w http.ResponseWriter, r *http.Request) {
	reply(w, r, http.StatusOK, viewPrincipal(callerOf(r).Principal), nil)
}

// ListPrincipals lists the workspace's agents and people.
func (a *API) ListPrincipals(w http.ResponseWriter, r *http.Request) {
	principals, err := a.service.Directory.Principals(r.Context(), callerOf(r))
	reply(w, r, http.StatusOK, PrincipalList(principals), err)
}

// UpdatePrincipal changes an email, an owner, a Slack member or groups, or disables or enables.
func (a *API) UpdatePrincipal(w http.ResponseWriter, r *http.Request, name string) {
	update, err := readBody(w, r, auth.Manage, readPrincipalUpdate)
	if err != nil {
		Fail(w, r, err)
		return
	}
	principal, err := a.service.Directory.UpdatePrincipal(r.Context(), callerOf(r), name, update)
	if err != nil {
		Fail(w, r, err)
		return
	}
	reply(w, r, http.StatusOK, viewPrincipal(*principal), nil)
}

func readPrincipalUpdate(field jsonbody.Field) service.PrincipalUpdate {
	body := field.Object("email", "owner", "slack_user", "groups", "add_groups", "remove_groups", "disabled")
	return service.PrincipalUpdate{
		Email:     ifPresent(body.Get("email"), jsonbody.Field.NameOrEmpty),
		Owner:     ifPresent(body.Get("owner"), jsonbody.Field.NameOrEmpty),
		SlackUser: ifPresent(body.Get("slack_user"), jsonbody.Field.NameOrEmpty),
		Groups:    ifPresent(body.Get("groups"), readGroups),
		Join:      readGroups(body.Get("add_groups")),
		Leave:     readGroups(body.Get("remove_groups")),
		Disabled:  ifPresent(body.Get("disabled"), jsonbody.Field.Bool),
	}
}

func ifPresent[T any](field jsonbody.Field, read func(jsonbody.Field) T) *T {
	if !field.Present() {
		return nil
	}
	return new(read(field))
}

func readGroups(field jsonbody.Field) []string {
	return convertAll(field.List(auth.MaxGroups), readGroup)
}

// readGroup refuses a blank name here, where the fault can point into the list that it came in.
func readGroup(field jsonbody.Field) string {
	name := field.Required().Name()
	if err := ids.CheckName(ids.Fold(name)); err != nil && name != "" {
		field.Fail("a group's name %v", err)
	}
	return name
}

// PrincipalList is the API's form of a list of principals, which commands print too.
func PrincipalList(principals []auth.Principal) any {
	return oapi.PrincipalList{Items: convertAll(principals, viewPrincipal)}
}

func viewPrincipal(p auth.Principal) oapi.Principal {
	return oapi.Principal{
		Name: p.Name, Role: oapi.Role(p.Role), Workspace: p.Workspace.Name, Email: p.Email, Owner: p.Owner,
		SlackUser: p.SlackUser, Groups: p.Groups, Disabled: p.Disabled,
	}
}
