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
func (g *game) Receive(from tandem.PeerID, payload []byte) { g.receive(from, payload) }

// WithReplicaBytes lowers the memory that a client gives its host's entities.
func (o Options) WithReplicaBytes(bytes int) Options {
	o.replicaBytes = bytes
	return o
}

// ReplicaBytes is the memory that the tracks of a client take, counted anew.
func (g *game) ReplicaBytes() (bytes int) {
	for r := range g.role.(*client).replicas.all {
		bytes += 8 * (cap(r.track.ticks) + cap(r.track.rows))
	}
	return bytes
}

// ForgeCrowd is a snapshot of so many entities of the first kind, which a player keeps, and which
// differ from tick to tick.
func (g *game) ForgeCrowd(tick int64, count int, keeper tandem.PlayerID) []byte {
	row := make([]int64, g.kinds[0].width)
	row[playerField], row[headerFields] = int64(keeper), tick
	entities := make([]snapshot.Entity, count)
	for i := range entities {
		entities[i] = snapshot.Entity{ID: 1<<kindShift + uint64(i), Row: row, Must: true}
	}
	b := (&report{term: g.term, tick: tick, greeting: true, hash: g.hash, sitting: 1, playing: true, heard: tick}).append(nil)
	snapshot.NewEncoder(g.wireKinds()).Encode(tick, entities, 0, 1<<24, 1<<24, func(_ int, part []byte) { b = append(b, part...) })
	return b
}

// ForgeEffects is a payload of so many of the first type.
func (g *game) ForgeEffects(tick int64, count int) []byte {
	one := effect{tick: tick, row: make([]int64, len(g.effects[0].Fields))}
	return (&report{term: g.term, tick: tick, effects: slices.Repeat([]effect{one}, count)}).appendOverflow(nil)
}

// ReadCrowdedHandOver reads one with so many entities of the first kind.
func (g *game) ReadCrowdedHandOver(count int) error {
	var m handOver
	m.begin(1, g.kinds)
	for i := range count {
		m.tables[0].add(1<<kindShift + ID(i))
	}
	return new(handOver).read(m.append(nil, g.catalogue), g.catalogue)
}
