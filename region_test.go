package tandem_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/netsim"
	"github.com/tandem/tandem/internal/plug"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/pump"
	"github.com/tandem/tandem/internal/session"
	"github.com/tandem/tandem/internal/sim"
)

// A planet is a network on which one server is as far away as the address says.
type planet struct {
	plug.IsNetwork
	*sim.World
	blockUDP bool
}

var distances = map[string]string{"asia:1": "rtt=250ms", "eu:1": "rtt=30ms", "us:1": "rtt=120ms,loss=10%"}

func newPlanet(t *testing.T) *planet {
	config := sim.Config{Seed: 1, Loops: 1, Limits: limits.Defaults(), Region: "us"}
	for _, name := range []string{"asia", "eu", "mars", "us"} {
		config.Regions = append(config.Regions, protocol.Region{Name: name, Address: name + ":1"})
	}
	world, err := sim.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return &planet{World: world}
}

func (p *planet) Open(client *pump.Pump) pump.Wire {
	perfect, _ := netsim.Parse("perfect")
	host := p.NewHost(perfect)
	host.BlockUDP(p.blockUDP)
	host.Open(client)
	return traveller{host}
}

type traveller struct{ *sim.Host }

func (t traveller) Routes(target pump.Target) ([]session.Route, *fault.Error) {
	if target.HostPort == "mars:1" {
		t.CutUp(time.Hour)
	} else if link, err := netsim.Parse(distances[target.HostPort]); err == nil {
		t.SetLink(link)
	}
	return t.Host.Routes(target)
}

func TestRegionsComeBestFirstAndASilentOneDoesNotHoldThemUp(t *testing.T) {
	for _, blockUDP := range []bool{false, true} {
		p := newPlanet(t)
		p.blockUDP = blockUDP
		client := tandem.Connect("us:1", tandem.Options{Network: p})
		if _, err := client.List(tandem.ListOptions{}).Wait(ctx); err != nil {
			t.Fatal(err)
		}
		asked := p.Now()
		regions, err := client.Regions().Wait(ctx)
		var got []string
		for _, r := range regions {
			got = append(got, fmt.Sprint(r.Name, " ", r.Ping.Round(10*time.Millisecond), " ", errors.Is(r.Err, tandem.ErrUnreachable)))
		}
		if fmt.Sprint(got) != "[eu 30ms false us 120ms false asia 250ms false mars 0s true]" || err != nil || p.Now()-asked > 3*time.Second {
			t.Errorf("with UDP blocked %v, it gave %v, %v after %v", blockUDP, got, err, p.Now()-asked)
		}
		if got := regions.Pick("").Address + regions.Pick("asia").Address + regions.Pick("mars").Address; got != "eu:1asia:1eu:1" || client.Region() != "us" {
			t.Errorf("it picks %s, and is in %q", got, client.Region())
		}
	}
}

func TestAServerWithNoRegionsIsTheOnlyOne(t *testing.T) {
	regions, err := newWorld(t).connect("Ada").Regions().Wait(ctx)
	if err != nil || len(regions) != 1 || regions.Pick("eu").Address != sim.ServerAddr.String() || regions[0].Ping.Round(10*time.Millisecond) != 40*time.Millisecond {
		t.Errorf("it gave %+v, %v", regions, err)
	}
}

func TestClosingAClientEndsItsRequestForRegions(t *testing.T) {
	client := tandem.Connect("eu:1", tandem.Options{Network: newPlanet(t)})
	request := client.Regions()
	if _, err := client.List(tandem.ListOptions{}).Wait(ctx); err != nil || request.Done() {
		t.Fatal("the regions came before the list:", err)
	}
	client.Close()
	for _, r := range []*tandem.RequestFor[tandem.Regions]{request, client.Regions()} {
		if _, err := r.Result(); !errors.Is(err, tandem.ErrClosed) {
			t.Errorf("it ended with %v", err)
		}
	}
}
