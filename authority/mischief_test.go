package authority_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/tandemtest"
)

// Mischief is rules that do all that the package lets them, in any order, to anything.
type (
	mischiefKeys struct {
		Act          authority.Press
		Deed, Target uint8
	}
	mischiefImp struct {
		authority.Entity
		Pos    motion.Vec2
		Travel int
	}
	mischiefNoise struct{ Deed uint8 }
	mischiefWorld = authority.World[mischiefKeys]
)

var mischiefDeeds = []func(w *mischiefWorld, imp, other *mischiefImp){
	func(w *mischiefWorld, imp, _ *mischiefImp) { authority.Spawn(w, mischiefImp{Pos: imp.Pos, Travel: 30}) },
	func(w *mischiefWorld, _, other *mischiefImp) { authority.Spawn(w, *other) },
	func(w *mischiefWorld, imp, other *mischiefImp) {
		body := authority.Spawn(w.SeenBy(imp.Player), mischiefImp{Pos: other.Pos, Travel: 40})
		if imp.Travel%2 == 1 {
			w.Carry(imp, body)
		}
	},
	func(w *mischiefWorld, imp, _ *mischiefImp) { w.Remove(authority.Spawn(w, *imp)) },
	func(w *mischiefWorld, _, other *mischiefImp) { w.Remove(other) },
	func(w *mischiefWorld, imp, _ *mischiefImp) { w.Remove(imp) },
	func(w *mischiefWorld, imp, other *mischiefImp) { w.Carry(imp, other) },
	func(w *mischiefWorld, imp, other *mischiefImp) { w.Carry(other, imp) },
	func(w *mischiefWorld, _, other *mischiefImp) { w.Throw(other); other.Travel = 20 },
	func(w *mischiefWorld, _, other *mischiefImp) { w.PutDown(other) },
	func(_ *mischiefWorld, imp, other *mischiefImp) { imp.Player, other.Player = other.Player, imp.Player },
	func(w *mischiefWorld, imp, other *mischiefImp) { *imp = *other; w.Teleport(imp) },
	func(w *mischiefWorld, _, other *mischiefImp) { *other = mischiefImp{Travel: 9}; w.Teleport(other) },
	func(w *mischiefWorld, imp, _ *mischiefImp) {
		for each := range authority.Each[mischiefImp](w) {
			each.Travel = w.Rand().IntN(30)
		}
		w.Carry(imp, authority.Get[mischiefImp](w, 0))
	},
}

func mischiefRules() authority.Rules[mischiefKeys] {
	return authority.Rules[mischiefKeys]{
		Types: []authority.Type{authority.Kind[mischiefImp]{Range: 1000}, authority.Effect[mischiefNoise]{}},
		Step: func(w *mischiefWorld) {
			acted := map[tandem.PlayerID]bool{}
			for imp := range authority.Each[mischiefImp](w) {
				if imp.Travel > 0 {
					imp.Pos.X, imp.Travel = imp.Pos.X+0.1, imp.Travel-1
				}
				keys := w.Input(imp.Player)
				if !bool(keys.Act) || acted[imp.Player] {
					continue
				}
				acted[imp.Player] = true
				w.Emit(mischiefNoise{keys.Deed})
				if seen := slices.Collect(authority.Each[mischiefImp](w.SeenBy(imp.Player))); len(seen) > 0 {
					if other := authority.Get[mischiefImp](w, seen[int(keys.Target)%len(seen)].ID()); other != nil {
						mischiefDeeds[int(keys.Deed)%len(mischiefDeeds)](w, imp, other)
					}
				}
			}
		},
	}
}

type mischiefPeer struct {
	*authority.Game[mischiefKeys]
	client *tandemtest.Client
	room   *tandem.Room
}

func (p *mischiefPeer) screen() (imps []string) {
	for imp := range authority.Each[mischiefImp](p.Drawn()) {
		imps = append(imps, fmt.Sprintf("%x of %d, %d, on %x at %.2f", imp.ID(), imp.Player, imp.Keeper(), imp.Carrier(), imp.Pos.X))
	}
	return imps
}

func TestWhateverTheRulesDoEveryScreenEndsUpTheSame(t *testing.T) {
	for seed := range stageSeeds(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { mischief(t, seed+1) })
	}
}

func mischief(t *testing.T, seed uint64) {
	sim := tandemtest.New(t, tandemtest.Options{Seed: seed, Link: []string{stageLossy, "satellite", "awful"}[seed%3]})
	random, busy := sim.Rand(), true
	var peers []*mischiefPeer
	play := func(p *mischiefPeer) {
		var err error
		p.Game, err = authority.Play(p.room, mischiefRules(), authority.Options{})
		crowdCheck(t, err)
	}
	join := func(options tandem.RoomOptions) {
		p := &mischiefPeer{client: sim.Connect(tandem.Options{})}
		var err error
		options.MaxPlayers = 16
		p.room, err = p.client.JoinOrCreate("den", options).Wait(t.Context())
		crowdCheck(t, err)
		tandem.On(p.room, func(e tandem.BadValue) { t.Error(e.Err) })
		play(p)
		p.client.OnFrame(func() {
			p.SetInput(p.room.Me(), mischiefKeys{authority.Press(busy && random.IntN(8) == 0), uint8(random.Uint32()), uint8(random.Uint32())})
			if err := p.Update(); err != nil && p.room.Err() == nil {
				t.Fatal(err)
			}
		})
		peers = append(peers, p)
	}
	everyoneGetsAnImp := func() {
		for _, p := range peers {
			p.Do(func(w *mischiefWorld) {
				for _, player := range p.room.Players() {
					authority.Spawn(w, mischiefImp{Entity: authority.Entity{Player: player.ID()}})
				}
			})
		}
	}
	for _, spectator := range []bool{false, false, false, true} {
		join(tandem.RoomOptions{Spectator: spectator})
	}
	for range 10 {
		everyoneGetsAnImp()
		sim.Run(time.Second)
		switch i := random.IntN(len(peers)); random.IntN(6) {
		case 0:
			peers[i].client.Stall(time.Duration(random.Int64N(int64(3 * time.Second))))
		case 1:
			peers[i].Close()
			play(peers[i])
		case 2:
			peers[i].room.HandOver(peers[i].room.Peer(peers[0].room.Self().ID()))
		case 3:
			join(tandem.RoomOptions{})
			peers[i].client.Kill()
			peers = slices.Delete(peers, i, i+1)
		}
	}
	busy = false
	sim.Run(8 * time.Second)
	everyoneGetsAnImp()
	sim.Run(5 * time.Second)
	for _, p := range peers[1:] {
		if first, other := peers[0].screen(), p.screen(); len(first) == 0 || !slices.Equal(first, other) {
			t.Errorf("of %d and %d imps, peer %d alone draws %q, and peer %d %q", len(first), len(other), peers[0].room.Self().ID(), mischiefBut(first, other), p.room.Self().ID(), mischiefBut(other, first))
		}
	}
}

func mischiefBut(all, but []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(but, s) })
}
