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
	port, err := lanPort(o.LANPort)
	if err != nil {
		return 0, err
	}
	s, err := server.Start(server.Options{
		Listen: o.Listen, Data: o.Data, PublicAddress: o.PublicAddress, Loops: o.Loops,
		LAN: server.LAN{Name: o.LANName, App: o.LANApp, Version: o.LANVersion, Port: port},
	})
	if err != nil {
		return 0, fault.From(err, fault.BadRequest)
	}
	return register(&Server{server: s, listens: s.Addr() != ""}, &guard{}, s.Close)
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
