package boards

import (
	"math"
	"strconv"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/wire"
)

// In the bucket Scores:
//
//	key    app, board, "high" or "low", account, guest
//	value  version (1), value (float64), turn (varint), ghost (varint), name (text)
//
// In the bucket Ghosts:
//
//	key    app, board, "high" or "low", ghost in decimal
//	value  version (1), the game's bytes
const (
	recordVersion = 1
	ghostVersion  = 1
)

type record struct {
	value float64
	// turn is above that of every score that the board had before, and breaks ties. A
	// revision would not do: restoring a backup gives new ones.
	turn  uint64
	ghost protocol.GhostID
	name  string
}

func (r *record) layout(c *wire.Codec) {
	version := uint8(recordVersion)
	wire.Uint(c, &version)
	c.Require(version == recordVersion)
	c.Float(&r.value)
	c.Require(math.Abs(r.value) <= math.MaxFloat64)
	wire.Uint(c, &r.turn)
	wire.Uint(c, &r.ghost)
	c.Text(&r.name)
}

func (r *record) encode() []byte { return wire.Encode(nil, r.layout) }

func decodeRecord(stored []byte) (r record, err error) {
	if err := fault.NewerFormat("the stored score", stored, recordVersion); err != nil {
		return r, err
	}
	if wire.Decode(stored, r.layout) != nil {
		return record{}, errDamaged("score")
	}
	return r, nil
}

func (id ID) direction() string {
	if id.LowerWins {
		return "low"
	}
	return "high"
}

func (id ID) key(rest ...string) string {
	return store.Key(append([]string{id.App, id.Name, id.direction()}, rest...)...)
}

func (id ID) scoreKey(who Entrant) string { return id.key(who.Account, who.Guest) }

func (id ID) ghostKey(ghost protocol.GhostID) string {
	return id.key(strconv.FormatUint(uint64(ghost), 10))
}

func parseScoreKey(key string) (id ID, who Entrant, ok bool) {
	parts := store.Parts(key)
	if len(parts) != 5 {
		return id, who, false
	}
	id = ID{App: parts[0], Name: parts[1], LowerWins: parts[2] == "low"}
	return id, Entrant{parts[3], parts[4]}, parts[2] == id.direction()
}
