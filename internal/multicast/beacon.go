package multicast

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/discovery"
)

// rescan is how soon a beacon notices that the machine has joined a network.
const rescan = 2 * time.Second

// A Beacon answers the finders on its network.
type Beacon struct {
	// shared is on the port that all of a machine's servers have. A packet that is sent to
	// one of them there may reach another, so each answers from, and can be asked at, its own.
	shared, own *Sockets
	joined      map[membership]bool
	started     time.Time

	mu        sync.Mutex
	responder discovery.Responder
}

type membership struct {
	group netip.Addr
	index int
}

// NewBeacon opens the sockets. Run closes them.
func NewBeacon(port uint16, responder discovery.Responder) (_ *Beacon, err error) {
	b := &Beacon{responder: responder, started: time.Now()}
	if b.shared, err = Open(port, discovery.Group4, discovery.Group6); err != nil {
		return nil, fmt.Errorf("cannot listen for LAN players on UDP port %d: %w", port, err)
	}
	own := []netip.Addr{responder.Listening}
	if responder.Listening.IsUnspecified() {
		own = []netip.Addr{netip.IPv4Unspecified(), netip.IPv6Unspecified()}
	}
	if b.own, err = Open(0, own...); err != nil {
		b.shared.Close()
		return nil, fmt.Errorf("cannot open a socket to answer LAN players: %w", err)
	}
	return b, nil
}

// Run answers until ctx ends.
func (b *Beacon) Run(ctx context.Context) {
	defer b.own.Close()
	defer b.shared.Close()
	b.follow(Interfaces())
	b.shared.Read(b.answer)
	b.own.Read(b.answer)
	ticker := time.NewTicker(rescan)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			b.follow(Interfaces())
		}
	}
}

func (b *Beacon) answer(from netip.AddrPort, packet []byte) {
	b.mu.Lock()
	answer := b.responder.Answer(time.Since(b.started), from, packet)
	b.mu.Unlock()
	if answer != nil {
		_ = b.own.Send(discovery.Target{To: from}, answer) // the finder asks again
	}
}

// follow joins the groups on interfaces that have come, and leaves them on those that have
// gone, since a socket can be in only so many. A join that fails is tried again next time.
func (b *Beacon) follow(network discovery.Network) {
	b.mu.Lock()
	b.responder.Network = network
	b.mu.Unlock()
	joined := map[membership]bool{}
	for _, i := range network.Around(b.responder.Listening) {
		for _, group := range i.Groups() {
			if m := (membership{group, i.Index}); b.joined[m] || b.change(m, groups.JoinGroup) {
				joined[m] = true
			}
		}
	}
	for m := range b.joined {
		if !joined[m] {
			b.change(m, groups.LeaveGroup)
		}
	}
	b.joined = joined
}

func (b *Beacon) change(m membership, how func(groups, *net.Interface, net.Addr) error) bool {
	conn, ok := b.shared.byFamily[family(m.group)]
	return ok && how(conn.groups, &net.Interface{Index: m.index}, &net.UDPAddr{IP: m.group.AsSlice()}) == nil
}
