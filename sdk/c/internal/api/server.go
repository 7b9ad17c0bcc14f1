package api

import (
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/server"
)

// A Server is one in this process.
type Server struct {
	registration
	server  *server.Server
	listens bool
}

func (*Server) kind() string { return "server" }

func ServerStart(o ServerOptions) (Handle, error) {
	s, err := server.Start(server.Options{Listen: o.Listen, Data: o.Data, PublicAddress: o.PublicAddress, Loops: o.Loops})
	if err != nil {
		return 0, fault.From(err, fault.BadRequest)
	}
	return register(&Server{server: s, listens: o.Listen != ""}, &guard{}, s.Close)
}

func ServerAddress(s *Server) (string, error) {
	if !s.listens {
		return "", errNone
	}
	return s.server.Addr() + "#" + s.server.Key(), nil
}

func ServerConnect(s *Server, o Options) (Handle, error) { return connect("", o, s.server.Network()) }

func ServerClose(s *Server) error {
	s.unregister()
	s.server.Close()
	return nil
}
