package authority

import (
	"math"
	"slices"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/wire"
)

// What peers say to each other. docs/protocol-authority.md has the layouts.

// A payload's first byte has the version in its high half.
const (
	inputsPayload byte = 1<<4 + iota
	snapshotPayload
	partPayload
	refusalPayload
	effectsPayload
)

// mostCommands and mostPlayers bound those of one message. No server allows a peer more players.
const mostCommands, mostPlayers = 64, 64

// lastTick keeps sums of ticks and their parts far from overflowing.
const lastTick = 1 << 50

// inputs is what a client sends its host.
type inputs struct {
	term uint64
	hash uint32
	// keyframes asks for snapshots that a recording can start from.
	keyframes bool
	// sitting is that of the greeting that has come, or zero.
	sitting uint64
	// effects is how many of the host's effects have come.
	effects uint64
	ack     []byte
	// party is whose the rows are. The host may know of other players just then.
	party party
	// commands are of ticks in a row.
	commands []command
	// rows is the last command's as they were sent, while the message is read.
	rows []int64
}

func (m *inputs) append(b []byte) []byte {
	b = wire.AppendUint(append(b, inputsPayload), m.term)
	b = wire.AppendUint(b, m.hash)
	b = wire.AppendUint(wire.AppendUint(b, m.sitting), m.effects<<1|bit(m.keyframes))
	b = wire.AppendUint(wire.AppendBytes(b, m.ack), len(m.commands))
	if len(m.commands) == 0 {
		return b
	}
	b = wire.AppendUint(b, len(m.party))
	for _, player := range m.party {
		b = wire.AppendUint(b, player)
	}
	b = wire.AppendUint(b, uint64(m.commands[0].tick))
	last := command{sight: sightAt(float64(m.commands[0].tick), m.commands[0].tick, m.commands[0].tick), rows: make([]int64, len(m.commands[0].rows))}
	for _, c := range m.commands {
		otherPair, otherRows := c.sight.from != last.sight.from || c.sight.to != last.sight.to, !slices.Equal(c.rows, last.rows)
		b = wire.AppendInt(b, (c.sight.fine-last.sight.fine-tickParts)<<2|int64(bit(otherPair)<<1|bit(otherRows)))
		if otherPair {
			b = wire.AppendInt(wire.AppendInt(b, c.sight.to-last.sight.to), c.sight.to-c.sight.from)
		}
		if otherRows {
			b = appendChanges(b, c.rows, last.rows)
		}
		last = c
	}
	return b
}

// readHead reads up to the commands, whose shape depends on the hash being right.
func (m *inputs) readHead(r *wire.Reader) {
	m.term, m.hash, m.sitting = r.Uint(), uint32(r.UintUpTo(math.MaxUint32)), r.Uint()
	flags := r.Uint()
	m.effects, m.keyframes, m.ack = flags>>1, flags&1 != 0, r.Bytes()
}

// readCommands keeps the rows of a party, in its order. Those of anyone else take no memory.
func (m *inputs) readCommands(r *wire.Reader, fields int, of party) {
	count := int(r.UintUpTo(mostCommands))
	if m.commands = slices.Grow(m.commands[:0], count)[:count]; count == 0 {
		return
	}
	m.party = m.party[:0]
	for range r.UintUpTo(mostPlayers) {
		m.party = append(m.party, tandem.PlayerID(r.Uint()))
	}
	tick := int64(r.UintUpTo(lastTick))
	m.rows = append(m.rows[:0], make([]int64, len(m.party)*fields)...)
	last := command{sight: sightAt(float64(tick), tick, tick)}
	for i := range m.commands {
		c, head := &m.commands[i], r.Int()
		c.tick, c.sight = tick+int64(i), last.sight
		if c.sight.fine += head>>2 + tickParts; head&2 != 0 {
			c.sight.to += r.Int()
			c.sight.from = c.sight.to - r.Int()
		}
		if head&1 != 0 {
			readChanges(r, m.rows)
		}
		c.rows = appendRearranged(c.rows[:0], m.rows, fields, m.party, of)
		if s := c.sight; min(s.from, s.to) < -lastTick || max(s.from, s.to) > lastTick || math.Abs(s.moment()) > lastTick {
			r.Fail()
		}
		last = *c
	}
}

// appendChanges writes, for each field that differs, how many were passed over plus one and the
// difference; and then a zero.
func appendChanges(b []byte, row, earlier []int64) []byte {
	next := 0
	for i, n := range row {
		if n != earlier[i] {
			b, next = wire.AppendInt(wire.AppendUint(b, i-next+1), n-earlier[i]), i+1
		}
	}
	return append(b, 0)
}

func readChanges(r *wire.Reader, row []int64) {
	for next := 0; ; next++ {
		skip := int(r.UintUpTo(uint64(len(row) - next)))
		if skip == 0 {
			return
		}
		next += skip - 1
		row[next] += r.Int()
	}
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

// A report is what leads a snapshot's first part.
type report struct {
	term         uint64
	tick, paused int64
	// greeting brings the hash, the seed and the sitting, until the peer has shown that it has them.
	greeting      bool
	hash          uint32
	seed, sitting uint64
	// For a peer with players: how many entities they keep, and the newest command that has come.
	playing bool
	kept    int
	heard   int64
	// The command that came latest since the last report, and by how many ticks.
	timed     bool
	worst     int64
	lateness  float64
	effects   []effect
	firstOf   uint64
	someWait  bool // there are effects that did not fit
	trailData []byte
}

const (
	greetingFlag = 1 << iota
	playingFlag
	timedFlag
	effectsFlag
	someWaitFlag
	trailsFlag
)

// latenessParts is the parts of a tick in which lateness is told.
const latenessParts = 8

func appendPartHead(b []byte, payload byte, term uint64, tick int64) []byte {
	return wire.AppendUint(wire.AppendUint(append(b, payload), term), uint64(tick))
}

func (m *report) append(b []byte) []byte {
	b = appendPartHead(b, snapshotPayload, m.term, m.tick)
	b = append(b, byte(greetingFlag*bit(m.greeting)|playingFlag*bit(m.playing)|timedFlag*bit(m.timed)|
		effectsFlag*bit(len(m.effects) > 0)|someWaitFlag*bit(m.someWait)|trailsFlag*bit(len(m.trailData) > 0)))
	b = wire.AppendUint(b, uint64(m.paused))
	if m.greeting {
		b = wire.AppendUint(wire.AppendFixed64(wire.AppendUint(b, m.hash), m.seed), m.sitting)
	}
	if m.playing {
		b = wire.AppendInt(wire.AppendUint(b, m.kept), m.heard-m.tick)
	}
	if m.timed {
		b = wire.AppendInt(wire.AppendInt(b, m.worst-m.tick), int64(math.Ceil(m.lateness*latenessParts)))
	}
	if len(m.effects) > 0 {
		b = m.appendEffects(b)
	}
	if len(m.trailData) > 0 {
		b = wire.AppendBytes(b, m.trailData)
	}
	return b
}

func (m *report) appendEffects(b []byte) []byte {
	b = wire.AppendUint(wire.AppendUint(b, len(m.effects)), m.firstOf)
	for i := range m.effects {
		b = m.effects[i].append(b, m.tick)
	}
	return b
}

// appendOverflow writes a payload of effects that a snapshot's report had no room for.
func (m *report) appendOverflow(b []byte) []byte {
	return m.appendEffects(append(appendPartHead(b, effectsPayload, m.term, m.tick), byte(bit(m.someWait))))
}

func (m *report) readOverflow(r *wire.Reader, c *catalogue) {
	m.someWait = r.Byte() != 0
	m.readEffects(r, c)
}

func (e *effect) append(b []byte, tick int64) []byte {
	b = wire.AppendUint(wire.AppendUint(append(b, byte(e.index)), uint64(tick-e.tick)), uint64(e.source))
	for _, n := range e.row {
		b = wire.AppendInt(b, n)
	}
	return b
}

// read reads what follows the term and the tick.
func (m *report) read(r *wire.Reader, c *catalogue) {
	flags := r.Byte()
	m.greeting, m.playing, m.timed, m.someWait = flags&greetingFlag != 0, flags&playingFlag != 0, flags&timedFlag != 0, flags&someWaitFlag != 0
	m.paused = int64(r.UintUpTo(lastTick))
	if m.greeting {
		if m.hash, m.seed, m.sitting = uint32(r.UintUpTo(math.MaxUint32)), r.Fixed64(), r.Uint(); m.hash != c.hash {
			return
		}
	}
	if m.playing {
		m.kept, m.heard = int(r.UintUpTo(mostEntities)), m.tick+r.Int()
	}
	if m.timed {
		m.worst, m.lateness = m.tick+r.Int(), float64(r.Int())/latenessParts
	}
	if m.heard < -lastTick || m.heard > lastTick {
		r.Fail()
	}
	if flags&effectsFlag != 0 {
		m.readEffects(r, c)
	}
	if flags&trailsFlag != 0 {
		m.trailData = r.Bytes()
	}
}

func (m *report) readEffects(r *wire.Reader, c *catalogue) {
	count := r.UintUpTo(uint64(min(r.Len(), mostWaitingEffects)))
	m.firstOf = r.UintUpTo(lastTick)
	for ; count > 0 && r.Err() == nil; count-- {
		e := effect{index: int(r.Byte()), tick: m.tick - int64(r.UintUpTo(lastTick)), source: ID(r.Uint())}
		if e.index >= len(c.effects) {
			r.Fail()
			return
		}
		for range c.effects[e.index].Fields {
			e.row = append(e.row, r.Int())
		}
		m.effects = append(m.effects, e)
	}
}
