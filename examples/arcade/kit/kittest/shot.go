package kittest

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"testing"
	"time"

	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/examples/arcade/kit/paint"
)

// The ops travel as bytes, since JSON has no NaN.
const shotPage = `<!doctype html><meta charset="utf-8"><body><script type="module">
import { paint } from "./paint.js";
const [width, height, bytes, texts] = %s;
const canvas = document.createElement("canvas");
paint(canvas, width, height, new Float32Array(Uint8Array.from(atob(bytes ?? ""), c => c.charCodeAt(0)).buffer), texts ?? []);
document.body.textContent = canvas.toDataURL();
</script>`

var pictureInPage = regexp.MustCompile(`<body>data:image/png;base64,([^<\s]+)`)

// Shot paints the canvas in Chromium, as the arcade's page does, and saves it as a PNG file.
// It skips the test if Chromium is not installed.
func Shot(t testing.TB, canvas *kit.Canvas, path string) {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("a picture needs chromium on the PATH")
	}
	ops, err := binary.Append(nil, binary.LittleEndian, canvas.Ops)
	must(t, err)
	frame, err := json.Marshal([]any{canvas.Width, canvas.Height, ops, canvas.Texts})
	must(t, err)
	pages := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/paint.js" {
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = w.Write(paint.Script)
			return
		}
		_, _ = fmt.Fprintf(w, shotPage, frame)
	}))
	defer pages.Close()

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	flags := []string{"--headless", "--disable-gpu", "--disable-background-networking", "--user-data-dir=" + t.TempDir(),
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--dump-dom", pages.URL}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // it does not start as root otherwise
	}
	page, err := exec.CommandContext(ctx, chromium, flags...).Output()
	must(t, err)
	found := pictureInPage.FindSubmatch(page)
	if found == nil {
		t.Fatalf("the painter gave no picture of a canvas of %v by %v", canvas.Width, canvas.Height)
	}
	picture, err := base64.StdEncoding.AppendDecode(nil, found[1])
	must(t, err)
	must(t, os.WriteFile(path, picture, 0o600))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
