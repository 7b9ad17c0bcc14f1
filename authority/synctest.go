package authority

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
	"unsafe"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/fault"
)

// SyncOptions configure [SyncTest].
type SyncOptions struct {
	// Players is how many join, with the ids 1, 2 and so on; 2 if zero.
	Players int
	// Ticks is how many are run; 3,600 if zero.
	Ticks int
	// Seed decides the world's randomness and that of the inputs.
	Seed uint64
}

const (
	// syncDepth is how many ticks later each is replayed, and syncLag how far back players see.
	syncDepth, syncLag = 8, 6
	mostSyncPlayers    = 256
)

// SyncTest checks, with no room, that the rules can be predicted. It plays them with the inputs
// that a function gives, and a moment later rewinds and replays each tick from what was sent of it.
// The error names the first entity and field that differ, or that is NaN or beyond its limits.
//
// The usual causes are state outside the entities or in a field tagged `net:"-"`, the order of a
// map, the clock, and randomness that is not [World.Rand].
func SyncTest[I any](rules Rules[I], options SyncOptions, input func(tick Tick, player tandem.PlayerID, random *rand.Rand) I) error {
	c, err := newCatalogue(&rules)
	if err != nil {
		return err
	}
	players, ticks := cmp.Or(options.Players, 2), int64(cmp.Or(options.Ticks, 3600))
	if players < 0 || players > mostSyncPlayers || ticks < 0 || input == nil {
		return fault.New(fault.BadRequest, "a sync test needs an input function, 1 to %d players and at least 1 tick", mostSyncPlayers)
	}
	first, again := newRehearsal(c, rules.bind, players, options.Seed, &err), newRehearsal(c, rules.bind, players, options.Seed, &err)
	logs, random := make([]commandLog, players), rand.New(rand.NewPCG(options.Seed, 0))
	for i := range logs {
		logs[i] = newCommandLog(c)
	}
	for tick := int64(1); tick <= ticks+syncDepth && err == nil; tick++ {
		if tick <= ticks {
			for i, log := range logs {
				given, seen := input(Tick(tick), tandem.PlayerID(i+1), random), max(tick-syncLag, 0)
				next := command{tick, sightAt(float64(seen), seen, seen), make([]int64, len(c.presses))}
				c.input.Pack(unsafe.Pointer(&given), next.rows)
				log.put(&next)
			}
			first.play(logs)
		}
		if tick > syncDepth && again.tick < ticks && err == nil {
			again.replay(first, logs)
		}
	}
	return err
}

// A rehearsal is a host's world with no room.
type rehearsal struct {
	*keep
	script script
	// effectsOf has those of the last ticks.
	effectsOf [syncDepth + 1][]effect
}

func newRehearsal(c *catalogue, bind func(*world) script, players int, seed uint64, problem *error) *rehearsal {
	r := &rehearsal{keep: newKeep(c, time.Second, problem)}
	r.script, r.seed = bind(r.world), seed
	for i := range tandem.PlayerID(players) {
		r.addControl(i+1, party{i + 1})
	}
	r.history.record(r.world)
	return r
}

func (r *rehearsal) play(logs []commandLog) {
	r.tick++
	for i, log := range logs {
		c := r.controls[tandem.PlayerID(i+1)]
		r.apply(c.party, log, nil, sight{})
		c.sight = r.fair(c.sight)
	}
	if r.tick == 1 {
		r.script.start()
		for i := range tandem.PlayerID(len(logs)) {
			r.script.join(i + 1)
		}
	}
	r.step()
	r.catchUp()
	for _, records := range r.stores {
		for _, record := range records {
			if err := record.kind.layout.Check(record.value); err != nil && !record.removed {
				r.fail(fault.New(fault.BadValue, "after tick %d, in %s: %s", r.tick, r.nameOf(record.id), fault.From(err, fault.BadValue).Detail))
			}
		}
	}
	r.history.record(r.world)
	r.effectsOf[r.tick%int64(len(r.effectsOf))], r.fired = r.fired, nil
}

// replay runs the next tick from the first run's rows, and compares the outcomes.
func (r *rehearsal) replay(first *rehearsal, logs []commandLog) {
	want := first.history.at(r.tick + 1)
	before := slices.Clone(r.stores)
	r.restore(first.history.at(r.tick))
	// Only the first host runs Start and Join, so they need not repeat themselves.
	if r.tick == 0 {
		r.tick++
		r.restore(want)
		r.history.record(r.world)
		return
	}
	for i, records := range r.stores {
		for _, record := range records {
			if was := before[i].find(record.id); was != nil {
				record.past = was.past
			}
		}
	}
	r.play(logs)
	slot := r.tick % int64(len(r.effectsOf))
	if difference := cmp.Or(r.difference(want, r.history.newest()), r.effectsDifference(first.effectsOf[slot], r.effectsOf[slot])); difference != "" {
		r.fail(fault.New(fault.Conflict, "tick %d does not replay: %s", r.tick, difference))
	}
}

func (r *rehearsal) nameOf(id ID) string {
	return fmt.Sprintf("the %s with id %d, spawned in tick %d", r.kind(id).layout.Name, id, r.tick-id.age(r.tick))
}

var headerNames = [headerFields]string{"Player", "Keeper", "Carrier", "throw", "grip or teleports"}

func (r *rehearsal) difference(want, got *frame) string {
	for i, k := range r.kinds {
		wanted, replayed := &want.tables[i], &got.tables[i]
		for j, id := range wanted.ids {
			was, is := wanted.row(j), got.row(id)
			if is == nil {
				return fmt.Sprintf("%s, is there only the first time", r.nameOf(id))
			}
			for at := range was {
				switch {
				case was[at] == is[at]:
				case at < headerFields:
					return fmt.Sprintf("%s, has another %s the second time", r.nameOf(id), headerNames[at])
				default:
					f := k.field(at)
					return fmt.Sprintf("%s.%s is %s and then %s, in %s", k.layout.Name, f.Path, f.Format(was[at]), f.Format(is[at]), r.nameOf(id))
				}
			}
		}
		if j := slices.IndexFunc(replayed.ids, func(id ID) bool { return want.row(id) == nil }); j >= 0 {
			return fmt.Sprintf("%s, is there only the second time", r.nameOf(replayed.ids[j]))
		}
	}
	return ""
}

func (r *rehearsal) effectsDifference(want, got []effect) string {
	for i := range max(len(want), len(got)) {
		if i >= len(got) {
			return fmt.Sprintf("a %s is emitted only the first time", r.effects[want[i].index].Name)
		}
		if i >= len(want) || want[i].index != got[i].index || !slices.Equal(want[i].row, got[i].row) {
			return fmt.Sprintf("a %s is emitted the second time that was not the first", r.effects[got[i].index].Name)
		}
	}
	return ""
}
