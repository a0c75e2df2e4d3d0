package rest

import (
	"net/http"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

// CreateKey makes a key, and its principal if that is new.
func (a *API) CreateKey(w http.ResponseWriter, r *http.Request) {
	wanted, err := readBody(w, r, auth.Manage, readKeyRequest)
	if err != nil {
		Fail(w, r, err)
		return
	}
	key, err := a.service.Directory.CreateKey(r.Context(), callerOf(r), wanted)
	reply(w, r, http.StatusCreated, viewKey(key), err)
}

// ListKeys lists the workspace's keys.
func (a *API) ListKeys(w http.ResponseWriter, r *http.Request) {
	keys, err := a.service.Directory.Keys(r.Context(), callerOf(r))
	reply(w, r, http.StatusOK, KeyList(keys), err)
}

// RevokeKey ends a key.
func (a *API) RevokeKey(w http.ResponseWriter, r *http.Request, id string) {
	replyEmpty(w, r, a.service.Directory.RevokeKey(r.Context(), callerOf(r), id))
}

func readKeyRequest(field jsonbody.Field) auth.Principal {
	body := field.Object("name", "role", "email", "owner", "groups")
	return auth.Principal{
		Name:   body.Get("name").Required().Name(),
		Role:   jsonbody.OneOf(body.Get("role").Required(), auth.Roles()),
		Email:  body.Get("email").NameOrEmpty(),
		Owner:  body.Get("owner").NameOrEmpty(),
		Groups: readGroups(body.Get("groups")),
	}
}

// KeyList is the API's form of a list of keys, which commands print too.
func KeyList(keys []auth.Key) any {
	return oapi.KeyList{Items: convertAll(keys, viewKey)}
}

func viewKey(key auth.Key) oapi.Key {
	return oapi.Key{
		ID: key.ID, Name: key.Principal, Role: oapi.Role(key.Role), Hint: key.Hint, Key: key.Token,
		CreatedAt: key.CreatedAt.UTC(), RevokedAt: optionalUTC(key.RevokedAt),
	}
}
