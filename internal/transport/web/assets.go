package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"
)

const assetPrefix = "/static/"

//go:embed static
var static embed.FS

// assets are the style sheet, the scripts and the images.
type assets struct {
	files map[string][]byte
	// version changes with any of them, so that browsers can keep them for good.
	version string
}

var readAssets = sync.OnceValue(func() assets {
	files := map[string][]byte{}
	version := sha256.New()
	names, _ := fs.Glob(static, "static/*") // The pattern is valid, and the files are in memory.
	for _, name := range names {
		content, _ := static.ReadFile(name)
		version.Write(content)
		if name = path.Base(name); path.Ext(name) == ".css" {
			name = "inbox.css" // They are joined in the order of their names.
		}
		files[name] = append(files[name], content...)
	}
	return assets{files, hex.EncodeToString(version.Sum(nil)[:6])}
})

// IsAsset reports a request for a style sheet, a script or an image.
func IsAsset(r *http.Request) bool {
	return strings.HasPrefix(r.URL.Path, assetPrefix) && (r.Method == http.MethodGet || r.Method == http.MethodHead)
}

// ServeAsset needs no middleware, since the files are public and in memory.
func (in *Inbox) ServeAsset(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, assetPrefix)
	content, found := in.assets.files[name]
	if !found {
		http.NotFound(w, r)
		return
	}
	// During an upgrade, another replica's page can ask for a version that this one does not have.
	w.Header().Set("Cache-Control", "no-cache")
	if r.URL.Query().Get("v") == in.assets.version {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	w.Header().Set("X-Content-Type-Options", "nosniff")
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}
