package pump

import (
	"net/netip"

	"github.com/tandem/tandem/internal/lane"
)

// SetDetour sends the client's traffic through a detour, or through none. It reports
// false for a wire whose time is not real.
func (p *Pump) SetDetour(detour lane.Detour) bool {
	_, real := p.wire.(interface{ isRealTime() })
	if real {
		p.detour.Store(&detour)
	}
	return real
}

func (*RealTime) isRealTime() {}

func (p *Pump) currentDetour() lane.Detour {
	if detour := p.detour.Load(); detour != nil {
		return *detour
	}
	return nil
}

// Deliver is for the wire, when a packet has come. It may overwrite the packet.
func (p *Pump) Deliver(from netip.AddrPort, packet []byte) {
	if detour := p.currentDetour(); detour != nil {
		detour.Carry(lane.Down, packet, func(late []byte) { p.receive(from, late) })
	} else {
		p.receive(from, packet)
	}
}

func (p *Pump) output() lane.Output {
	if detour := p.currentDetour(); detour != nil {
		return detourOutput{p.wire, p, detour}
	}
	return p.wire
}

type detourOutput struct {
	lane.Output
	pump   *Pump
	detour lane.Detour
}

func (o detourOutput) Send(to netip.AddrPort, packet []byte) {
	o.detour.Carry(lane.Up, packet, func(late []byte) {
		o.pump.mu.Lock()
		defer o.pump.mu.Unlock()
		if !o.pump.over {
			o.Output.Send(to, late)
		}
	})
}
