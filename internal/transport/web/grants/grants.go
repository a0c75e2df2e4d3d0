// Package grants is the page that lists a workspace's grants, and the list that other pages use to show
// some. A grant is always shown in the sentence that its giver agreed to, and as it stands now.
package grants

import (
	"embed"
	"net/http"
	"net/url"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/transport/web/site"
	"github.com/approvald/approvald/internal/transport/wording"
)

const path = "/grants"

// Templates holds this package's pages.
//
//go:embed templates
var Templates embed.FS

type handlers struct{ *site.Site }

// AddRoutes adds this package's pages to mux.
func AddRoutes(mux *http.ServeMux, s *site.Site) {
	h := handlers{s}
	mux.Handle("GET /grants", h.SignedIn(h.showGrants))
	mux.Handle("POST /grants/{id}/end", h.SignedIn(h.end))
}

type grantsPage struct {
	// All means that those which have ended are listed too.
	All  bool
	Rows []Row
	More string
}

func (h handlers) showGrants(req *site.Request) error {
	show := req.Query("show")
	if show != "" && show != "all" {
		return problem.New(problem.InvalidParameter, "there is no such view of the grants")
	}
	after, err := paging.ParseCursor(req.Query("cursor"), ids.Grant)
	if err != nil {
		return err
	}
	page := grantsPage{All: show == "all"}
	found, err := h.Service.Grants.List(req.Ctx, req.Caller, grant.Filter{Ended: page.All}, paging.Request{After: after, Limit: paging.DefaultLimit})
	if err != nil {
		return err
	}
	for i := range found.Items {
		page.Rows = append(page.Rows, rowOf(req, &found.Items[i]))
	}
	if found.Next != nil {
		page.More = site.Link(path, url.Values{"show": {show}, "cursor": {found.Next.String()}})
	}
	return req.Render(http.StatusOK, "grants", site.Frame{Title: "Grants", Section: "grants", Notice: h.endedNotice(req)}, page)
}

// end asks for no confirmation, since ending a grant only brings more calls to people.
func (h handlers) end(req *site.Request) error {
	ended, err := h.Service.Grants.Revoke(req.Ctx, req.Caller, req.HTTP.PathValue("id"))
	if err != nil {
		return err
	}
	return req.Redirect(path, url.Values{"ended": {ended.ID}})
}

// endedNotice reads the grant, so that a link cannot pass off an active one as ended.
func (h handlers) endedNotice(req *site.Request) site.Notice {
	ended, err := h.Service.Grants.Get(req.Ctx, req.Caller, req.Query("ended"))
	if err != nil || ended.Status == grant.Active {
		return site.Notice{}
	}
	text := "The grant has ended, and approves nothing more. What it has already approved stays approved."
	if ended.Status != grant.Revoked {
		text = "That grant had already ended. " + wording.GrantStatus(ended.Status)
	}
	return site.Notice{Tone: "good", Text: text}
}
