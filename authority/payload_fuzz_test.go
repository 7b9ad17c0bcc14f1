package authority_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/tandemtest"
)

// fuzzYard is always the same game, in which Bo has just done a bit of everything. What it goes
// on to send is therefore valid in another at this point.
func fuzzYard(t testing.TB) (y *yard, ada, bo *yardPeer) {
	y = newYard(t, tandemtest.Options{Link: "rtt=10ms"})
	y.careless = true
	ada, bo = y.join(), y.join()
	y.Run(300 * time.Millisecond)
	ada.keys.Grab, bo.keys = true, yardKeys{Run: 1, Jump: true, Shoot: true, Aim: true}
	y.Run(20 * time.Millisecond)
	return y, ada, bo
}

// fuzzDamage is a payload, each of its starts, and each of its bytes changed in two ways.
func fuzzDamage(whole []byte) (damaged [][]byte) {
	for i := range whole {
		damaged = append(damaged, whole[:i])
		for _, bits := range []byte{0x01, 0xff} {
			changed := slices.Clone(whole)
			changed[i] ^= bits
			damaged = append(damaged, changed)
		}
	}
	return damaged
}

func fuzzSeeds(f *testing.F, payloads [][]byte) {
	longest := slices.MaxFunc(payloads, func(a, b []byte) int { return len(a) - len(b) })
	for _, payload := range append(payloads, fuzzDamage(longest)...) {
		f.Add(payload)
	}
}

func FuzzWhatAHostGets(f *testing.F) {
	y, ada, _ := fuzzYard(f)
	inputs := cheatTap(ada)
	y.Run(100 * time.Millisecond)
	fuzzSeeds(f, *inputs)
	f.Fuzz(func(t *testing.T, payload []byte) {
		y, ada, bo := fuzzYard(t)
		bo.net.Cast(ada.room.Self().ID(), payload)
		ada.keys.Jump = true
		if y.Run(300 * time.Millisecond); ada.err != nil || y.truth[ada.id].Jumps != 1 {
			t.Errorf("the host has %+v and %v", y.truth[ada.id], ada.err)
		}
	})
}

func FuzzWhatAClientGets(f *testing.F) {
	y, _, bo := fuzzYard(f)
	snapshots := cheatTap(bo)
	y.Run(150 * time.Millisecond)
	fuzzSeeds(f, append(*snapshots, []byte("\x13\x00\x00\x05other"), []byte("\x12\x01\x18\x11\x09\x09"), []byte("\x14\x01\x18\x00\x01\x00\x00\x01\x00\x02\x00")))
	f.Fuzz(func(t *testing.T, payload []byte) {
		y, ada, bo := fuzzYard(t)
		ada.OnFrame(nil)
		ada.net.Cast(bo.room.Self().ID(), payload)
		bo.keys = yardKeys{Run: -1, Shoot: true, Grab: true, Shove: true}
		y.Run(300 * time.Millisecond)
		if bo.err != nil && !errors.Is(bo.err, tandem.ErrWrongVersion) {
			t.Error(bo.err)
		}
	})
}

// fuzzHandOver is one that the yard's host has left.
func fuzzHandOver(t testing.TB) []byte {
	y, ada, bo := fuzzYard(t)
	y.Run(100 * time.Millisecond)
	bo.game.Close()
	ada.room.Leave()
	y.await("Bo is host", time.Second, bo.room.IsHost)
	return slices.Clone(bo.net.Inheritance())
}

// fuzzInherit has a host leave any bytes to Bo, who then has Cy for a client.
func fuzzInherit(t testing.TB, state []byte) (y *yard, bo, cy *yardPeer) {
	y = newYard(t, tandemtest.Options{Link: "rtt=10ms"})
	y.careless = true
	ada := y.enter(y.room)
	bo, cy = y.join(), y.join()
	y.Run(300 * time.Millisecond)
	ada.net.Bequeath(state, nil)
	ada.room.HandOver(ada.room.Peer(bo.room.Self().ID()))
	y.Run(200 * time.Millisecond)
	return y, bo, cy
}

func FuzzTheHandOver(f *testing.F) {
	whole := fuzzHandOver(f)
	f.Add(whole)
	for i, damaged := range fuzzDamage(whole) {
		// Most of it is the description, which needs no more than a sample.
		if i%16 == 0 || i > 3*(len(whole)-100) {
			f.Add(damaged)
		}
	}
	f.Fuzz(func(t *testing.T, state []byte) {
		y, bo, cy := fuzzInherit(t, state)
		bo.keys, cy.keys = yardKeys{Grab: true, Shoot: true}, yardKeys{Grab: true, Shove: true}
		y.Run(100 * time.Millisecond)
		if bo.err != nil && !errors.Is(bo.err, tandem.ErrWrongVersion) || bo.err == nil && bo.game.Stats().Ticks == 0 {
			t.Errorf("the new host has run %d ticks, with %v", bo.game.Stats().Ticks, bo.err)
		}
	})
}

func TestAfterADamagedHandOverTheHostIsToldAndTheGameStartsAgain(t *testing.T) {
	whole := fuzzHandOver(t)
	for _, state := range [][]byte{whole[:1], whole[:20], whole[:len(whole)-1], append(whole, 0), {0}} {
		y, bo, cy := fuzzInherit(t, state)
		if len(bo.badValues) != 1 || bo.badValues[0].Name != "hand-over" || y.starts != 1 {
			t.Errorf("with %d bytes of %d, Start ran %d times and the host got %v", len(state), len(whole), y.starts, bo.badValues)
		}
		y.Run(time.Second)
		y.allPlay(bo, cy)
	}
}

func TestASpawnInThePastReachesNoFurtherThanAnyRewind(t *testing.T) {
	y, rules, steps := newYard(t, tandemtest.Options{}), yardRules(), 0
	rules.Step = func(w *yardWorld) {
		if steps++; steps > 20_000 {
			t.Fatal("a spawn is being stepped up from the start of time")
		}
		for hero := range authority.Each[yardHero](w) {
			if w.Tick()%4 == 0 {
				w.Remove(authority.Spawn(w.SeenBy(hero.Player), yardBolt{}))
			}
		}
	}
	for range 2 {
		p := y.enter(y.room)
		game, err := authority.Play(p.room, rules, y.options.StartingAt(1<<30))
		if err != nil {
			t.Fatal(err)
		}
		p.OnFrame(func() { yardWant(t, "Update's error", game.Update(), nil) })
	}
	y.Run(time.Second)
}
