package authority_test

import (
	"errors"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/tandemtest"
)

const memoryLimit = 256 << 10

// memoryYard has a host that has fallen silent, so that a test can speak for it.
func memoryYard(t *testing.T) (y *yard, ada, bo *yardPeer) {
	y = newYard(t, tandemtest.Options{})
	y.careless, y.options = true, y.options.WithReplicaBytes(memoryLimit)
	ada, bo = y.two()
	ada.OnFrame(nil)
	y.Run(time.Second)
	return y, ada, bo
}

func memoryRecovers(y *yard, ada, bo *yardPeer) {
	y.t.Helper()
	if y.Run(50 * time.Millisecond); len(bo.badValues) == 0 || !errors.Is(bo.badValues[0].Err, tandem.ErrLimitReached) {
		y.t.Errorf("the client is told %v", bo.badValues)
	}
	ada.OnFrame(ada.frame)
	y.Run(5 * time.Second)
	y.allPlay(ada, bo)
}

func TestAHostThatFloodsAClientWithTicksTakesNoMoreThanTheLimit(t *testing.T) {
	y, ada, bo := memoryYard(t)
	for tick, before := int64(y.tick)+10, 0; bo.game.ReplicaBytes() >= before; tick++ {
		before = bo.game.ReplicaBytes()
		bo.game.Receive(ada.room.Self().ID(), bo.game.ForgeCrowd(tick, 50, 0))
		if held := bo.game.ReplicaBytes(); held > memoryLimit || tick > int64(y.tick)+200 {
			t.Fatalf("at tick %d the tracks take %d bytes", tick, held)
		}
	}
	memoryRecovers(y, ada, bo)
}

func TestAHostThatHasAClientPredictACrowdTakesNoMoreThanTheLimit(t *testing.T) {
	y, ada, bo := memoryYard(t)
	bo.game.Receive(ada.room.Self().ID(), bo.game.ForgeCrowd(int64(y.tick)+10, 100, bo.id))
	most := 0
	bo.afterStep = func(*yardWorld) { most = max(most, bo.game.ReplicaBytes()) }
	if y.Run(100 * time.Millisecond); most < memoryLimit/4 || most > memoryLimit {
		t.Errorf("the tracks took %d bytes", most)
	}
	bo.afterStep = nil
	memoryRecovers(y, ada, bo)
}

func TestAWorldOfWideEntitiesEndsAtItsLimitOnNumbers(t *testing.T) {
	type wide struct {
		authority.Entity
		Cells [251]int8
	}
	y, spawned := newYard(t, tandemtest.Options{}), 0
	p := y.enter(y.room)
	game, err := authority.Play(p.room, authority.Rules[yardKeys]{Types: []authority.Type{authority.Kind[wide]{}}, Step: func(w *yardWorld) {
		for spawned < 9000 && authority.Spawn(w, wide{}).ID() != 0 {
			spawned++
		}
	}}, y.options)
	crowdCheck(t, err)
	p.OnFrame(func() { err = game.Update() })
	if y.Until(time.Second, func() bool { return spawned > 0 }); spawned != 1<<21/256 || !errors.Is(err, tandem.ErrLimitReached) {
		t.Fatalf("%d were spawned, and then it gave %v", spawned, err)
	}
	yardWant(t, "the error of a hand-over of as many", game.ReadCrowdedHandOver(spawned), nil)
	if err := game.ReadCrowdedHandOver(spawned + 1); !errors.Is(err, tandem.ErrBadValue) {
		t.Errorf("a hand-over of one more gives %v", err)
	}
}

func TestAPayloadWithMoreEffectsThanCanWaitIsMalformed(t *testing.T) {
	y, ada, bo := memoryYard(t)
	for bad, count := range []int{1024, 1025} {
		bo.game.Receive(ada.room.Self().ID(), bo.game.ForgeEffects(int64(y.tick), count))
		y.Run(50 * time.Millisecond)
		yardWant(t, "bad values", len(bo.badValues), bad)
	}
}

func TestAWideEntityThatChangesNowAndThenTakesAFewRowsOnAClient(t *testing.T) {
	type tiles struct {
		authority.Entity
		Cells [251]int8
	}
	const count, mostInAWorld = 50, 1 << 21 / 256
	rules := authority.Rules[yardKeys]{TickRate: 20, Types: []authority.Type{authority.Kind[tiles]{}}}
	rules.Start = func(w *yardWorld) {
		for range count {
			authority.Spawn(w, tiles{})
		}
	}
	rules.Step = func(w *yardWorld) {
		for e := range authority.Each[tiles](w) {
			if w.Tick()%40 == 0 {
				e.Cells[0]++
			}
		}
	}
	y := newYard(t, tandemtest.Options{})
	var client *authority.Game[yardKeys]
	for range 2 {
		p := y.enter(y.room)
		game, err := authority.Play(p.room, rules, y.options)
		crowdCheck(t, err)
		p.OnFrame(func() { crowdCheck(t, game.Update()) })
		client = game
	}
	y.Run(40 * time.Second)
	if full := client.ReplicaBytes() / count * mostInAWorld; full == 0 || full > 192<<20 {
		t.Errorf("a full world of them would take %d MiB, of the 256 that a client has", full>>20)
	}
}
