package authority

import (
	"slices"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/snapshot"
)

// StartingAt has a room's time zero be a tick.
func (o Options) StartingAt(tick int64) Options {
	o.firstTick = tick
	return o
}

// SkipTicks is as if this peer had slept through so many.
func (g *game) SkipTicks(ticks int64) { g.options.firstTick += ticks }

// A Forgery is what a cheat may claim in a payload of inputs.
type Forgery struct {
	// Tick is that of the first command, and each row is one command's integers.
	Tick int64
	Rows [][]int64
	// Back is how long before its tick each command says that the others were seen.
	Back time.Duration
	Term uint64
	// Strangers is how many more players it names.
	Strangers int
}

// Forge makes a payload of inputs that has the right hash.
func (g *game) Forge(f Forgery) []byte {
	m := inputs{term: f.Term, hash: g.hash, party: slices.Concat(g.pad.party, make(party, f.Strangers))}
	for i, row := range f.Rows {
		tick := f.Tick + int64(i)
		seen := tick - int64(g.ticks(f.Back))
		m.commands = append(m.commands, command{tick, sightAt(float64(seen), seen, seen), slices.Clone(row)})
	}
	return m.append(nil)
}

// ForgeReport is the start of a snapshot whose newest command is any.
func ForgeReport(term uint64, tick, heard int64) []byte {
	return (&report{term: term, tick: tick, playing: true, heard: heard}).append(nil)
}

// ForgeEmptySnapshot says that the peer keeps an entity, and does not bring it.
func (g *game) ForgeEmptySnapshot(tick int64) []byte {
	b := (&report{term: g.term, tick: tick, playing: true, kept: 1, heard: tick}).append(nil)
	snapshot.NewEncoder(g.wireKinds()).Encode(tick, nil, 0, leastPart, leastPart, func(_ int, part []byte) { b = append(b, part...) })
	return b
}

// ForgeHandOver is of an empty world, which so many players have joined.
func (g *game) ForgeHandOver(players int) []byte {
	m := handOver{joined: make([]tandem.PlayerID, players)}
	m.begin(1, g.kinds)
	return m.append(nil, g.catalogue)
}

// Receive is as if a peer had sent a payload.
func (g *game) Receive(from tandem.PeerID, payload []byte) { g.role.receive(from, payload, g.now()) }
