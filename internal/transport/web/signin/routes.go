// Package signin is the pages by which a person signs in and out: with a key, a one-time link or an
// identity provider. Opening a link spends nothing, and a sign-in leads only to a page of ours.
package signin

import (
	"embed"
	"net/http"

	"github.com/approvald/approvald/internal/transport/web/site"
)

// Templates holds this package's pages.
//
//go:embed templates
var Templates embed.FS

type handlers struct{ *site.Site }

// AddRoutes adds this package's pages to mux.
func AddRoutes(mux *http.ServeMux, s *site.Site) {
	h := handlers{s}
	mux.Handle("GET /sign-in", h.Public(h.showSignIn))
	mux.Handle("POST /sign-in", h.Public(h.signInWithKey))
	mux.Handle("GET "+LinkPath, h.Public(h.showLink))
	mux.Handle("POST "+LinkPath, h.Public(h.signInWithLink))
	mux.Handle("POST /sign-out", h.Public(h.signOut))
	if h.Service.SignIns.Provider != nil {
		mux.Handle("GET "+providerPath, h.Public(h.goToProvider))
		mux.Handle("GET "+callbackPath, h.Public(h.returnFromProvider))
	}
}
