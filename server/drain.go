package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tandem/tandem/internal/cluster"
	"github.com/tandem/tandem/internal/relay"
)

// farewell is how long a drained server waits for its clients to hear where to go.
const farewell = time.Second

// clusterConfig is nil for a server whose rooms end with it.
func (s *Server) clusterConfig(options Options) (*cluster.Config, error) {
	if options.Store == nil {
		return nil, nil
	}
	address := options.PublicURL
	if address == "" || strings.HasPrefix(address, "ws://") {
		address = cmp.Or(address, options.PublicAddress, s.Addr())
		host, _, _ := net.SplitHostPort(address)
		if s.store.Shared() && (address == "" || net.ParseIP(host).IsUnspecified()) {
			return nil, errors.New("a node of a cluster must say where other nodes can send players; set its public address")
		}
		address += "#" + s.Key()
	}
	return &cluster.Config{Store: s.store, Address: address, Now: s.now, Wall: time.Now, Warn: s.log.Warn}, nil
}

// takingPlayers is what /healthz answers.
func (s *Server) takingPlayers() bool {
	return !s.stopping.Load() && !s.node.Draining() && (s.cluster == nil || s.cluster.Leased(s.now()))
}

// Drain takes no more players, and hands every room to another node, or parks it in the
// store for the next start. Their players carry on there with nothing lost. If ctx ends
// first, the rooms that are left come back from their checkpoints. Without a Store, it only
// stops taking players.
func (s *Server) Drain(ctx context.Context) error {
	if !s.repeatOnLoops(ctx, (*relay.Loop).Drain) {
		return fmt.Errorf("%d rooms were not handed over: %w", s.Stats().Rooms, cmp.Or(ctx.Err(), net.ErrClosed))
	}
	if s.cluster == nil {
		return nil
	}
	brief, cancel := context.WithTimeout(ctx, farewell)
	defer cancel()
	s.repeatOnLoops(brief, func(*relay.Loop) bool { return s.node.Links() == 0 })
	brief, cancel = context.WithTimeout(ctx, farewell)
	defer cancel()
	if s.repeatOnLoops(brief, func(l *relay.Loop) bool { return l != s.node.Loops[0] || l.StopHeart() }) {
		_ = s.cluster.Leave(brief) // else the others evict it
	}
	return nil
}

// repeatOnLoops calls step on every loop until all report true at once, and reports whether they did.
func (s *Server) repeatOnLoops(ctx context.Context, step func(*relay.Loop) bool) bool {
	ticker := time.NewTicker(relay.DrainStep)
	defer ticker.Stop()
	for {
		var unfinished atomic.Bool
		ran := s.onLoops(func(loop int) {
			if !step(s.node.Loops[loop]) {
				unfinished.Store(true)
			}
		})
		if !ran || !unfinished.Load() {
			return ran
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return false
		}
	}
}
