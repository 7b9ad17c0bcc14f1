package load

import (
	"context"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/plug"
	"github.com/tandem/tandem/internal/pump"
	"github.com/tandem/tandem/internal/session"
	"github.com/tandem/tandem/internal/socket"
)

// A fleet is UDP for thousands of clients in one process. Each has its own socket,
// but the worker's goroutine pumps them all. With a goroutine and a timer for
// each, as a game has, the generator would fill its core long before the server.
type fleet struct {
	plug.IsNetwork
	group *socket.Group

	// wires, pumps and alarms have a place for each client, and opened counts those in
	// use. Looking through all alarms is quicker than keeping them in order.
	wires  []atomic.Pointer[fleetWire]
	pumps  []atomic.Pointer[pump.Pump]
	alarms []atomic.Int64
	opened atomic.Int32
	looked time.Duration
}

const alarmPrecision = 200 * time.Microsecond

func newFleet(clients int) (*fleet, error) {
	group, err := socket.NewGroup()
	f := &fleet{group: group, wires: make([]atomic.Pointer[fleetWire], clients), pumps: make([]atomic.Pointer[pump.Pump], clients), alarms: make([]atomic.Int64, clients)}
	for i := range f.alarms {
		f.alarms[i].Store(int64(lane.Never))
	}
	return f, err
}

// serve pumps the clients once. If there is nothing to do, it waits a little, but
// not much beyond timeout.
func (f *fleet) serve(timeout time.Duration) {
	f.group.Receive(min(timeout, time.Millisecond), func(number int32, from netip.AddrPort, packet []byte) {
		f.pumps[number].Load().Deliver(from, packet)
	})
	now := pump.Now()
	if now < f.looked+alarmPrecision {
		return
	}
	f.looked = now
	for i := range f.alarms {
		if f.alarms[i].Load() <= int64(now) {
			f.alarms[i].Store(int64(lane.Never))
			f.pumps[i].Load().Tick()
		}
	}
}

// close must wait until the clients are closed and serve has returned.
func (f *fleet) close() {
	for i := range f.wires {
		if w := f.wires[i].Load(); w != nil {
			w.socket.Close()
		}
	}
	f.group.Close()
}

func (f *fleet) Open(p *pump.Pump) pump.Wire {
	number := f.opened.Add(1) - 1
	f.pumps[number].Store(p)
	return &fleetWire{fleet: f, number: number, RealTime: pump.RealTime{Pump: p}}
}

type fleetWire struct {
	fleet  *fleet
	socket socket.Member
	number int32
	pump.RealTime
}

func (w *fleetWire) Routes(target pump.Target) ([]session.Route, *fault.Error) {
	return []session.Route{&pump.LookupRoute{
		Server: target.HostPort, Lookup: target.Lookup, Prepare: w.open, Life: context.Background(), Poke: w.Pump.Tick,
	}}, nil
}

func (w *fleetWire) open(addrs []netip.AddrPort) (err error) {
	if w.fleet.wires[w.number].Load() != nil {
		w.socket.Aim(addrs)
		return nil
	}
	if w.socket, err = w.fleet.group.Open(addrs, w.number); err == nil {
		w.fleet.wires[w.number].Store(w)
	}
	return err
}

func (w *fleetWire) WakeAt(deadline time.Duration) { w.fleet.alarms[w.number].Store(int64(deadline)) }

func (w *fleetWire) Send(to netip.AddrPort, packet []byte) { w.socket.Send(to, packet) }
