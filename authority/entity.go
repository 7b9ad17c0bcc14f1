package authority

import "github.com/tandem/tandem"

// An Entity is embedded in each of a game's entity types.
type Entity struct {
	// Player is whose entity it is, if anybody's. That player's client predicts it.
	Player tandem.PlayerID `net:"-"`

	id   ID   `net:"-"`
	hold hold `net:"-"`
}

// ID names the entity. It is zero until it has been spawned.
func (e *Entity) ID() ID { return e.id }

// Carrier is the entity that carries this one, or zero.
func (e *Entity) Carrier() ID { return e.hold.carrier }

// Thrown reports whether the entity is in the flight that [World.Throw] began.
func (e *Entity) Thrown() bool { return e.hold.grip == thrown }

// Keeper is the player whose client predicts the entity now: its carrier's or thrower's,
// and otherwise its own Player.
func (e *Entity) Keeper() tandem.PlayerID {
	if e.hold.grip == carried || e.hold.grip == thrown {
		return e.hold.lender
	}
	return e.Player
}

func (e *Entity) entity() *Entity { return e }

// AnyEntity is a pointer to a struct that embeds [Entity].
type AnyEntity interface{ entity() *Entity }

// An ID names one entity for good, on every peer. Keep one in a field to refer to another
// entity; [Get] gives nil once that is gone. Zero is none.
type ID uint64

// From its highest bits, an id is the entity's kind plus one, the tick of its spawn, the seat
// of the player who caused that, and a count. So a client can give a predicted spawn the
// id that the host will, and ids sort by kind and then by age.
const (
	ordinalBits, seatBits, tickBits = 16, 8, 33
	tickShift                       = ordinalBits + seatBits
	kindShift                       = tickShift + tickBits
)

func firstID(k *kind, tick int64, cause tandem.PlayerID) ID {
	return ID(k.index+1)<<kindShift | ID(tick)%(1<<tickBits)<<tickShift | ID(seatOf(cause))<<ordinalBits
}

// Two players may share a seat, which at worst spoils a prediction.
func seatOf(player tandem.PlayerID) uint8 {
	if player == 0 {
		return 0
	}
	return uint8(player%(1<<seatBits-1)) + 1
}

func (id ID) kind() int   { return int(id>>kindShift) - 1 }
func (id ID) tick() int64 { return int64(id>>tickShift) & (1<<tickBits - 1) }
func (id ID) seat() uint8 { return uint8(id >> ordinalBits) }

// age is how long before a tick the entity was spawned. It is negative if that is still to come.
func (id ID) age(tick int64) int64 {
	const furthestAhead = 1 << 16
	return (tick-int64(id>>tickShift)+furthestAhead)&(1<<tickBits-1) - furthestAhead
}

// A Tick counts a game's steps from its start. It stands still while the game has no host.
type Tick int64

// A grip says why an entity is on a timeline that is not its own Player's.
type grip uint8

const (
	free grip = iota
	carried
	thrown
	// passing is on its way from the lender's present back to the timeline of the rest.
	passing
)

// A hold is what the library keeps in an entity.
type hold struct {
	grip grip
	// handled is set from a pickup until it has passed back, and carrying while it carries.
	// Either has every one of its ticks sent.
	handled, carrying bool
	// still counts the ticks for which a thrown thing has not moved, and cuts its teleports.
	still, cuts uint8
	lender      tandem.PlayerID
	carrier     ID
	// since is when it was thrown, or began to pass.
	since Tick
}

// A row is an entity as integers: these, and then its type's fields.
const (
	playerField = iota
	lenderField
	carrierField
	sinceField
	flagsField
	headerFields
)

const (
	handledFlag, carryingFlag = 1 << 2, 1 << 3
	stillShift, cutsShift     = 4, 6
	mostStill, mostCuts       = 3, 15
)

func (e *Entity) packHeader(row []int64) {
	h := &e.hold
	flags := int64(h.grip) | int64(h.still)<<stillShift | int64(h.cuts)<<cutsShift
	if h.handled {
		flags |= handledFlag
	}
	if h.carrying {
		flags |= carryingFlag
	}
	row[playerField], row[lenderField], row[carrierField], row[sinceField], row[flagsField] = int64(e.Player), int64(h.lender), int64(h.carrier), int64(h.since), flags
}

func headerOf(id ID, row []int64) Entity {
	flags := row[flagsField]
	return Entity{Player: tandem.PlayerID(row[playerField]), id: id, hold: hold{
		grip: grip(flags & 3), handled: flags&handledFlag != 0, carrying: flags&carryingFlag != 0,
		still: uint8(flags >> stillShift & mostStill), cuts: cutsOf(row),
		lender: tandem.PlayerID(row[lenderField]), carrier: ID(row[carrierField]), since: Tick(row[sinceField]),
	}}
}

func cutsOf(row []int64) uint8 { return uint8(row[flagsField] >> cutsShift & mostCuts) }

// detailed reports whether others are sent every tick of the entity, and not one in a few.
func detailed(row []int64) bool { return row[flagsField]&(handledFlag|carryingFlag) != 0 }

func keeperOf(row []int64) tandem.PlayerID {
	e := headerOf(0, row)
	return e.Keeper()
}
