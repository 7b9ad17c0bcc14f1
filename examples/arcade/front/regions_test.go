package front

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/server"
)

func TestThereIsNoRegionSelectorWithoutRegions(t *testing.T) {
	if lines := newWorld(t).open("Ada", home).Regions(); lines != nil {
		t.Errorf("it shows %+v", lines)
	}
}

func TestAChosenRegionIsUsedAndRemembered(t *testing.T) {
	// In this process, every address leads to the one server.
	srv, err := server.Start(server.Options{Region: "eu", Regions: map[string]string{"eu": "eu.test:1", "us": "us.test:1"}})
	if err != nil {
		t.Fatal(err)
	}
	defer srv.Close()
	var client *tandem.Client
	var address string
	options := Options{Location: home, Store: kit.Memory{}, Rand: rand.New(rand.NewPCG(1, 1)), Connect: func(to string, o tandem.Options) *tandem.Client {
		o.Network = srv.Network()
		address, client = to, tandem.Connect(to, o)
		return client
	}}
	settle := func(a *App, region string) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); address != region+".test:1" || a.Lobby().State != "online" || a.Regions() == nil; {
			if a.Frame(0, couch.Devices{}, kit.Pointer{}); time.Now().After(deadline) {
				t.Fatalf("it is at %s, and shows %+v", address, a.Regions())
			}
			if client.Err() == nil {
				<-client.Ready()
			}
		}
		if chosen := slices.IndexFunc(a.Regions(), func(r Region) bool { return r.Chosen }); len(a.Regions()) != 3 || a.Regions()[chosen].Name != region {
			t.Errorf("it shows %+v", a.Regions())
		}
	}

	page := New(options)
	for _, region := range []string{"eu", "us"} {
		page.ChooseRegion(region)
		settle(page, region)
	}
	client.Close()
	settle(New(options), "us")
	client.Close()
}
