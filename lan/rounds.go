package lan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/discovery"
	"github.com/tandem/tandem/internal/multicast"
)

func (f *Finder) run(ctx context.Context) {
	defer f.sockets.Close()
	f.sockets.Read(func(from netip.AddrPort, packet []byte) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.search.Receive(time.Since(f.started), from, packet)
	})
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(f.ask()):
		}
	}
}

// ask lists the interfaces each time, since a player may join the Wi-Fi with the menu open.
func (f *Finder) ask() time.Duration {
	network := multicast.Interfaces()
	f.mu.Lock()
	f.search.Network = network
	packet, known, wait := f.search.Ask(time.Since(f.started))
	f.mu.Unlock()

	targets, refusal := f.targets(network)
	err := f.send(packet, append(known, targets...))
	f.mu.Lock()
	f.err = cmp.Or(refusal, err)
	f.mu.Unlock()
	return wait
}

func (f *Finder) targets(network discovery.Network) ([]discovery.Target, error) {
	if len(f.options.Hosts) == 0 {
		return network.Targets(f.options.Port), nil
	}
	return network.TargetsAmong(f.options.Hosts, f.options.Port)
}

// send fails if no packet got further than this machine, unless only that was to be asked.
func (f *Finder) send(packet []byte, targets []discovery.Target) error {
	var first error
	left := false
	for _, target := range targets {
		if err := f.sockets.Send(target, packet); len(f.options.Hosts) > 0 || !target.OnLoopback() {
			first, left = cmp.Or(first, err), left || err == nil
		}
	}
	switch {
	case left:
		return nil
	case first == nil:
		return errors.New("this machine is on no network, so only its own servers are found")
	}
	return fmt.Errorf("cannot ask the network; is the game allowed to use it? %w", first)
}
