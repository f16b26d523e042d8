// Package console serves the operator's console: one page of plain HTML, CSS and ES modules, embedded in the binary.
package console

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"
)

//go:embed static
var static embed.FS

// policy lets the page load its own files and call its own server, and nothing else. Trusted Types with no policy
// makes the browser refuse innerHTML and its kin, so users' text cannot become markup even by mistake.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// contentTypes is spelled out because package mime defers to the host's tables, and a browser refuses a module
// that is served under the wrong type.
var contentTypes = map[string]string{
	".css":  "text/css; charset=utf-8",
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

// Handler serves the page at / and its files under /console/. It needs no token: the files hold no data, and the
// page reads everything through the API with the token of its user.
func Handler() http.Handler {
	mux := http.NewServeMux()
	err := fs.WalkDir(static, "static", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := static.ReadFile(name)
		if err != nil {
			return err
		}
		route := "/console/" + strings.TrimPrefix(name, "static/")
		if route == "/console/index.html" {
			route = "/{$}"
		}
		mux.Handle("GET "+route, serveFile(content, contentTypes[path.Ext(name)]))
		return nil
	})
	if err != nil {
		panic(fmt.Sprintf("console: read embedded files: %v", err))
	}
	return mux
}

func serveFile(content []byte, contentType string) http.HandlerFunc {
	etag := fmt.Sprintf(`"%x"`, sha256.Sum256(content))
	return func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Type", contentType)
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		// Browsers revalidate on every load, so an upgrade never mixes old and new modules.
		header.Set("Cache-Control", "no-cache")
		header.Set("ETag", etag)
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	}
}
