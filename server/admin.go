package server

import (
	"cmp"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/operate"
	"github.com/tandem/tandem/internal/plug"
	"github.com/tandem/tandem/internal/relay"
	"github.com/tandem/tandem/internal/websock"
)

// An Admin is made by admin.New.
type Admin interface{ plug.Admin }

// plugInAdmin starts the plug-in, if there is one, and puts it in front of the pages.
func (s *Server) plugInAdmin(options Options, sockets websock.Config) (http.Handler, error) {
	if options.Admin == nil {
		return options.Pages, nil
	}
	host := operate.Host{
		Life: s.life, Go: s.jobs.Go, Log: s.log, Client: sockets.Proxies.Client, Key: sockets.Key,
		OnLoops: func(f func(*relay.Loop)) bool { return s.onLoops(func(i int) { f(s.node.Loops[i]) }) },
		Stats:   s.node.Stats, Store: s.store, Bans: s.bans, Boards: s.boards,
		ID: s.nodeID, Members: func() []operate.Member { return s.members(cmp.Or(options.PublicURL, options.PublicAddress, s.Addr())) }, Drain: s.Drain,
	}
	if options.Data != "" {
		host.Recordings = filepath.Join(options.Data, recordingsFolder)
	}
	admin, err := options.Admin.(operate.Plugin).Start(host)
	return routeAdmin(admin, options.Pages), err
}

func (s *Server) nodeID() string {
	if s.cluster == nil {
		return "local"
	}
	return s.cluster.ID()
}

// members has this node too after it has left the cluster.
func (s *Server) members(ownAddress string) []operate.Member {
	members := []operate.Member{{ID: s.nodeID(), Address: ownAddress, Draining: s.node.Draining(), Healthy: s.takingPlayers()}}
	if s.cluster == nil {
		return members
	}
	for _, m := range s.cluster.Nodes() {
		if address, _, _ := strings.Cut(m.Address, "#"); m.ID != s.nodeID() {
			members = append(members, operate.Member{ID: m.ID, Address: address, Draining: m.Draining, Healthy: m.Healthy})
		}
	}
	return members
}

// routeAdmin looks for /admin anywhere in a path, since a proxy may or may not strip its prefix.
func routeAdmin(admin, pages http.Handler) http.Handler {
	if pages == nil {
		pages = http.NotFoundHandler()
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		const folder = "/admin"
		switch at := strings.LastIndex(r.URL.Path, folder+"/"); {
		case strings.HasSuffix(r.URL.Path, folder):
			w.Header().Set("Location", "admin/") // http.Redirect would make it absolute, and lose the prefix
			w.WriteHeader(http.StatusFound)
		case at >= 0:
			http.StripPrefix(r.URL.Path[:at+len(folder)], admin).ServeHTTP(w, r)
		default:
			pages.ServeHTTP(w, r)
		}
	})
}
