package rest

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

// ListGrants returns one page, newest first.
func (a *API) ListGrants(w http.ResponseWriter, r *http.Request, params oapi.ListGrantsParams) {
	status, statusErr := parseWord("status", params.Status, []string{"active", "all"})
	request, pageErr := ParsePage(params.Limit, params.Cursor, ids.Grant)
	if err := cmp.Or(statusErr, pageErr); err != nil {
		Fail(w, r, err)
		return
	}
	page, err := a.service.Grants.List(r.Context(), callerOf(r), grant.Filter{Agent: params.Agent, Ended: status == "all"}, request)
	reply(w, r, http.StatusOK, oapi.GrantPage{Items: convertAll(page.Items, viewGrant), NextCursor: page.Next.String()}, err)
}

// GetGrant reads one, whether or not it has ended.
func (a *API) GetGrant(w http.ResponseWriter, r *http.Request, id string) {
	found, err := a.service.Grants.Get(r.Context(), callerOf(r), id)
	if err != nil {
		Fail(w, r, err)
		return
	}
	reply(w, r, http.StatusOK, viewGrant(*found), nil)
}

// RevokeGrant ends one.
func (a *API) RevokeGrant(w http.ResponseWriter, r *http.Request, id string) {
	_, err := a.service.Grants.Revoke(r.Context(), callerOf(r), id)
	replyEmpty(w, r, err)
}

// readGrantTerms refuses a zero, which the service would take for a default that the person did not ask for.
func readGrantTerms(field jsonbody.Field) *grant.Terms {
	if !field.Present() {
		return nil
	}
	terms := field.Object("covers", "scope", "seconds", "uses", "waiting")
	return &grant.Terms{
		Covers:  jsonbody.OneOf(terms.Get("covers"), []grant.Covers{grant.Same, grant.Similar}),
		Scope:   jsonbody.OneOf(terms.Get("scope"), []grant.Scope{grant.Thread, grant.Agent}),
		Seconds: int(terms.Get("seconds").Int(1, int64(grant.MaxLifetime/time.Second))),
		Uses:    int(terms.Get("uses").Int(1, grant.MaxUses)),
		Waiting: terms.Get("waiting").Bool(),
	}
}

// viewGrant leaves out the hashes, with which a reader could test guesses at masked values.
func viewGrant(g grant.Grant) oapi.Grant {
	view := oapi.Grant{
		ID:         g.ID,
		Agent:      g.Agent,
		GivenBy:    g.GivenBy,
		ApprovalID: g.ApprovalID,
		Tool:       g.Tool,
		Covers:     string(g.Covers),
		Scope:      string(g.Scope),
		Rule:       g.Rule,
		Uses:       g.Uses,
		Used:       g.Used,
		Status:     string(g.Status),
		CreatedAt:  g.CreatedAt.UTC(),
		ExpiresAt:  g.ExpiresAt.UTC(),
		EndedAt:    optionalUTC(g.EndedAt),
		EndedBy:    g.EndedBy,
	}
	if g.Content != nil {
		view.ThreadID = g.Content.ThreadID
		view.Sentence = g.Content.Sentence
	}
	return view
}

func viewOffers(offers []*grant.Offer) (views []oapi.GrantOffer) {
	for action, offer := range offers {
		if offer != nil {
			views = append(views, oapi.GrantOffer{
				Action: action, Same: offer.Same, Similar: offer.Similar, WhyNotSimilar: offer.WhyNotSimilar,
				MaxSeconds: int(offer.Longest / time.Second),
			})
		}
	}
	return views
}

func viewNotOffered(reasons map[int]string) (views []oapi.GrantNotOffered) {
	for _, action := range slices.Sorted(maps.Keys(reasons)) {
		views = append(views, oapi.GrantNotOffered{Action: action, Reason: reasons[action]})
	}
	return views
}

func viewGivenGrant(given grant.Given) oapi.GivenGrant {
	return oapi.GivenGrant{ID: given.ID, Action: given.Action, By: given.By, Sentence: given.Sentence}
}

func viewGrantUse(use grant.Use) oapi.GrantUse {
	return oapi.GrantUse{Action: use.Action, GrantID: use.GrantID, GivenBy: use.GivenBy}
}
