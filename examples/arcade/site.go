package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/tandem/tandem/examples/arcade/kit/paint"
)

const pageProgram = "github.com/tandem/tandem/examples/arcade/web"

//go:embed web/static
var static embed.FS

// A site serves the page. Requests wait until it is built.
type site struct {
	built chan struct{}
	files map[string]file
}

type file struct {
	gzipped []byte
	tag     string
}

func newSite() *site { return &site{built: make(chan struct{}), files: map[string]file{}} }

func (s *site) build(ctx context.Context) error {
	defer close(s.built)
	folder, err := os.MkdirTemp("", "arcade")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	program := filepath.Join(folder, "arcade.wasm")
	if _, err := goForBrowser(ctx, "build", "-buildvcs=false", "-ldflags=-s -w", "-o", program, pageProgram); err != nil {
		return err
	}
	root, err := goForBrowser(ctx, "env", "GOROOT")
	if err != nil {
		return err
	}
	for _, name := range []string{program, filepath.Join(root, "lib", "wasm", "wasm_exec.js")} {
		content, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		s.add(filepath.Base(name), content)
	}
	s.add("paint.js", paint.Script)
	entries, _ := static.ReadDir("web/static") // what is embedded can be read
	for _, entry := range entries {
		content, _ := static.ReadFile("web/static/" + entry.Name())
		s.add(entry.Name(), content)
	}
	return nil
}

func goForBrowser(ctx context.Context, arguments ...string) (string, error) {
	command := exec.CommandContext(ctx, "go", arguments...)
	command.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0")
	var complaint strings.Builder
	command.Stderr = &complaint
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("cannot build the page, which needs Go on the PATH and a working folder inside Tandem's checkout: %w\n%s", err, &complaint)
	}
	return strings.TrimSpace(string(output)), nil
}

func (s *site) add(name string, content []byte) {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid, and a buffer takes every write
	_, _ = packer.Write(content)
	_ = packer.Close()
	s.files["/"+name] = file{packed.Bytes(), fmt.Sprintf(`W/"%.12x"`, sha256.Sum256(content))}
}

// The system's own table of types is not trusted: on Windows it can call a script plain text.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".wasm": "application/wasm",
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	select {
	case <-s.built:
	case <-r.Context().Done():
		return
	}
	name := r.URL.Path
	if name == "/" {
		name = "/index.html"
	}
	f, found := s.files[name]
	if !found {
		http.NotFound(w, r)
		return
	}
	header := w.Header()
	header.Set("Content-Type", contentTypes[path.Ext(name)])
	header.Set("Cache-Control", "no-cache")
	header.Set("Vary", "Accept-Encoding")
	header.Set("ETag", f.tag)
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(f.gzipped))
	} else if plain, err := gzip.NewReader(bytes.NewReader(f.gzipped)); err == nil {
		_, _ = io.Copy(w, plain) // the reader has gone
	}
}
