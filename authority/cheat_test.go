package authority_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/tandemtest"
)

// The integers of yardKeys.
var (
	cheatRun  = []int64{8, 0, 0, 0, 0, 0}
	cheatJump = []int64{0, 1, 0, 0, 0, 0}
	cheatAim  = []int64{0, 0, 0, 0, 0, 1}
)

// cheatIn has a client stop playing, and send in each frame what it forges for a tick soon to come.
func cheatIn(t *testing.T, forge func(soon int64) authority.Forgery) (y *yard, cheat *yardPeer) {
	y = newYard(t, tandemtest.Options{})
	ada, cheat := y.two()
	cheat.OnFrame(func() {
		f := forge(int64(cheat.room.Time().Seconds()*60) + 15)
		f.Term += cheat.net.Term()
		cheat.net.Cast(ada.room.Self().ID(), cheat.game.Forge(f))
	})
	return y, cheat
}

func TestA9AClientThatForgesItsInputsRunsNoFaster(t *testing.T) {
	var sent int64
	for name, forge := range map[string]func(soon int64) authority.Forgery{
		"twice the tick rate": func(soon int64) authority.Forgery {
			sent = max(sent+2, soon)
			return authority.Forgery{Tick: sent, Rows: [][]int64{cheatRun, cheatRun}}
		},
		"each tick many times": func(soon int64) authority.Forgery {
			return authority.Forgery{Tick: soon - 32, Rows: slices.Repeat([][]int64{cheatRun}, 64)}
		},
		"a stick beyond its limit": func(soon int64) authority.Forgery {
			return authority.Forgery{Tick: soon, Rows: [][]int64{{math.MaxInt64, 0, 0, 0, 0, 0}}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			y, cheat := cheatIn(t, forge)
			last := 0.0
			y.onHost = func(*yardWorld) {
				now := y.truth[cheat.id].Pos.X
				if now-last > yardSpeed/60.0+1e-9 {
					t.Fatalf("a tick moves the cheat by %v", now-last)
				}
				last = now
			}
			if y.Run(2 * time.Second); last < yardSpeed || last > 2*yardSpeed {
				t.Errorf("the cheat ran %v m in 2 s", last)
			}
		})
	}
}

func TestA9TheRewindIsCapped(t *testing.T) {
	for back, want := range map[time.Duration]int{500 * time.Millisecond: 30, 10 * time.Second: 61, 1e6 * time.Hour: 61, -10 * time.Second: 1} {
		y, cheat := cheatIn(t, func(soon int64) authority.Forgery {
			return authority.Forgery{Tick: soon, Rows: [][]int64{cheatAim}, Back: back}
		})
		furthest := 0
		y.onHost = func(w *yardWorld) {
			if w.Input(cheat.id).Aim {
				furthest = max(furthest, y.bird.Age-yardOne[yardBird](w.SeenBy(cheat.id)).Age)
			}
		}
		y.Run(time.Second)
		yardWant(t, "ticks rewound for a claim of "+back.String(), furthest, want)
	}
}

func TestInputsOfAnotherTimeOrTermDoNothing(t *testing.T) {
	for name, c := range map[string]struct {
		authority.Forgery
		counts bool
	}{
		"honest":           {counts: true},
		"a second late":    {Forgery: authority.Forgery{Tick: -75}},
		"a minute early":   {Forgery: authority.Forgery{Tick: 3600}},
		"the end of time":  {Forgery: authority.Forgery{Tick: 1 << 62}},
		"before all time":  {Forgery: authority.Forgery{Tick: -1 << 40}},
		"of the next term": {Forgery: authority.Forgery{Term: 1}},
	} {
		y, cheat := cheatIn(t, func(soon int64) authority.Forgery {
			return authority.Forgery{Tick: soon + c.Tick, Rows: [][]int64{cheatJump}, Term: c.Term}
		})
		y.Run(4 * time.Second)
		yardWant(t, name+" inputs count", y.truth[cheat.id].Jumps > 0, c.counts)
	}
}

// cheatTap keeps the payloads that a peer gets.
func cheatTap(p *yardPeer) *[][]byte {
	var got [][]byte
	p.net.OnPayload(func(_ tandem.PeerID, payload []byte) { got = append(got, slices.Clone(payload)) })
	return &got
}

func TestSnapshotsCountOnlyFromTheHostOfThePresentTerm(t *testing.T) {
	y := newYard(t, tandemtest.Options{})
	ada, bo := y.join(), y.join()
	// Cy asks for snapshots as a new peer would, so that Di could read them.
	cy, di := y.enter(y.room), y.enter(y.room)
	snapshots := cheatTap(cy)
	cy.play()
	y.Run(time.Second)
	ofFirstTerm := *snapshots
	di.play().OnFrame(nil)
	passOn := func(from *yardPeer) uint64 {
		for _, payload := range ofFirstTerm {
			from.net.Tell(di.room.Self().ID(), payload)
		}
		y.Run(500 * time.Millisecond)
		return di.game.Stats().Snapshots
	}

	yardWant(t, "snapshots taken from a client", passOn(cy), 0)
	taken := passOn(ada)
	if taken == 0 {
		t.Fatal("the same payloads do not count from the host either")
	}
	ada.room.HandOver(bo.room.Self())
	y.Run(time.Second)
	yardWant(t, "snapshots taken from the last host", passOn(ada)-taken, 0)
	yardWant(t, "snapshots of the last term taken from the host", passOn(bo)-taken, 0)
}

func TestARefusalCountsOnlyFromTheHost(t *testing.T) {
	y := newYard(t, tandemtest.Options{})
	ada, bo := y.two()
	y.enter(y.room).net.Tell(bo.room.Self().ID(), []byte("\x13\x00\x00\x05other"))
	y.Run(time.Second)
	y.allPlay(ada, bo)
}

func TestAReportOfACommandAtTheEndOfTimeIsMalformed(t *testing.T) {
	y := newYard(t, tandemtest.Options{})
	ada, bo := y.two()
	y.careless = true
	ada.net.Tell(bo.room.Self().ID(), authority.ForgeReport(ada.net.Term(), 130, math.MaxInt64))
	y.Run(time.Second)
	if len(bo.badValues) != 1 || bo.badValues[0].Err.Error() != "the host sent a malformed snapshot" {
		t.Errorf("Bo got %v", bo.badValues)
	}
	y.allPlay(ada, bo)
}

func TestAfterAnHoursSleepHalfASnapshotDoesNotSetOffAnHourOfTicks(t *testing.T) {
	const hour = 60 * 60 * 60
	y := newYard(t, tandemtest.Options{})
	ada, bo := y.two()
	ada.OnFrame(nil)
	y.Run(200 * time.Millisecond)
	bo.game.SkipTicks(hour)
	before := bo.game.Stats()
	ada.net.Tell(bo.room.Self().ID(), ada.game.ForgeEmptySnapshot(hour))
	y.Run(200 * time.Millisecond)
	if after := bo.game.Stats(); after.Snapshots == before.Snapshots || after.Ticks-before.Ticks > 150 {
		t.Errorf("%d snapshots set off %d ticks", after.Snapshots-before.Snapshots, after.Ticks-before.Ticks)
	}
}

func TestAHandOverWithMorePlayersThanAnyRoomHoldsIsDamaged(t *testing.T) {
	_, ada, _ := fuzzYard(t)
	for players, damaged := range map[int]int{4096: 0, 4097: 1} {
		_, bo, _ := fuzzInherit(t, ada.game.ForgeHandOver(players))
		yardWant(t, "bad values", len(bo.badValues), damaged)
	}
}

func TestPlayersWhomInputsOnlyClaimTakeNoMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("counts allocations")
	}
	y := newYard(t, tandemtest.Options{})
	ada, bo := y.two()
	rows := slices.Repeat([][]int64{slices.Concat(cheatJump, make([]int64, 63*len(cheatJump)))}, 64)
	payload := bo.game.Forge(authority.Forgery{Tick: int64(bo.room.Time().Seconds()*60) + 30, Rows: rows, Term: bo.net.Term(), Strangers: 63})
	if allocations := testing.AllocsPerRun(10, func() { ada.game.Receive(bo.room.Self().ID(), payload) }); allocations > 5 {
		t.Errorf("%d bytes take %v allocations", len(payload), allocations)
	}
	y.Run(2 * time.Second)
	yardWant(t, "the jumps of Bo, who is among them", y.truth[bo.id].Jumps, 64)
}
