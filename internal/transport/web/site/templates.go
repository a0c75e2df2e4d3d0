package site

import (
	"bytes"
	"embed"
	"html/template"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/auth"
)

// smallPage is the largest that may wait for its connection without counting as work in progress.
const smallPage = 1 << 20

//go:embed templates
var ownFiles embed.FS

// Templates are all the inbox's pages, parsed.
type Templates struct {
	pages map[string]*template.Template
	// assetVersion is put in the static files' addresses.
	assetVersion string
	forms        *regexp.Regexp
}

// Frame is what the layout needs to know of a page.
type Frame struct {
	Title string
	// Section is the link to mark in the navigation.
	Section string
	Notice  Notice
}

// Notice is a line above the page. Its Tone is good, warn or bad.
type Notice struct {
	Tone, Text     string
	Link, LinkText string
}

// ParseTemplates reads the pages in each source's folder "templates". Any page can use the parts in any
// source's "templates/parts", and funcs beside this package's own.
func ParseTemplates(assetVersion string, funcs template.FuncMap, sources ...fs.FS) (*Templates, error) {
	t := &Templates{pages: map[string]*template.Template{}, assetVersion: assetVersion, forms: regexp.MustCompile(`<form [^>]*method="post"[^>]*>`)}
	sources = append(sources, ownFiles)
	parts := template.New("").Funcs(templateFuncs()).Funcs(funcs)
	for _, source := range sources {
		if names, _ := fs.Glob(source, "templates/parts/*.html"); names != nil { // The pattern is valid.
			if _, err := parts.ParseFS(source, names...); err != nil {
				return nil, err
			}
		}
	}
	for _, source := range sources {
		names, _ := fs.Glob(source, "templates/*.html")
		for _, name := range names {
			page, err := template.Must(parts.Clone()).ParseFS(source, name)
			if err != nil {
				return nil, err
			}
			t.pages[strings.TrimSuffix(path.Base(name), ".html")] = page
		}
	}
	return t, nil
}

// Render writes a page, whose template gets data as its dot. It writes nothing if that fails.
func (req *Request) Render(status int, page string, f Frame, data any) error {
	var out bytes.Buffer
	if err := req.templates.pages[page].ExecuteTemplate(&out, "layout", struct {
		Frame
		Me                 auth.Principal
		SeesStats, Manages bool
		Version, Now       string
		Page               any
	}{f, req.Caller.Principal, req.May(auth.ReadEvents), req.May(auth.Manage), req.templates.assetVersion, time.Now().UTC().Format(time.RFC3339), data}); err != nil {
		return err
	}
	if out.Len() <= smallPage {
		req.page.Release() // A slow connection then keeps nobody waiting.
	}
	req.Header().Set("Content-Type", "text/html; charset=utf-8")
	req.WriteHeader(status)
	req.writeWithOwner(out.Bytes())
	return nil
}

// writeWithOwner adds to each form whom it was shown to, so that no template can forget that. Others'
// text holds no "<". A visitor who has left needs no error.
func (req *Request) writeWithOwner(html []byte) {
	written := 0
	if req.Caller.ID != 0 {
		for _, tag := range req.templates.forms.FindAllIndex(html, -1) {
			_, _ = req.Write(html[written:tag[1]])
			_, _ = io.WriteString(req, `<input type="hidden" name="`+FormOwner+`" value="`+req.identity()+`">`)
			written = tag[1]
		}
	}
	_, _ = req.Write(html[written:])
}
