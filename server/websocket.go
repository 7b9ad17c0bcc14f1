package server

import (
	"net/netip"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/udp"
	"github.com/tandem/tandem/internal/websock"
)

func (s *Server) socketConfig(options Options, key udp.Key, set *limits.Set) (c websock.Config, err error) {
	c = websock.Config{Key: key, Limits: set, Now: s.now, Attach: s.attach}
	if c.Origins, err = websock.ParseOrigins(options.Origins); err == nil {
		c.Proxies, err = websock.ParseProxies(options.TrustedProxies)
	}
	return c, err
}

func (s *Server) attach(from netip.AddrPort, link lane.Link) (poke func(), refused *fault.Error) {
	s.attaching.Lock()
	defer s.attaching.Unlock()
	if s.stopping.Load() {
		return nil, fault.New(fault.Unreachable, "the server is shutting down")
	}
	session, refused := s.node.Attach(s.now(), from, link)
	if refused != nil {
		return nil, refused
	}
	// If the session has just moved, the move itself has its new loop serve it.
	return func() { s.runners[session.Owner()].mailbox.postSession(session) }, nil
}
