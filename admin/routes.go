package admin

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/fault"
)

//go:embed web
var dashboard embed.FS

const (
	policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
	requestTimeout = 30 * time.Second
	// stallTimeout is for each write of a download, which may take any time in all.
	stallTimeout = time.Minute
)

// A route returns an error only before it has written.
type route func(w http.ResponseWriter, r *http.Request, q query) error

// routes are all behind the token. A POST is logged.
func (s *service) routes() map[string]route {
	return map[string]route{
		"GET /api/nodes":          asJSON(s.nodes),
		"POST /api/drain":         asJSON(s.drain),
		"GET /api/rooms":          asJSON(s.rooms),
		"GET /api/room":           asJSON(s.inRoom("room")),
		"GET /api/events":         asJSON(s.inRoom("events")),
		"POST /api/close":         asJSON(s.inRoom("close")),
		"GET /api/players":        asJSON(s.players),
		"POST /api/kick":          asJSON(s.kick),
		"GET /api/bans":           asJSON(s.listBans),
		"POST /api/ban":           asJSON(s.ban),
		"POST /api/unban":         asJSON(s.unban),
		"GET /api/boards":         asJSON(s.listBoards),
		"GET /api/scores":         asJSON(s.scores),
		"POST /api/delete-score":  asJSON(s.deleteScore),
		"POST /api/clear-board":   asJSON(s.clearBoard),
		"GET /api/recordings":     asJSON(s.recordings),
		"GET /api/recording":      s.downloadRecording,
		"GET /api/backup":         s.backup,
		"GET /metrics":            s.metrics(),
		"GET /debug/pprof/{name}": profile,
	}
}

func (s *service) handler() http.Handler {
	guard, guarded := newGuard(s.token), http.NewServeMux()
	for pattern, route := range s.routes() {
		guarded.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.serve(route, w, r) })
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("Cache-Control", "no-store")
		if r.Method == http.MethodGet && servePage(w, r.URL.Path) {
			return
		}
		if err := guard.check(time.Since(s.started), s.Client(r).Addr(), r.Header); err != nil {
			h.Set("WWW-Authenticate", "Bearer")
			writeError(w, err)
			return
		}
		guarded.ServeHTTP(w, r)
	})
}

// The system's own table, as on Windows, may be wrong about scripts.
var pageTypes = map[string]string{".html": "text/html; charset=utf-8", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

// servePage is for the dashboard's own files, which hold no data.
func servePage(w http.ResponseWriter, urlPath string) bool {
	name := "web/" + cmp.Or(strings.TrimPrefix(urlPath, "/"), "index.html")
	content, err := fs.ReadFile(dashboard, name)
	if err == nil {
		w.Header().Set("Content-Type", pageTypes[path.Ext(name)])
		_, _ = w.Write(content)
	}
	return err == nil
}

func (s *service) serve(route route, w http.ResponseWriter, r *http.Request) {
	q, err := readQuery(r)
	if err == nil {
		err = route(w, r, q)
	}
	if r.Method == http.MethodPost {
		s.Log.Info("an operator acted", "action", path.Base(r.URL.Path), "from", s.Client(r).Addr(), "on", q, "error", err)
	}
	if err != nil {
		writeError(w, fault.From(err, fault.Unavailable))
	}
}

func asJSON(answer func(context.Context, query) (any, error)) route {
	return func(w http.ResponseWriter, r *http.Request, q query) error {
		ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
		defer cancel()
		result, err := answer(ctx, q)
		if err != nil {
			return err
		}
		return writeJSON(w, http.StatusOK, result)
	}
}

func writeJSON(w http.ResponseWriter, status int, value any) error {
	text, err := json.Marshal(value)
	if err == nil {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = w.Write(append(text, '\n')) // it fails only for a client that is gone
	}
	return err
}

var statuses = map[fault.Code]int{
	fault.BadRequest: http.StatusBadRequest, fault.Unauthorized: http.StatusUnauthorized, fault.LimitReached: http.StatusTooManyRequests,
	fault.NotFound: http.StatusNotFound, fault.RoomNotFound: http.StatusNotFound, fault.Conflict: http.StatusConflict,
}

func writeError(w http.ResponseWriter, err *fault.Error) {
	_ = writeJSON(w, cmp.Or(statuses[err.Code], http.StatusServiceUnavailable), object{"error": err.Code, "detail": err.Detail}) // texts cannot fail
}

type object = map[string]any

// A download is a response that is a file. Its headers leave with its first bytes.
type download struct {
	w       http.ResponseWriter
	name    string
	started bool
}

func (d *download) Write(b []byte) (int, error) {
	if !d.started {
		d.started = true
		d.w.Header().Set("Content-Type", "application/octet-stream")
		d.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": d.name}))
	}
	_ = http.NewResponseController(d.w).SetWriteDeadline(time.Now().Add(stallTimeout)) // the write finds a broken connection
	return d.w.Write(b)
}

// end breaks the connection after a late error, so that half a file does not pass for a whole one.
func (d *download) end(err error) error {
	if err != nil && d.started {
		panic(http.ErrAbortHandler)
	}
	return err
}
