package tandemtest

import (
	"time"

	"github.com/tandem/tandem/internal/sim"
)

// RestartNode stops a node as SIGTERM does, and starts it again after down. Its rooms
// go to another node or wait for it, and lose nothing. Nodes count from 0.
func (s *Sim) RestartNode(node int, down time.Duration) {
	s.t.Helper()
	server := s.node(node)
	server.Stop(func() { s.startLater(server, down) })
}

// CrashNode kills a node, and starts it again after down. Its rooms come back from their
// checkpoints, with a [tandem.Reset].
func (s *Sim) CrashNode(node int, down time.Duration) {
	s.t.Helper()
	server := s.node(node)
	server.Kill()
	s.startLater(server, down)
}

func (s *Sim) node(number int) *sim.Server {
	s.t.Helper()
	if number < 0 || number >= s.options.Nodes {
		s.t.Fatalf("tandemtest: there is no node %d, since Options.Nodes is %d", number, s.options.Nodes)
	}
	return s.world.Servers[number]
}

// startLater keeps trying, as a supervisor does while the store is away.
func (s *Sim) startLater(server *sim.Server, down time.Duration) {
	s.After(down, func() {
		if server.Start() != nil {
			s.startLater(server, time.Second)
		}
	})
}
