package tandemtest

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/tandem/tandem"
)

// A race has peers make requests as fast as they are answered, and records them.
type race struct {
	sim     *Sim
	peers   []peer
	history []porcupine.Operation
	// moment orders calls and returns, which virtual time alone would tie.
	moment    int64
	won, lost int
}

func newRace(t *testing.T, seed uint64) *race {
	r := &race{sim: New(t, Options{Seed: seed})}
	for _, link := range []string{"lan", "rtt=30ms,jitter=10ms,dup=10%", "rtt=60ms,jitter=25ms,loss=10%", "rtt=20ms,loss=5%"} {
		r.peers = append(r.peers, r.sim.enter(link, everyone))
	}
	return r
}

// run calls next for each request. A request that fails with lost has lost a race.
func (r *race) run(t *testing.T, lost []error, next func(i int, p peer) (input any, request *tandem.Request)) {
	for i, p := range r.peers {
		open := false
		p.OnFrame(func() {
			if open || len(r.history) > 300 || r.sim.Rand().IntN(3) > 0 {
				return
			}
			r.moment++
			call := r.moment
			input, request := next(i, p)
			open = true
			request.Then(func(err error) {
				if err == nil {
					r.won++
				} else if r.lost++; !slices.ContainsFunc(lost, func(code error) bool { return errors.Is(err, code) }) {
					t.Fatal(err)
				}
				r.moment++
				open = false
				r.history = append(r.history, porcupine.Operation{ClientId: i, Input: input, Output: err == nil, Call: call, Return: r.moment})
			})
		})
	}
	r.sim.Run(time.Minute)
}

// check also makes sure that it could have failed: with a loser turned into a
// winner, some history must be refused.
func (r *race) check(t *testing.T, initial any, step func(state, input any, succeeded bool) (bool, any)) {
	model := porcupine.Model{
		Init: func() any { return initial },
		Step: func(state, input, output any) (bool, any) { return step(state, input, output.(bool)) },
	}
	if r.won < 30 || r.lost < 30 {
		t.Fatalf("with %d wins and %d losses there was no race", r.won, r.lost)
	}
	if !porcupine.CheckOperations(model, r.history) {
		t.Fatal("the history is not linearizable")
	}
	for i, operation := range r.history {
		r.history[i].Output = true
		if !porcupine.CheckOperations(model, r.history) {
			return
		}
		r.history[i] = operation
	}
	t.Fatal("the model accepts two winners")
}

func eachSeed(t *testing.T, test func(r *race)) {
	for seed := range uint64(8) {
		test(newRace(t, seed))
	}
}

func TestClaimsAreLinearizable(t *testing.T) {
	type request struct {
		peer    int
		release bool
	}
	const free, host = -1, 0
	eachSeed(t, func(r *race) {
		r.run(t, []error{tandem.ErrTaken, tandem.ErrNotOwner, tandem.ErrNotFound}, func(i int, p peer) (any, *tandem.Request) {
			if holder, claimed := p.room.Claimant("seat"); claimed && (holder.Mine() || i == host) {
				return request{i, true}, p.room.Release("seat")
			}
			return request{i, false}, p.room.Me().Claim("seat")
		})
		r.check(t, free, func(holder, input any, succeeded bool) (bool, any) {
			asked := input.(request)
			allowed, next := holder == free, asked.peer
			if asked.release {
				allowed, next = holder == asked.peer || holder != free && asked.peer == host, free
			}
			if allowed {
				return succeeded, next
			}
			return !succeeded, holder
		})
	})
}

// swap is the model of anything that is replaced if it is still as it was seen.
type swap struct{ seen, next int }

func stepSwap(current, input any, succeeded bool) (bool, any) {
	if asked := input.(swap); current == asked.seen {
		return succeeded, asked.next
	}
	return !succeeded, current
}

func TestCompareAndSetIsLinearizable(t *testing.T) {
	level := tandem.RoomProperty[int]("level")
	eachSeed(t, func(r *race) {
		r.run(t, []error{tandem.ErrConflict}, func(_ int, p peer) (any, *tandem.Request) {
			// Few values, so that one can come back while a request is on its way.
			asked := swap{level.Get(p.room), r.sim.Rand().IntN(4)}
			return asked, level.CompareAndSet(p.room, asked.seen, asked.next)
		})
		r.check(t, 0, stepSwap)
	})
}

func TestTakesAreLinearizable(t *testing.T) {
	type ownership struct{ peer, changes int }
	eachSeed(t, func(r *race) {
		ball := await(r.sim, r.peers[0].room.Spawn("ball", tandem.SpawnOptions{})).ID()
		r.sim.Run(time.Second)
		seen := make([]int, len(r.peers))
		for i, p := range r.peers {
			tandem.On(p.room, func(tandem.OwnerChanged) { seen[i]++ })
		}
		r.run(t, []error{tandem.ErrTaken}, func(i int, p peer) (any, *tandem.Request) {
			return ownership{i, seen[i]}, p.room.Object(ball).Take()
		})
		r.check(t, ownership{}, func(state, input any, succeeded bool) (bool, any) {
			switch current, asked := state.(ownership), input.(ownership); {
			case current.peer == asked.peer:
				return succeeded, current
			case current.changes == asked.changes:
				return succeeded, ownership{asked.peer, current.changes + 1}
			default:
				return !succeeded, current
			}
		})
	})
}
