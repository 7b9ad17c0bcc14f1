package motion_test

import (
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/tandemtest"
)

// nearRacers are 10 ms from each other, and have these links to the server.
func nearRacers(t *testing.T, options motion.Options, links ...string) (sim *tandemtest.Sim, racers []*racer) {
	sim = tandemtest.New(t, tandemtest.Options{Seed: 1})
	for _, link := range links {
		client := sim.ConnectOver(link, tandem.Options{DirectPaths: true})
		for _, other := range racers {
			sim.SetLinkBetween(client, other.Client, "rtt=10ms,jitter=1ms")
		}
		racers = append(racers, enterRace(t, sim, client, tandem.RoomOptions{DirectPaths: true}, options))
	}
	return sim, racers
}

const farLink = "rtt=80ms,jitter=2ms"

func TestAKartAndItsRiderNeverJumpAsTheirPathIsLostAndFound(t *testing.T) {
	inBothModes(t, func(t *testing.T, options motion.Options) {
		sim, r := nearRacers(t, options, farLink, farLink)
		ada, bob := r[0], r[1]
		kart, rider := ada.spawn("kart", tandem.SpawnOptions{}), ada.spawn("kart", tandem.SpawnOptions{})
		ada.drive(kart, sailing)
		ada.drive(rider, func(s float64) motion.Pose { return standingOn(kart, sailing(s)) })
		sim.Run(5 * time.Second)
		film, riding := bob.watch(kart), bob.watch(rider)
		for i, link := range []string{"loss=100%", "rtt=10ms", "rtt=400ms", "rtt=10ms"} {
			sim.SetLinkBetween(ada.Client, bob.Client, link)
			if sim.Run(15 * time.Second); bob.Stats().DirectPeers != i%2 {
				t.Errorf("%s: there are %d paths", link, bob.Stats().DirectPeers)
			}
		}
		if pace, back := longestStep(*film)*6, longestStepBack(*film); pace > 1.3 || back > 0 {
			t.Errorf("the kart is drawn at %.1f times its speed, and goes back %.2f m", pace, back)
		}
		for i, s := range *riding {
			if off := apart(s.Pose, standingOn(kart, (*film)[i].Pose)); off > 0.01 {
				t.Fatalf("at %v the rider is %.2f m off", s.now, off)
			}
		}
	})
}

func TestAKartThatIsTakenOnAPathCarriesOn(t *testing.T) {
	inBothModes(t, func(t *testing.T, options motion.Options) {
		sim, r := nearRacers(t, options, "rtt=200ms", farLink, "rtt=200ms")
		ada, bob, cy := r[0], r[1], r[2]
		kart := ada.spawn("kart", tandem.SpawnOptions{})
		ada.drive(kart, sailing)
		bob.drive(kart, func(float64) motion.Pose {
			pose, _ := bob.karts.Get(bob.own(kart))
			pose.Position.X += 10.0 / 60
			return pose
		})
		sim.Run(4300 * time.Millisecond)
		films := []*[]still{bob.watch(kart), cy.watch(kart)}
		bob.own(kart).Take()
		sim.Run(2 * time.Second)
		for i, film := range films {
			if back := longestStepBack(*film); back > 0.05 || !bob.own(kart).Mine() {
				t.Errorf("peer %d sees it go back by %.2f m", i, back)
			}
		}
	})
}

// shootEverySecond returns how far from its muzzle each shot is shown.
func shootEverySecond(sim *tandemtest.Sim, o tandem.Object, watcher *tandem.Room, fired, drawn func() float64, inStep func(tandem.Object, func()), count int) (off []float64) {
	shot := tandem.RPC[float64]("shot")
	defer shot.Handle(watcher, func(_ tandem.Peer, o tandem.Object, x float64) {
		inStep(o, func() { off = append(off, drawn()-x) })
	})()
	for range count {
		shot.Send(o, tandem.Others, fired())
		sim.Run(time.Second)
	}
	return off
}

func TestAReliableShotLeavesTheMuzzleThoughThePosesTakeAShorterWay(t *testing.T) {
	sim, r := nearRacers(t, motion.Options{}, "rtt=200ms", "rtt=200ms")
	ada, bob := r[0], r[1]
	kart := ada.spawn("kart", tandem.SpawnOptions{})
	ada.drive(kart, sailing)
	sim.Run(5 * time.Second)
	x := func(r *racer) func() float64 {
		return func() float64 { pose, _ := r.karts.Get(r.own(kart)); return pose.Position.X * 6 }
	}
	off := shootEverySecond(sim, kart, bob.room, x(ada), x(bob), bob.karts.InStep, 8)
	if late := slices.Max(off[3:]); late > 1.05 || bob.Stats().DirectPeers != 1 {
		t.Errorf("the shots are %.1f frames late", off)
	}
	if sim.Run(40 * time.Second); bob.room.Time()-bob.karts.Time(bob.own(kart)) > 90*time.Millisecond {
		t.Error("the delay stays long after the last shot")
	}
}

func TestAHeroOfInputSyncFollowsItsPathAndKeepsInStep(t *testing.T) {
	sim := tandemtest.New(t, tandemtest.Options{Seed: 1, Link: "rtt=200ms"})
	var gamers [2]*gamer
	for i := range gamers {
		g := &gamer{Client: sim.Connect(tandem.Options{DirectPaths: true}), t: t}
		var err error
		g.room, err = g.JoinOrCreate("level", tandem.RoomOptions{DirectPaths: true}).Wait(t.Context())
		g.check(err)
		g.heroes, err = motion.SyncInputs(g.room, "hero", heroRules)
		g.check(err)
		g.eachFrame(func() {})
		gamers[i] = g
	}
	ada, bob := gamers[0], gamers[1]
	sim.SetLinkBetween(ada.Client, bob.Client, "rtt=10ms")
	o := ada.spawn(tandem.SpawnOptions{})
	zigzag := func(turns int) {
		for i := range turns {
			ada.hold(sim, keys{Right: i%2 == 0, Left: i%2 == 1}, 300*time.Millisecond)
		}
	}
	zigzag(60)
	ada.hold(sim, keys{Right: true}, time.Second)
	x := func(g *gamer) func() float64 {
		return func() float64 { pose, _ := g.sees(o); return pose.Position.X * 60 / runSpeed }
	}
	off := shootEverySecond(sim, o, bob.room, x(ada), x(bob), bob.heroes.InStep, 8)
	if slices.Max(off[4:]) > 1.05 || bob.Stats().DirectPeers != 1 {
		t.Errorf("the shots are %.1f frames late", off)
	}

	frames := bob.film(o)
	sim.SetLinkBetween(ada.Client, bob.Client, "loss=100%")
	zigzag(10)
	ada.hold(sim, keys{}, 2*time.Second)
	bob.agreesWith(ada, o)
	if longest, cuts := strides(*frames); cuts > 0 || longest > longestStride {
		t.Errorf("%d cuts, and a stride of %v", cuts, longest)
	}
}
