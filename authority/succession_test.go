package authority_test

import (
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/server"
	"github.com/tandem/tandem/tandemtest"
)

// neverBlank fails if one of the peers draws a frame without the bird, or loses the bird's or its
// own hero's copy, where a game would keep a sprite.
func (y *yard) neverBlank(peers ...*yardPeer) {
	for _, p := range peers {
		bird := yardOne[yardBird](p.game.Drawn())
		p.sees(p).Sprite = "hat"
		p.afterFrame = func() {
			if now := yardOne[yardBird](p.game.Drawn()); now != bird || p.id != 0 && p.sees(p).Sprite != "hat" {
				y.t.Fatalf("at %v player %d draws %+v and %+v", y.Now(), p.id, *now, *p.sees(p))
			}
		}
	}
}

// watchTicks gives how many ticks have been run a second time since.
func (y *yard) watchTicks() (lost func() int) {
	last, again := y.tick, 0
	y.onHost = func(w *yardWorld) {
		if w.Tick() > last+1 || int(w.Tick()) != y.bird.Age {
			y.t.Fatalf("tick %d follows %d, and the bird's age is %d", w.Tick(), last, y.bird.Age)
		}
		again, last = again+int(last+1-w.Tick()), w.Tick()
	}
	return func() int { return again }
}

func TestTheGameGoesOnWhenItsHostGoes(t *testing.T) {
	for name, c := range map[string]struct {
		goes     func(ada, bo *yardPeer)
		mostLost int
		stays    bool
	}{
		"killed":     {goes: func(ada, _ *yardPeer) { ada.Kill() }, mostLost: 36},
		"leaves":     {goes: func(ada, _ *yardPeer) { ada.room.Leave() }},
		"closes":     {goes: func(ada, _ *yardPeer) { ada.Close() }},
		"hands over": {goes: func(ada, bo *yardPeer) { ada.room.HandOver(ada.room.Peer(bo.room.Self().ID())) }, stays: true},
		"stalls":     {goes: func(ada, _ *yardPeer) { ada.Stall(5 * time.Second) }, mostLost: 36, stays: true},
		"freezes":    {goes: func(ada, _ *yardPeer) { ada.Freeze(5 * time.Second) }, mostLost: 36, stays: true},
	} {
		t.Run(name, func(t *testing.T) {
			y := newYard(t, tandemtest.Options{Link: "rtt=80ms,jitter=10ms,loss=2%"})
			y.room.Grace = 10 * time.Second
			ada, bo, cy := y.join(), y.join(), y.join()
			y.Run(2 * time.Second)
			y.allPlay(ada, bo, cy)
			y.Run(200 * time.Millisecond)
			peers, lost := []*yardPeer{bo, cy}, y.watchTicks()
			if c.stays {
				peers = append(peers, ada)
			}
			y.neverBlank(peers...)

			c.goes(ada, bo)
			if y.Run(15 * time.Second); lost() > c.mostLost || !bo.room.IsHost() && !cy.room.IsHost() {
				t.Errorf("%d ticks were lost, and peer %d is host", lost(), bo.room.Host().ID())
			}
			yardWant(t, "starts, heroes and Bo's jumps", [3]int{y.starts, len(y.truth), y.truth[bo.id].Jumps}, [3]int{1, len(peers), 1})
			yardWant(t, "the secret that the new host has", y.truth[cy.id].Secret, yardSecret)
			y.allPlay(peers...)
		})
	}
}

func TestAnOrderGivenJustBeforeLeavingIsCarriedOut(t *testing.T) {
	y := newYard(t, tandemtest.Options{})
	ada, bo := y.two()
	yardCorrect(ada, bo)
	ada.room.Leave()
	y.Run(time.Second)
	yardWant(t, "changes to Bo", bo.sees(bo).Shoved, 1)
}

func TestAHostWhoseHandOverIsRefusedPlaysOn(t *testing.T) {
	y := newYard(t, tandemtest.Options{})
	ada, bo := y.two()
	lost := y.watchTicks()
	request := ada.room.HandOver(ada.room.Peer(99))
	if y.Run(time.Second); request.Err() == nil || !ada.room.IsHost() || lost() > 0 {
		t.Fatalf("the request ended with %v, and %d ticks were lost", request.Err(), lost())
	}
	y.allPlay(ada, bo)
}

func TestAPressAroundAHandOverIsNeverPlayedTwice(t *testing.T) {
	for before := time.Duration(0); before < 200*time.Millisecond; before += 10 * time.Millisecond {
		y := newYard(t, tandemtest.Options{Link: "lan"})
		ada, bo, cy := y.join(), y.join(), y.join()
		y.Run(time.Second)
		cy.keys.Jump = true
		y.Run(before)
		had := y.truth[cy.id].Jumps
		ada.room.HandOver(ada.room.Peer(bo.room.Self().ID()))
		y.Run(time.Second)
		if jumps := y.truth[cy.id].Jumps; jumps < had || jumps > 1 || cy.sees(cy).Jumps != jumps {
			t.Errorf("a press %v before it makes %d jumps, and Cy draws %d", before, jumps, cy.sees(cy).Jumps)
		}
	}
}

func TestAHeadlessHostArrivesAndLeaves(t *testing.T) {
	y := newYard(t, tandemtest.Options{})
	ada, bo := y.two()
	y.allPlay(ada, bo)
	y.neverBlank(ada, bo)
	lost := y.watchTicks()

	headless := y.enter(tandem.RoomOptions{Headless: true}).play()
	y.Run(time.Second)
	if y.allPlay(ada, bo, headless); !headless.room.IsHost() || lost() > 40 {
		t.Errorf("%d ticks were lost, and peer %d is host", lost(), bo.room.Host().ID())
	}

	lost = y.watchTicks()
	headless.room.Leave()
	y.Run(time.Second)
	y.allPlay(ada, bo)
	yardWant(t, "starts, ticks lost and Ada's jumps", [3]int{y.starts, lost(), y.truth[ada.id].Jumps}, [3]int{1, 0, 3})
}

func TestARoomThatWaitsForAHeadlessHostGoesOnWithTheNext(t *testing.T) {
	y := newYard(t, tandemtest.Options{})
	options := tandem.RoomOptions{Headless: true, HostLoss: tandem.WaitForHost}
	first := y.enter(options).play()
	ada, bo := y.two()
	y.neverBlank(ada, bo)
	lost := y.watchTicks()
	first.room.Leave()
	y.Run(20 * time.Second)
	y.enter(options).play()
	y.Run(time.Second)
	y.allPlay(ada, bo)
	yardWant(t, "starts and ticks lost", [2]int{y.starts, lost()}, [2]int{1, 0})
}

func TestAPeerThatIsAppointedBeforeItPlaysCarriesOnOnceItDoes(t *testing.T) {
	y := newYard(t, tandemtest.Options{})
	ada, bo := y.two()
	cy := y.enter(y.room)
	y.allPlay(ada, bo)
	y.neverBlank(ada, bo)
	lost := y.watchTicks()
	ada.room.HandOver(ada.room.Peer(cy.room.Self().ID()))
	y.Run(5 * time.Second)
	cy.play()
	y.Run(time.Second)
	y.allPlay(ada, bo, cy)
	yardWant(t, "starts, ticks lost and Bo's jumps", [3]int{y.starts, lost(), y.truth[bo.id].Jumps}, [3]int{1, 0, 2})
}

func TestALateJoinerAndASpectatorSeeTheWorldButNoOldEffects(t *testing.T) {
	y := newYard(t, tandemtest.Options{})
	ada, bo := y.two()
	y.allPlay(ada, bo)
	cy, spectator := y.join(), y.enter(tandem.RoomOptions{Spectator: true}).play()
	y.Run(500 * time.Millisecond)
	for _, p := range []*yardPeer{cy, spectator} {
		yardWant(t, "heroes, Bo's jumps and jumps heard", [3]int{yardCount[yardHero](p.game.Drawn()), p.sees(bo).Jumps, p.played[yardJump]}, [3]int{3, 1, 0})
	}
	y.neverBlank(cy, spectator)
	ada.room.Leave()
	y.Run(time.Second)
	y.allPlay(bo, cy, spectator)
	yardWant(t, "jumps that the spectator heard", spectator.played[yardJump], 2)
}

func TestAPeerPlaysOnAfterAResetThatHidAHostChange(t *testing.T) {
	for _, role := range []string{"host", "client"} {
		y := newYard(t, tandemtest.Options{Limits: map[string]int{"backlog_bytes": 64}})
		ada, bo, cy := y.join(), y.join(), y.join()
		y.Run(2 * time.Second)
		away, resets := map[string]*yardPeer{"host": ada, "client": cy}[role], 0
		tandem.On(away.room, func(tandem.Reset) { resets++ })
		y.neverBlank(ada, bo, cy)
		away.Drop()
		away.SetLink("loss=100%")
		if away != ada {
			ada.room.HandOver(ada.room.Peer(bo.room.Self().ID()))
		}
		for range 8 {
			tandem.Message[[]byte]("noise").Send(bo.room, tandem.Others, make([]byte, 100))
			y.Run(time.Second)
		}
		away.SetLink("rtt=60ms")
		y.await("a Reset of the "+role, 10*time.Second, func() bool { return resets > 0 })
		y.Run(time.Second)
		y.allPlay(ada, bo, cy)
		yardWant(t, "starts", y.starts, 1)
	}
}

func TestAPausedHostPausesTheGameAndAPausedClientOnlyItself(t *testing.T) {
	yardRoles(t, tandemtest.Options{}, func(t *testing.T, y *yard, p *yardPeer) {
		y.neverBlank(p)
		lost, before := y.watchTicks(), y.tick
		p.Pause()
		y.Run(6 * time.Second)
		p.Unpause()
		if ran := y.tick - before; p.room.IsHost() != (ran < 2) || !p.room.IsHost() && ran < 359 {
			t.Errorf("%d ticks ran meanwhile", ran)
		}
		y.Run(time.Second)
		y.allPlay(y.peers...)
		yardWant(t, "ticks lost", lost(), 0)
	})
}

func TestAHostsStallDoesNotSendItsClientsFarAhead(t *testing.T) {
	y := newYard(t, tandemtest.Options{})
	ada, bo := y.two()
	var furthest time.Duration
	bo.afterFrame = func() { furthest = max(furthest, bo.game.Stats().Lead) }
	ada.Stall(2 * time.Second)
	if y.Run(4 * time.Second); furthest > 500*time.Millisecond {
		t.Errorf("Bo predicted %v ahead", furthest)
	}
}

func TestAClientThatSleptThroughAHostChangeCountsAgainWithinASecond(t *testing.T) {
	for _, asleep := range []time.Duration{2 * time.Second, 4500 * time.Millisecond, 10 * time.Second} {
		y := newYard(t, tandemtest.Options{})
		ada, bo, cy := y.join(), y.join(), y.join()
		y.Run(2 * time.Second)
		cy.Stall(asleep)
		ada.room.HandOver(ada.room.Peer(bo.room.Self().ID()))
		y.Run(asleep + 300*time.Millisecond)
		cy.keys.Run = 1
		y.await("Cy moves on the host", 700*time.Millisecond, func() bool { return y.truth[cy.id].Pos.X > 0 })
	}
}

func TestAHostThatPlaysAgainStartsANewGameForAll(t *testing.T) {
	y := newYard(t, tandemtest.Options{})
	ada, bo := y.two()
	ada.keys.Shoot = true
	y.allPlay(bo)
	ada.game.Close()
	ada.play()
	y.Run(time.Second)
	y.allPlay(ada, bo)
	yardWant(t, "starts, bolts, Bo's jumps and jumps heard", [4]int{y.starts, yardCount[yardBolt](bo.game.Drawn()), bo.sees(bo).Jumps, bo.played[yardJump]}, [4]int{2, 0, 1, 3})
}

func TestAClientThatPlaysAgainHasItsHeroBack(t *testing.T) {
	y := newYard(t, tandemtest.Options{})
	ada, bo := y.two()
	y.allPlay(ada, bo)
	bo.game.Close()
	bo.play()
	y.Run(time.Second)
	y.allPlay(ada, bo)
	yardWant(t, "Bo's jumps", bo.sees(bo).Jumps, 2)
}

func TestAStaleIDGivesNilAlsoAfterAHostChange(t *testing.T) {
	y := newYard(t, tandemtest.Options{})
	ada, bo, cy := y.join(), y.join(), y.join()
	y.Run(2 * time.Second)
	var removed, lost authority.ID
	coin := func(w *yardWorld) authority.ID {
		added := yardCoin{}
		added.Pos.Y = 9
		return authority.Spawn(w, added).ID()
	}
	ada.game.Do(func(w *yardWorld) { removed = coin(w) })
	y.Run(time.Second)
	ada.game.Do(func(w *yardWorld) { w.Remove(authority.Get[yardCoin](w, removed)) })
	y.Run(time.Second)
	// This one is in no hand-over, but the others get to see it.
	left := ada.game.Stats().HandOverBytes
	y.await("a hand-over", time.Second, func() bool { return ada.game.Stats().HandOverBytes > left })
	ada.game.Do(func(w *yardWorld) { lost = coin(w) })
	y.await("Cy sees the coin", 450*time.Millisecond, func() bool { return authority.Get[yardCoin](cy.game.Drawn(), lost) != nil })
	ada.Kill()

	y.onHost = func(w *yardWorld) {
		if coin(w); authority.Get[yardCoin](w, removed) != nil || authority.Get[yardCoin](w, lost) != nil {
			t.Fatalf("in tick %d an old id names a coin", w.Tick())
		}
	}
	y.Run(5 * time.Second)
	for _, p := range []*yardPeer{bo, cy} {
		drawn := p.game.Drawn()
		if yardCount[yardCoin](drawn) < 30 || authority.Get[yardCoin](drawn, removed) != nil || authority.Get[yardCoin](drawn, lost) != nil {
			t.Errorf("player %d draws %d coins, or one with an old id", p.id, yardCount[yardCoin](drawn))
		}
		yardWant(t, "a coin as a rock", authority.Get[yardRock](drawn, yardOne[yardCoin](drawn).ID()), nil)
	}
}

func TestWhatOnlyTheHostSeesIsInNothingThatAClientGets(t *testing.T) {
	// Two runs differ in nothing but the secrets, so they send their clients the same bytes.
	run := func(secret func(authority.Tick) int) (got [][]byte) {
		y := newYard(t, tandemtest.Options{})
		ada, bo := y.join(), y.enter(y.room)
		payloads := cheatTap(bo)
		bo.play()
		y.onHost = func(w *yardWorld) {
			yardOne[yardRock](w).Secret = secret(w.Tick())
			for hero := range authority.Each[yardHero](w) {
				hero.Secret = secret(w.Tick())
			}
		}
		y.Run(time.Second)
		ada.keys.Grab = true
		y.Run(time.Second / 10)
		y.allPlay(ada, bo)
		yardWant(t, "secrets that Bo draws", [3]int{bo.sees(bo).Secret, bo.sees(ada).Secret, yardOne[yardRock](bo.game.Drawn()).Secret}, [3]int{})
		got, y.onHost = *payloads, nil

		want := secret(y.tick)
		ada.room.Leave()
		y.Run(time.Second)
		yardWant(t, "secrets that Bo has as host", [2]int{bo.sees(bo).Secret, yardOne[yardRock](bo.game.Drawn()).Secret}, [2]int{want, want})
		return got
	}
	still, moving := run(func(authority.Tick) int { return 7 }), run(func(tick authority.Tick) int { return int(tick%50) + 1 })
	yardWant(t, "payloads", len(moving), len(still))
	for i := range min(len(still), len(moving)) {
		if string(still[i]) != string(moving[i]) {
			t.Fatalf("payload %d is %x with one secret and %x with another", i, still[i], moving[i])
		}
	}
}

func TestTheSameRulesRunOffline(t *testing.T) {
	embedded, err := server.Start(server.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer embedded.Close()
	client := tandem.Connect("", tandem.Options{Network: embedded.Network()})
	defer client.Close()
	room, err := client.JoinOrCreate("yard", tandem.RoomOptions{}).Wait(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	game, err := authority.Play(room, yardRules(), authority.Options{})
	if err != nil {
		t.Fatal(err)
	}
	frames, giveUp := time.Tick(time.Second/60), time.After(time.Minute)
	for hero := new(yardHero); hero.Pos.X < 1 || hero.Jumps == 0; hero = yardHeroIn(game.Drawn(), room.Me().ID()) {
		select {
		case <-frames:
		case <-giveUp:
			t.Fatalf("the hero is %+v", *hero)
		}
		client.Poll()
		game.SetInput(room.Me(), yardKeys{Run: 1, Jump: true})
		if err := game.Update(); err != nil {
			t.Fatal(err)
		}
		client.Flush()
	}
}
