package direct

import (
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

type packet struct {
	to    netip.AddrPort
	bytes []byte
}

// An end is a mesh, with all that it has sent and been told.
type end struct {
	*Mesh
	addr   netip.AddrPort
	sent   []packet
	frames int
}

func newEnd(addr string, seed byte) *end {
	e := &end{addr: netip.MustParseAddrPort(addr)}
	e.Mesh = New(e, rand.NewChaCha8([32]byte{seed}))
	_, _ = e.Key()
	return e
}

func (e *end) FromPeer(time.Duration, room.PeerID, protocol.Frame) { e.frames++ }
func (*end) Leaving(int) (*protocol.StreamValue, bool)             { return nil, false }
func (*end) RelayCost() time.Duration                              { return time.Second }
func (*end) Allowance() limits.Rate {
	return limits.Rate{Count: 1 << 20, Per: time.Second, Burst: time.Second}
}
func (*end) Buffer() []byte { return make([]byte, 0, lane.MaxPacket) }
func (e *end) Send(to netip.AddrPort, bytes []byte) {
	e.sent = append(e.sent, packet{to, slices.Clone(bytes)})
}

func (e *end) introduction(peer room.PeerID, dials bool) *protocol.Introduce {
	key, _ := e.Key()
	return &protocol.Introduce{Offer: protocol.Offer{Key: key}, Peer: peer, Dials: dials, Seen: e.addr, Tag: [16]byte{1}, Secret: [16]byte{2}}
}

// talk lets two ends trade packets for a while, and returns the time.
func talk(a, b *end, now, d time.Duration) time.Duration {
	for stop := now + d; now < stop; now += 10 * time.Millisecond {
		for _, pair := range [][2]*end{{a, b}, {b, a}} {
			from, to := pair[0], pair[1]
			from.Flush(now, from, func() {})
			for _, p := range from.sent {
				if p.to == to.addr {
					to.Receive(now, from.addr, p.bytes)
				}
			}
			from.sent = nil
		}
	}
	return now
}

func TestOnlyThePeerWithThePairsKeyAndSecretGetsAPath(t *testing.T) {
	for name, spoil := range map[string]func(*protocol.Introduce){
		"":       func(*protocol.Introduce) {},
		"key":    func(i *protocol.Introduce) { i.Key[3]++ },
		"secret": func(i *protocol.Introduce) { i.Secret[3]++ },
		"tag":    func(i *protocol.Introduce) { i.Tag[3]++ },
	} {
		a, b := newEnd("198.51.100.1:1000", 1), newEnd("198.51.100.2:1000", 2)
		ofB := b.introduction(2, true)
		spoil(ofB)
		a.Introduce(time.Second, ofB)
		b.Introduce(time.Second, a.introduction(1, false))
		talk(a, b, time.Second, 2*time.Second)
		if a.To(2).InUse() != (name == "") || b.To(1).InUse() != (name == "") {
			t.Errorf("with the wrong %q, the paths' use is %v and %v", name, a.To(2).InUse(), b.To(1).InUse())
		}
	}
}

// The hostile peer knows the tag, names the victim, forges its address, and is introduced again and again.
func TestAPeerCannotAimMoreThanAFewProbesAtAnAddress(t *testing.T) {
	for _, dials := range []bool{true, false} {
		e, hostile := newEnd("198.51.100.1:1000", 1), newEnd("198.51.100.2:1000", 2)
		victim, now := netip.MustParseAddr("192.168.1.9"), time.Second
		for visit := range uint16(50) {
			introduction := hostile.introduction(room.PeerID(visit+1), dials)
			introduction.Local = []netip.AddrPort{netip.AddrPortFrom(victim, 53+visit), netip.MustParseAddrPort("203.0.113.7:53")}
			e.Clear()
			_, _ = e.Key()
			e.Introduce(now, introduction)
			for range 40 {
				now += 100 * time.Millisecond
				e.Flush(now, e, func() {})
				// It answers as the victim with every nonce that it has seen itself.
				seen := e.sent[slices.IndexFunc(e.sent, func(p packet) bool { return p.to == hostile.addr })].bytes
				for _, kind := range []byte{kindProbe, kindEcho} {
					forged := slices.Clone(seen)
					forged[0], forged[2] = kind, forged[2]^1
					e.Receive(now, introduction.Local[0], forged)
				}
			}
		}
		bytes := 0
		for _, p := range e.sent {
			if p.to != hostile.addr {
				bytes += len(p.bytes)
			}
		}
		if bytes == 0 || bytes > strangerPackets*probeSize {
			t.Errorf("third parties were sent %d bytes", bytes)
		}
	}
}

// A peer holds valid keys, so what is behind the encryption is fuzzed too.
func FuzzMesh(f *testing.F) {
	f.Add([]byte{kindProbe, probeVersion, 0}, protocol.AppendPulse(nil, protocol.Pulse{Sent: time.Hour, Echo: time.Second}))
	f.Add([]byte{0x20}, protocol.AppendBypass(nil, []room.PeerID{1, 2}))
	f.Fuzz(func(t *testing.T, raw, datagram []byte) {
		a, b := newEnd("198.51.100.1:1000", 1), newEnd("198.51.100.2:1000", 2)
		a.Introduce(time.Second, b.introduction(2, true))
		b.Introduce(time.Second, a.introduction(1, false))
		now := talk(a, b, time.Second, 400*time.Millisecond)
		b.Receive(now, a.addr, raw)
		if b.Flush(now, b, func() {}); !b.To(1).InUse() {
			t.Fatal("a packet that is not authentic has spoiled the path")
		}
		a.To(2).Send(now, datagram)
		talk(a, b, now, 100*time.Millisecond)
		protocol.ReadBypass(nil, datagram)
	})
}
