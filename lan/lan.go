// Package lan finds the servers on a player's own network, so that nobody types an address.
// A server shows itself with [github.com/tandem/tandem/server.LAN].
//
//	finder, err := lan.Find(lan.Options{App: "race", Version: "1.2"})
//	for _, found := range finder.Servers() { // each frame
//		menu.Add(found.Name, found.Address)
//	}
package lan

import (
	"cmp"
	"context"
	cryptorand "crypto/rand"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/discovery"
	"github.com/tandem/tandem/internal/multicast"
)

// mostHosts are as many as the list can hold.
const mostHosts = 256

// Options say what to look for.
type Options struct {
	// App and Version are the game's, as in tandem.Options. Other apps' servers are not listed.
	App, Version string
	// Port is the servers' LAN.Port. Zero is 27770.
	Port uint16
	// Hosts, if there are any, are asked in place of the whole network: for a VPN or
	// another subnet, which broadcasts do not reach. One server on each is found.
	// There can be 256, each private or on one of this machine's links.
	Hosts []netip.Addr
}

// A Server is one that has answered in the last few seconds. Anybody on the network can
// claim to be one, under any name.
type Server struct {
	// Name has at most 64 characters, and none that breaks a line or changes its direction.
	Name string
	// Address is host:port#KEY, for tandem.Connect.
	Address      string
	App, Version string
	// OtherVersion is set if Version is not the finder's, so that they cannot share a room.
	OtherVersion bool
	// Rooms counts those in the server's room list for Version, and Players the players in them.
	Rooms, Players int
	// Ping is the latest round trip.
	Ping time.Duration
}

// A Finder keeps a list of servers until it is closed. Any goroutine may use it, and
// nothing waits for the network.
type Finder struct {
	options Options
	sockets *multicast.Sockets
	started time.Time
	stop    func()
	running sync.WaitGroup

	mu     sync.Mutex
	search discovery.Search
	err    error
}

// Find starts to look. It fails only if the options are wrong or no socket can be opened.
func Find(options Options) (_ *Finder, err error) {
	if runtime.GOOS == "js" {
		return nil, errors.New("a browser cannot look for servers on its network; give the page an address")
	}
	options.App, options.Port = cmp.Or(options.App, "demo"), cmp.Or(options.Port, discovery.DefaultPort)
	options.Hosts = slices.Clone(options.Hosts)
	if err := cmp.Or(discovery.CheckText(options.App), discovery.CheckText(options.Version)); err != nil {
		return nil, fmt.Errorf("cannot look for this app and version: %w", err)
	}
	if slices.Contains(options.Hosts, netip.Addr{}) {
		return nil, errors.New("one of the hosts to ask has no address")
	}
	if len(options.Hosts) > mostHosts {
		return nil, fmt.Errorf("there are %d hosts to ask, and a finder takes at most %d", len(options.Hosts), mostHosts)
	}
	var seed [32]byte
	_, _ = cryptorand.Read(seed[:]) // it never fails
	f := &Finder{options: options, started: time.Now()}
	f.search = discovery.Search{App: options.App, Version: options.Version, Random: rand.New(rand.NewChaCha8(seed))}
	if f.sockets, err = multicast.Open(0, netip.IPv4Unspecified(), netip.IPv6Unspecified()); err != nil {
		return nil, fmt.Errorf("cannot look for servers: %w", err)
	}
	var ctx context.Context
	ctx, f.stop = context.WithCancel(context.Background())
	f.running.Go(func() { f.run(ctx) })
	return f, nil
}

// Servers lists them in the order in which they were found, so that a menu's rows stay put.
func (f *Finder) Servers() (servers []Server) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, s := range f.search.Servers(time.Since(f.started)) {
		servers = append(servers, Server{
			Name: s.Name, Address: s.Address(), App: f.options.App, Version: s.Version, OtherVersion: s.OtherVersion,
			Rooms: s.Rooms, Players: s.Players, Ping: s.Ping,
		})
	}
	return servers
}

// Err says why the latest queries could not leave this machine, or why one of
// Options.Hosts cannot be asked, or is nil. The finder keeps trying.
func (f *Finder) Err() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.err
}

// Close stops looking, and returns once the sockets are closed. It can be called again.
func (f *Finder) Close() {
	f.stop()
	f.running.Wait()
}
