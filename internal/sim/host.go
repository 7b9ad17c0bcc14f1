package sim

import (
	"context"
	"errors"
	"io"
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/netsim"
	"github.com/tandem/tandem/internal/plug"
	"github.com/tandem/tandem/internal/pump"
	"github.com/tandem/tandem/internal/session"
)

// longestWait ends a Wait that would otherwise spin for good.
const longestWait = 10 * time.Minute

// A Host is the machine of one client: its link, address and clock. It is that
// client's pump.Network and pump.Wire.
type Host struct {
	plug.IsNetwork
	// Waiting is set while the client is inside Wait.
	Waiting bool

	world      *World
	pump       *pump.Pump
	addr       netip.AddrPort
	up, down   *netsim.Path
	roundTrip  time.Duration
	udpBlocked bool
	// uptime is the host's clock less the world's.
	uptime time.Duration
	alarm  alarm
	// A host is frozen until then, and for good once it is killed.
	frozenUntil time.Duration
	// Packets that set out before these times are lost.
	upCutUntil, downCutUntil time.Duration

	router
	buffer [lane.MaxPacket]byte
}

// NewHost returns a machine behind link, whose clock agrees with no other.
func (w *World) NewHost(link netsim.Link) *Host {
	const longestUptime = 24 * time.Hour
	h := &Host{world: w, uptime: time.Duration(w.Rand.Int64N(int64(longestUptime)))}
	h.alarm.init(w, h.tick)
	h.SetLink(link)
	h.ChangeAddress()
	return h
}

// SetLink changes the link. Packets that are under way are not affected.
func (h *Host) SetLink(link netsim.Link) {
	h.up, h.down = link.Up(h.world.Rand.Uint64()), link.Down(h.world.Rand.Uint64())
	h.roundTrip = link.RoundTrip()
}

// BlockUDP drops the host's UDP packets both ways, as a firewall does, or stops that.
func (h *Host) BlockUDP(blocked bool) { h.udpBlocked = blocked }

// ChangeAddress moves the host to a new address. Packets to the old one are lost.
func (h *Host) ChangeAddress() {
	n := len(h.world.hosts) + 1
	h.SetAddress(netip.AddrFrom4([4]byte{10, byte(n >> 16), byte(n >> 8), byte(n)}))
}

// SetAddress moves the host to a new port at addr.
func (h *Host) SetAddress(addr netip.Addr) {
	const firstPort, ports = 1024, 64000
	h.addr = netip.AddrPortFrom(addr, uint16(firstPort+len(h.world.hosts)%ports))
	h.world.hosts[h.addr], h.ports = h, nil
}

// Freeze holds the client's whole process up; packets wait for it.
func (h *Host) Freeze(d time.Duration) { h.frozenUntil = max(h.frozenUntil, h.world.now+d) }

// CutUp loses what the host sends for a while.
func (h *Host) CutUp(d time.Duration) { h.upCutUntil = max(h.upCutUntil, h.world.now+d) }

// CutDown loses what is sent to the host for a while.
func (h *Host) CutDown(d time.Duration) { h.downCutUntil = max(h.downCutUntil, h.world.now+d) }

// Kill ends the client's process without a word to the server.
func (h *Host) Kill() { h.frozenUntil = lane.Never }

// Frozen reports whether the process is frozen or killed.
func (h *Host) Frozen() bool { return h.world.now < h.frozenUntil }

// Open implements pump.Network.
func (h *Host) Open(p *pump.Pump) pump.Wire {
	h.pump = p
	return h
}

// Routes implements pump.Wire. Every name leads to the first server.
func (h *Host) Routes(target pump.Target) (routes []session.Route, _ *fault.Error) {
	addr, _ := netip.ParseAddrPort(target.HostPort)
	server := h.world.serverAt(addr)
	if target.UDP {
		routes = append(routes, session.UDPRoute{Addrs: []netip.AddrPort{server.Addr}, Rand: h.world.entropy})
	}
	if target.WebSocket != "" {
		routes = append(routes, webSocketRoute{h, server, target.Encrypt})
	}
	return routes, nil
}

// Clock implements pump.Wire.
func (h *Host) Clock() func() time.Duration {
	return func() time.Duration { return h.world.now + h.uptime }
}

// Random implements pump.Wire.
func (h *Host) Random() io.Reader { return h.world.entropy }

// Drop breaks the client's connection, unless its process is not running.
func (h *Host) Drop() {
	if !h.Frozen() {
		h.pump.Drop()
	}
}

// WakeAt implements pump.Wire.
func (h *Host) WakeAt(deadline time.Duration) { h.alarm.set(deadline - h.uptime) }

func (h *Host) tick() {
	if h.Frozen() {
		h.alarm.set(h.frozenUntil)
	} else {
		h.pump.Tick()
	}
}

// Buffer implements pump.Wire.
func (h *Host) Buffer() []byte { return h.buffer[:0] }

// Send implements pump.Wire.
func (h *Host) Send(to netip.AddrPort, packet []byte) {
	switch peer := h.world.hosts[to]; {
	case h.Frozen() || h.udpBlocked || h.world.now < h.upCutUntil:
	case peer != nil:
		h.sendToPeer(peer, to, packet)
	default:
		h.world.transmit(h.up, event{to: h.world.serverAt(to), client: h.addr, packet: packet})
	}
}

func (h *Host) receive(e event) {
	switch {
	case !h.lets(&e) || h.udpBlocked || h.frozenUntil == lane.Never:
	case h.Frozen():
		h.world.events.Push(h.frozenUntil, e)
		return
	case e.server == nil:
		h.pump.Deliver(e.peer, e.packet)
	default:
		h.pump.Deliver(e.server.Addr, e.packet)
	}
	h.world.recycle(e.packet)
}

// Wait implements pump.Wire.
func (h *Host) Wait(ctx context.Context, ready <-chan struct{}) error {
	h.Waiting = true
	defer func() { h.Waiting = false }()
	for limit := h.world.now + longestWait; len(ready) == 0; {
		if err := ctx.Err(); err != nil {
			return err
		}
		if !h.world.Step(limit) {
			return errors.New("nothing came for this client in 10 minutes of simulated time")
		}
	}
	<-ready
	return nil
}

// Drain implements pump.Wire. The session ends as the world goes on.
func (*Host) Drain(<-chan struct{}) {}

// Close implements pump.Wire.
func (*Host) Close() {}
