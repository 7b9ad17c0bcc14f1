package lobby

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/name"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// Every room is open, and with the filter none fits, so each is looked at in full.
func BenchmarkQuickJoinAmong10000(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	d, seeker := NewDirectory(limits.Defaults(), random, Regions{}), &Seeker{App: App{ID: "race"}}
	for i := range 10_000 {
		d.Mirror(Slot{}, Summary{App: seeker.App, Listing: protocol.Listing{
			Serial: uint64(i + 1), Name: fmt.Sprint(i), Code: name.NewCode(random), Players: 1 + random.IntN(7), MaxPlayers: 8,
			Fields: []room.Field{{Key: "mode", Property: room.Property{Value: []byte{byte(random.IntN(4))}}}},
		}}, 1)
	}
	for title, filter := range map[string][]protocol.Condition{"any": nil, "filtered": {{Key: "mode", Value: []byte{9}}}} {
		b.Run(title, func(b *testing.B) {
			join := &protocol.Join{Mode: protocol.QuickJoin, Players: []string{""}, Filter: filter}
			for b.Loop() {
				if entry, _, _ := d.Find(0, seeker, join); (entry == nil) != (filter != nil) {
					b.Fatal("the wrong room was found")
				}
			}
		})
	}
}

func TestRegionsAgreeOnWhoHasACodeAndANewOneTakesOnlyItsShare(t *testing.T) {
	three := []protocol.Region{{Name: "eu", Address: "eu"}, {Name: "us", Address: "us"}, {Name: "asia", Address: "asia"}}
	owner := func(all []protocol.Region, code string) (found string) {
		for _, region := range all {
			address, abroad := Regions{region.Name, all}.Abroad(code)
			if !abroad {
				address = region.Address
			}
			if found != "" && found != address {
				t.Fatalf("%s belongs to both %s and %s", code, found, address)
			}
			found = address
		}
		return found
	}
	random, shares := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	for range 900 {
		code := name.NewCode(random)
		now := owner(three, code)
		if shares[now]++; now != "asia" && now != owner(three[:2], code) {
			t.Fatalf("%s moved to %s", code, now)
		}
	}
	if min(shares["eu"], shares["us"], shares["asia"]) < 250 {
		t.Errorf("the shares are %v", shares)
	}
}
