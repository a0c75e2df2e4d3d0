package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"html/template"
	"io"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/approvald/approvald/internal/auth"
)

// smallPage is the largest that may wait for its connection without counting as work in progress.
const smallPage = 1 << 20

//go:embed templates static
var files embed.FS

// site is the templates and the static files.
type site struct {
	pages  map[string]*template.Template
	assets map[string][]byte
	// version changes with any static file, so that browsers can keep them for good.
	version string
	forms   *regexp.Regexp
}

// frame is what the layout needs to know of a page.
type frame struct {
	Title string
	// Section is the link to mark in the navigation.
	Section string
	Notice  notice
}

// notice is a line above the page. Its Tone is good, warn or bad.
type notice struct {
	Tone, Text     string
	Link, LinkText string
}

var embeddedSite = sync.OnceValues(loadSite)

func loadSite() (*site, error) {
	s := &site{pages: map[string]*template.Template{}, assets: map[string][]byte{}, forms: regexp.MustCompile(`<form [^>]*method="post"[^>]*>`)}
	parts, err := template.New("").Funcs(templateFuncs()).ParseFS(files, "templates/parts/*.html")
	if err != nil {
		return nil, err
	}
	pages, _ := fs.Glob(files, "templates/*.html") // The pattern is valid.
	for _, name := range pages {
		if s.pages[strings.TrimSuffix(path.Base(name), ".html")], err = template.Must(parts.Clone()).ParseFS(files, name); err != nil {
			return nil, err
		}
	}

	version := sha256.New()
	assets, _ := fs.Glob(files, "static/*")
	for _, name := range assets {
		content, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		version.Write(content)
		if name = path.Base(name); path.Ext(name) == ".css" {
			name = "inbox.css" // They are joined in the order of their names.
		}
		s.assets[name] = append(s.assets[name], content...)
	}
	s.version = hex.EncodeToString(version.Sum(nil)[:6])
	return s, nil
}

const assetPrefix = "/static/"

// IsAsset reports a request for a style sheet, a script or an image.
func IsAsset(r *http.Request) bool {
	return strings.HasPrefix(r.URL.Path, assetPrefix) && (r.Method == http.MethodGet || r.Method == http.MethodHead)
}

// ServeAsset needs no middleware, since the files are public and in memory.
func (in *Inbox) ServeAsset(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, assetPrefix)
	content, found := in.site.assets[name]
	if !found {
		http.NotFound(w, r)
		return
	}
	// During an upgrade, another replica's page can ask for a version that this one does not have.
	w.Header().Set("Cache-Control", "no-cache")
	if r.URL.Query().Get("v") == in.site.version {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	w.Header().Set("X-Content-Type-Options", "nosniff")
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

// render writes a page, whose template gets data as its dot. It writes nothing if that fails.
func (v *pageRequest) render(status int, page string, f frame, data any) error {
	var out bytes.Buffer
	if err := v.site.pages[page].ExecuteTemplate(&out, "layout", struct {
		frame
		Me                 auth.Principal
		SeesStats, Manages bool
		Version, Now       string
		Page               any
	}{f, v.Caller.Principal, v.may(auth.ReadEvents), v.may(auth.Manage), v.site.version, time.Now().UTC().Format(time.RFC3339), data}); err != nil {
		return err
	}
	if out.Len() <= smallPage {
		v.page.Release() // A slow connection then keeps nobody waiting.
	}
	v.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.WriteHeader(status)
	v.writeWithOwner(out.Bytes())
	return nil
}

// writeWithOwner adds to each form whom it was shown to, so that no template can forget that. Others'
// text holds no "<". A visitor who has left needs no error.
func (v *pageRequest) writeWithOwner(html []byte) {
	written := 0
	if v.Caller.ID != 0 {
		for _, tag := range v.site.forms.FindAllIndex(html, -1) {
			_, _ = v.Write(html[written:tag[1]])
			_, _ = io.WriteString(v, `<input type="hidden" name="`+formOwner+`" value="`+v.identity()+`">`)
			written = tag[1]
		}
	}
	_, _ = v.Write(html[written:])
}
