package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/plug"
	"github.com/tandem/tandem/internal/pump"
)

// joinPatience covers the fall back from UDP, and the election of a leader in the store.
const joinPatience = 15 * time.Second

// checkJoin makes a hidden room, and tries the nodes and regions that a client is told of.
func (e *exam) checkJoin() (joined Finding, told []Finding) {
	ctx, cancel := context.WithTimeout(e.ctx, joinPatience)
	defer cancel()
	network := new(watched)
	client := tandem.Connect(e.address, tandem.Options{App: e.App, Name: "doctor", Token: e.Token, Network: network})
	defer client.Close()
	survey := client.Regions()
	room, err := client.Create("", tandem.RoomOptions{Hidden: true, MaxPlayers: 1}).Wait(ctx)
	if err == nil {
		err = room.Leave().Wait(ctx)
	}
	if joined = passed("join", "made a room and left it, over %s", client.Stats().Transport); err != nil {
		joined = diagnoseJoin(err)
	}
	told = together(e.nodeChecks(network.nodes())...)
	listed, _ := survey.Wait(ctx) // the join has met the same error
	for _, region := range listed {
		check := fmt.Sprintf("region %s", region.Name)
		if region.Err != nil {
			told = append(told, failed(check, region.Err, "correct its line in [regions], or run tandem doctor %s", region.Address))
		} else if region.Name != "" {
			told = append(told, pinged(check, region.Address, region.Ping))
		}
	}
	return joined, told
}

func (e *exam) nodeChecks(addresses []string) (checks []func() Finding) {
	for _, address := range addresses {
		checks = append(checks, func() Finding {
			return judge("node", address, e.probe(address, pump.BestTransport), "correct that node's --public-address, or run tandem doctor %s", address)
		})
	}
	return checks
}

// A watched is the real network, with a view of the first session on it.
type watched struct {
	plug.IsNetwork
	first *pump.Pump
}

func (w *watched) Open(p *pump.Pump) pump.Wire {
	w.first = cmp.Or(w.first, p)
	return pump.Sockets{}.Open(p)
}

func (w *watched) nodes() []string {
	core, _ := w.first.Lock()
	defer w.first.Unlock()
	return core.Nodes()
}

func diagnoseJoin(err error) Finding {
	switch {
	case errors.Is(err, fault.Unauthorized):
		return failed("join", err, "give --app an app that the server lists, and --token if that needs a login; a token needs #KEY or https://")
	case errors.Is(err, fault.Banned):
		return failed("join", err, "lift the ban on this address or account")
	case errors.Is(err, fault.LimitReached):
		return failed("join", err, "raise that limit, or add a node")
	case errors.Is(err, fault.Unreachable), errors.Is(err, fault.WrongKey):
		return failed("join", err, "the room may have gone to another node: run tandem doctor on each node's --public-address")
	}
	return failed("join", err, "see in the server's log whether it reaches its store, and whether its disk is full")
}
