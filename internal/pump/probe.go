package pump

import (
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/session"
)

// A Probe measures the round trip to a server, over the transport that a client would get.
type Probe struct {
	pump Pump
	// reading is under the pump's lock.
	reading *session.Reading
}

// StartProbe does not block. It calls wake, from any goroutine, when there is a reading,
// unless there is one already.
func StartProbe(network Network, address string, transport Transport, patience time.Duration, wake func()) *Probe {
	p := new(Probe)
	route := session.Probe{Server: address, Patience: patience, Done: func(r session.Reading) {
		p.reading = &r
		wake()
	}}
	p.pump.Start(probeNetwork{network, route}, address, transport, protocol.Hello{})
	return p
}

// Reading reports false until the probe has ended.
func (p *Probe) Reading() (session.Reading, bool) {
	core, _ := p.pump.Lock()
	defer p.pump.Unlock()
	if p.reading != nil {
		return *p.reading, true
	}
	return session.Reading{Err: core.Err()}, core.Err() != nil
}

// Stop ends the probe. It does not block.
func (p *Probe) Stop() { p.pump.Fail(fault.New(fault.Closed, "the probe was stopped")) }

// A probeNetwork puts all of a wire's routes behind the one that probes.
type probeNetwork struct {
	Network
	route session.Probe
}

func (n probeNetwork) Open(p *Pump) Wire { return probeWire{n.Network.Open(p), n.route} }

type probeWire struct {
	Wire
	route session.Probe
}

func (w probeWire) Routes(target Target) (_ []session.Route, err *fault.Error) {
	w.route.Routes, err = w.Wire.Routes(target)
	return []session.Route{w.route}, err
}
