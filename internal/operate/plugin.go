// Package operate is what a server and its admin plug-in know of each other.
package operate

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"

	"github.com/tandem/tandem/internal/bans"
	"github.com/tandem/tandem/internal/boards"
	"github.com/tandem/tandem/internal/plug"
	"github.com/tandem/tandem/internal/relay"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/udp"
)

// A Plugin serves one server's admin routes.
type Plugin interface {
	plug.Admin
	// Meter returns the store that the server is to use in place of s.
	Meter(s store.Store) store.Store
	// Start returns the handler of the paths below /admin, which it gets without that.
	Start(Host) (http.Handler, error)
}

// A Host is the server, as its plug-in sees it.
type Host struct {
	// Life ends when the server stops, which then waits for what was started with Go.
	Life context.Context
	Go   func(func())
	Log  *slog.Logger
	// Client is who sent a request, also through a trusted proxy.
	Client func(*http.Request) netip.AddrPort

	// OnLoops has each loop call f, all at once, and reports false if the server stopped first.
	OnLoops func(f func(*relay.Loop)) bool
	Stats   func() relay.Stats
	Store   store.Store
	Bans    *bans.List
	Boards  *boards.Boards
	// Key goes into backups.
	Key udp.Key
	// Recordings is a folder, or empty.
	Recordings string

	// ID is this node's, among Members.
	ID      func() string
	Members func() []Member
	Drain   func(context.Context) error
}

// A Member is a node, as the others know it.
type Member struct {
	ID       string `json:"id"`
	Address  string `json:"address"`
	Draining bool   `json:"draining"`
	Healthy  bool   `json:"healthy"`
}
