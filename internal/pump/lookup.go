package pump

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/info"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/session"
	"github.com/tandem/tandem/internal/udp"
)

const (
	lookupTimeout = 5 * time.Second
	mostAddresses = 8
)

// A LookupRoute is UDP to a server whose addresses are looked up with each dial, so
// that a session follows a name that has moved.
type LookupRoute struct {
	// Server names it in errors.
	Server string
	// Lookup may block. It gives a key too if it learns one from a source that it trusts.
	Lookup func(context.Context) ([]netip.AddrPort, *udp.PublicKey, error)
	// Prepare opens the socket that can reach the addresses. It is called with the pump's lock.
	Prepare func([]netip.AddrPort) error
	Life    context.Context
	Poke    func()

	// last serves when a lookup fails.
	last *lookedUp
}

type lookedUp struct {
	addrs []netip.AddrPort
	key   *udp.PublicKey
	err   error
}

// Name implements session.Route.
func (*LookupRoute) Name() string { return session.UDPRoute{}.Name() }

// Dial implements session.Route.
func (r *LookupRoute) Dial(_ time.Duration, pin *udp.PublicKey) session.Attempt {
	ctx, cancel := context.WithTimeout(r.Life, lookupTimeout)
	a := &lookupAttempt{route: r, pin: pin, cancel: cancel}
	go func() {
		defer cancel()
		addrs, key, err := r.Lookup(ctx)
		a.found.Store(&lookedUp{addrs, key, err})
		r.Poke()
	}()
	return a
}

type lookupAttempt struct {
	route  *LookupRoute
	pin    *udp.PublicKey
	cancel func()
	found  atomic.Pointer[lookedUp]

	// One of these is set once the lookup has been taken up.
	dialing *session.UDPAttempt
	err     error
}

func (a *lookupAttempt) Flush(now time.Duration, out lane.Output) time.Duration {
	if found := a.found.Swap(nil); found != nil {
		a.start(now, found)
	}
	if a.dialing == nil {
		return lane.Never
	}
	return a.dialing.Flush(now, out)
}

func (a *lookupAttempt) start(now time.Duration, found *lookedUp) {
	r := a.route
	if found.err != nil && r.last != nil {
		found = r.last
	}
	err := found.err
	if err == nil {
		r.last, err = found, r.Prepare(found.addrs)
	}
	if err != nil {
		a.err = fault.New(fault.Unreachable, "cannot reach %s: %v", r.Server, err)
		return
	}
	a.dialing = &session.UDPAttempt{Dialer: udp.NewDialer(now, udp.DialConfig{Addrs: found.addrs, Pin: cmp.Or(a.pin, found.key), Rand: rand.Reader})}
}

func (a *lookupAttempt) Receive(now time.Duration, from netip.AddrPort, packet []byte) {
	if a.dialing != nil {
		a.dialing.Receive(now, from, packet)
	}
}

func (a *lookupAttempt) Result() (session.Link, error) {
	if a.dialing == nil {
		return nil, a.err
	}
	link, err := a.dialing.Result()
	// The lookup's source is still to be trusted, so the routes that lead through it may work.
	if errors.Is(err, fault.WrongKey) && a.route.last.key != nil && (a.pin == nil || *a.pin == *a.route.last.key) {
		return nil, fault.New(fault.Unreachable, "another server answers at the UDP address that %s gives; correct its public address", a.route.Server)
	}
	return link, err
}

func (a *lookupAttempt) Cancel() { a.cancel() }

// Lookup is the LookupRoute.Lookup of a target.
func (t Target) Lookup(ctx context.Context) ([]netip.AddrPort, *udp.PublicKey, error) {
	// A page has no UDP, and so need not carry an HTTP client.
	if inBrowser || t.Info == "" {
		addrs, err := Resolve(ctx, t.HostPort)
		return addrs, nil, err
	}
	server, err := info.Fetch(ctx, t.Info)
	if err != nil {
		return nil, nil, fmt.Errorf("GET %s: %w", t.Info, err)
	}
	addrs, err := Resolve(ctx, server.UDP)
	return addrs, &server.Key, err
}

// Resolve returns the addresses to try for a server.
func Resolve(ctx context.Context, hostPort string) ([]netip.AddrPort, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	host, service, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	port, err := net.DefaultResolver.LookupPort(ctx, "udp", service)
	if err != nil {
		return nil, err
	}
	// The resolver would drop the zone, without which a link-local address leads nowhere.
	if ip, err := netip.ParseAddr(host); err == nil && ip.Zone() != "" {
		return []netip.AddrPort{netip.AddrPortFrom(ip, uint16(port))}, nil
	}
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	var addrs []netip.AddrPort
	for _, ip := range ips[:min(len(ips), mostAddresses)] {
		// The address that a server prints when it listens everywhere.
		if ip = ip.Unmap(); ip.IsUnspecified() {
			ip = netip.AddrFrom4([4]byte{127, 0, 0, 1})
		}
		addrs = append(addrs, netip.AddrPortFrom(ip, uint16(port)))
	}
	return addrs, err
}
