// Package review is the pages that reviewers use: the queue, the history, and one approval with its form.
// What a page shows is exactly what would run, or else the page says that it is cut. A decision always
// carries the version that the person saw.
package review

import (
	"embed"
	"html/template"
	"net/http"

	"github.com/approvald/approvald/internal/transport/web/site"
	"github.com/approvald/approvald/internal/transport/wording"
)

// Templates holds this package's pages.
//
//go:embed templates
var Templates embed.FS

type handlers struct{ *site.Site }

// AddRoutes adds this package's pages to mux.
func AddRoutes(mux *http.ServeMux, s *site.Site) {
	h := handlers{s}
	mux.Handle("GET /{$}", h.WithApprovals(h.showQueue))
	mux.Handle("GET /history", h.WithApprovals(h.showHistory))
	mux.Handle("GET /changes", h.SignedIn(h.showLatestChange))
	mux.Handle("GET /approvals/{id}", h.WithApprovals(h.showReview))
	mux.Handle("GET /approvals/{id}/news", h.WithApprovals(h.showNews))
	mux.Handle("GET /approvals/{id}/content/{name}", h.WithApprovals(h.showContent))
	mux.Handle("POST /approvals/{id}", h.WithApprovals(h.decide))
	mux.Handle("POST /approvals/{id}/cancel", h.WithApprovals(h.cancel))
	mux.Handle("POST /approvals/{id}/revoke", h.WithApprovals(h.revoke))
}

// TemplateFuncs are those that only this package's templates use.
func TemplateFuncs() template.FuncMap {
	return template.FuncMap{
		"option":  showOption,
		"changed": briefChanges,
		"by":      func(deciders []string) string { return wording.By(deciders, nil) },
	}
}
