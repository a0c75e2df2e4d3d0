// Package web is the inbox: the pages that people use. It calls the same use cases as the API and holds
// no rule of its own. Whatever an agent sent stays text, and cross-site posts are refused. GET changes
// nothing, except for the return from an identity provider, which ends a sign-in that this browser began.
package web

import (
	"net/http"
	"net/url"
	"sync"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/transport/web/admin"
	"github.com/approvald/approvald/internal/transport/web/dashboard"
	"github.com/approvald/approvald/internal/transport/web/grants"
	"github.com/approvald/approvald/internal/transport/web/review"
	"github.com/approvald/approvald/internal/transport/web/signin"
	"github.com/approvald/approvald/internal/transport/web/site"
)

// Inbox serves the pages of its sub-packages. It must run inside the shared middleware.
type Inbox struct {
	site   *site.Site
	mux    *http.ServeMux
	assets assets
}

var parseTemplates = sync.OnceValues(func() (*site.Templates, error) {
	return site.ParseTemplates(readAssets().version, review.TemplateFuncs(),
		review.Templates, grants.Templates, admin.Templates, dashboard.Templates, signin.Templates)
})

// New makes an Inbox.
func New(config site.Config) (*Inbox, error) {
	templates, err := parseTemplates()
	if err != nil {
		return nil, err
	}
	in := &Inbox{mux: http.NewServeMux(), assets: readAssets()}
	if in.site, err = site.New(config, templates); err != nil {
		return nil, err
	}
	signin.AddRoutes(in.mux, in.site)
	review.AddRoutes(in.mux, in.site)
	grants.AddRoutes(in.mux, in.site)
	dashboard.AddRoutes(in.mux, in.site)
	admin.AddRoutes(in.mux, in.site)
	return in, nil
}

// Serves reports a request for one of the pages.
func (in *Inbox) Serves(r *http.Request) bool {
	_, pattern := in.mux.Handler(r)
	return pattern != ""
}

func (in *Inbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if in.Serves(r) {
		in.mux.ServeHTTP(w, r)
	} else {
		in.Fail(w, r, problem.New(problem.NotFound, "there is no such page"))
	}
}

// Fail answers with err as a page.
func (in *Inbox) Fail(w http.ResponseWriter, r *http.Request, err error) { in.site.Fail(w, r, err) }

// SignInLink is the address of a one-time link.
func SignInLink(origin, token string) string {
	return origin + site.Link(signin.LinkPath, url.Values{"token": {token}})
}
