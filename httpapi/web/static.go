package web

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"net/http"
	"time"

	"github.com/tuneping/tuneping/assets"
)

const (
	cacheForEver = "public, max-age=31536000, immutable"
	cacheAnHour  = "public, max-age=3600"
)

// file is content that does not change while the server runs.
type file struct {
	name, hash string
	content    []byte
}

func newFile(name string, content []byte) file {
	sum := sha256.Sum256(content)
	return file{name, hex.EncodeToString(sum[:6]), content}
}

// serve answers conditional requests too. modified may be zero.
func (f file) serve(w http.ResponseWriter, r *http.Request, cacheControl string, modified time.Time) {
	w.Header().Set("Cache-Control", cacheControl)
	w.Header().Set("ETag", `"`+f.hash+`"`)
	http.ServeContent(w, r, f.name, modified, bytes.NewReader(f.content))
}

func (f file) hashedName() string { return f.hash + "-" + f.name }

// staticFiles is keyed by plain name.
type staticFiles map[string]file

func loadStatic() (staticFiles, error) {
	entries, err := fs.ReadDir(assets.Files(), "static")
	if err != nil {
		return nil, err
	}
	files := staticFiles{}
	for _, entry := range entries {
		content, err := fs.ReadFile(assets.Files(), "static/"+entry.Name())
		if err != nil {
			return nil, err
		}
		files[entry.Name()] = newFile(entry.Name(), content)
	}
	return files, nil
}

// path changes with the file's content, so that browsers may keep it for ever.
func (files staticFiles) path(name string) (string, error) {
	f, ok := files[name]
	if !ok {
		return "", fmt.Errorf("there is no static file %q", name)
	}
	return "/static/" + f.hashedName(), nil
}

// named serves a file that clients look for at a fixed path.
func (files staticFiles) named(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { files[name].serve(w, r, cacheAnHour, time.Time{}) }
}

func (s *site) staticFile(w http.ResponseWriter, r *http.Request) {
	for _, f := range s.static {
		if f.hashedName() == r.PathValue("file") {
			f.serve(w, r, cacheForEver, time.Time{})
			return
		}
	}
	s.notFound(w, r)
}
