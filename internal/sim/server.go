package sim

import (
	"context"
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/boards"
	"github.com/tandem/tandem/internal/cluster"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/relay"
	"github.com/tandem/tandem/internal/udp"
)

// ServerAddr is the first server's, from a range that is reserved for documentation.
var ServerAddr = netip.MustParseAddrPort("192.0.2.1:7777")

// A Server is a machine in a World, on which one node after another runs.
type Server struct {
	// Node is the last that was started.
	Node *relay.Node
	Key  udp.PublicKey
	Addr netip.AddrPort

	world  *World
	key    udp.Key
	shells []*shell
	boards *boards.Boards
	store  cable
	// uptime is the server's clock less the world's.
	uptime      time.Duration
	frozenUntil time.Duration
	draining    bool
}

// Start starts a node, if none is running.
func (s *Server) Start() (err error) {
	w, c := s.world, s.world.config
	if s.Running() {
		return nil
	}
	if s.Node != nil {
		s.uptime, s.frozenUntil, s.draining = -w.now, 0, false
	}
	s.store.Store, s.store.world = w.Store, w
	config := relay.Config{
		Key: s.key, Limits: c.Limits, Rand: w.entropy, HostKeys: c.HostKeys, OnForward: c.OnForward, Observe: c.Observe,
		Region: c.Region, Regions: c.Regions,
		Store: &s.store, WallTime: func() time.Time { return time.Unix(0, 0).Add(w.now) },
	}
	if c.Nodes > 0 {
		config.Cluster = &cluster.Config{
			Store: &s.store, Address: s.Addr.String() + "#" + s.Key.String(), Now: s.Now, Wall: config.WallTime, Warn: func(string, ...any) {},
		}
	}
	if s.boards, err = boards.Open(context.Background(), boards.Config{Store: &s.store, Limits: c.Limits, Rand: w.entropy, Rules: c.Boards}); err != nil {
		return err
	}
	var shells []*shell
	for i := range c.Loops {
		shell := &shell{server: s, index: i}
		shell.alarm.init(w, shell.advance)
		shells, config.Shells = append(shells, shell), append(config.Shells, shell)
	}
	config.Boards = s.boards
	node, err := relay.NewNode(context.Background(), config)
	if err != nil {
		s.boards.Close()
		return err
	}
	if s.Node, s.shells = node, shells; c.Nodes > 0 {
		shells[0].advance()
	}
	return nil
}

// Running reports whether the machine has a node.
func (s *Server) Running() bool { return s.shells != nil }

// Kill ends the node's process without a word to anybody.
func (s *Server) Kill() {
	if !s.Running() {
		return
	}
	for _, shell := range s.shells {
		shell.dead = true
	}
	s.shells = nil
	if s.boards.Close(); s.Node.Cluster() != nil {
		s.Node.Cluster().Stop()
	}
}

// Stop drains the node as SIGTERM does, and calls then once its process has ended.
func (s *Server) Stop(then func()) {
	const farewell = time.Second
	w, shells := s.world, s.shells
	if shells == nil || s.draining {
		return
	}
	s.draining = true
	exitAt := lane.Never
	var step func()
	step = func() {
		if shells[0].dead {
			then()
			return
		}
		done := w.now >= s.frozenUntil
		for _, shell := range shells {
			if w.now >= s.frozenUntil {
				shell.loop().Call(s.Now(), func() { done = shell.loop().Drain() && done })
				shell.advance()
			}
		}
		if done {
			exitAt = min(exitAt, w.now+farewell)
		}
		if done && (w.now >= exitAt || s.Node.Links() == 0) {
			s.Node.Shutdown(s.Now())
			if s.Kill(); s.Node.Cluster() != nil {
				_ = s.Node.Cluster().Leave(context.Background()) // else the others evict it
			}
		}
		w.At(w.now+relay.DrainStep, step)
	}
	step()
}

// OnLoops has each loop of a running node call f.
func (s *Server) OnLoops(f func(*relay.Loop)) {
	for _, shell := range s.shells {
		shell.loop().Call(s.Now(), func() { f(shell.loop()) })
		shell.advance()
	}
}

// Now is the server's clock.
func (s *Server) Now() time.Duration { return s.world.now + s.uptime }

// Freeze holds the server up for a while; packets wait for it. With stopClock its
// clock stands still too, as that of a suspended machine does.
func (s *Server) Freeze(d time.Duration, stopClock bool) {
	s.frozenUntil = max(s.frozenUntil, s.world.now) + d
	if stopClock {
		s.uptime -= d
	}
}

// CutStore keeps the node from the store for a while.
func (s *Server) CutStore(d time.Duration) { s.store.cut(d) }

// DoubtStore has a share of the node's writes fail, whether or not they happened.
func (s *Server) DoubtStore(share float64) { s.store.doubt = share }

// FillStore has the node's writes refused from now on, as on a full disk.
func (s *Server) FillStore() { s.store.full = true }

func (s *Server) receive(e event) {
	if s.Running() {
		s.shells[0].receive(e)
	} else {
		s.world.recycle(e.packet)
	}
}
