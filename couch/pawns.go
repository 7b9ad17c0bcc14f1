package couch

import (
	"cmp"
	"slices"

	"github.com/tandem/tandem"
)

var pawnOf = tandem.ObjectProperty[tandem.PlayerID]("couch/player")

// A Pawn is the object that a player moves.
type Pawn struct {
	Player tandem.Player
	Object tandem.Object
}

// Pawns keeps one object of a kind for each of this peer's players, as they come and go. It needs no [Couch].
type Pawns struct {
	room    *tandem.Room
	kind    string
	options tandem.SpawnOptions
	// change is the last one asked for. If it fails, what it was for is still to do.
	change *tandem.Request
}

// NewPawns takes charge of this peer's objects of a kind, but not of the host's role's, such as bots. They are
// spawned with these options, but always locked, and never with Key, ForHost or Keep.
func NewPawns(room *tandem.Room, kind string, options tandem.SpawnOptions) *Pawns {
	options.Locked, options.Key, options.ForHost, options.Keep = true, "", false, false
	return &Pawns{room: room, kind: kind, options: options}
}

// Mine returns the pawns that this peer has, in its players' order, and asks for the rest.
// Call it once a frame.
func (p *Pawns) Mine() []Pawn {
	var pawns []Pawn
	var spare []tandem.Object
	lacking := slices.Clone(p.room.Self().Players())
	for object := range p.room.Objects() {
		if !object.Mine() || object.ForHost() || object.Kind() != p.kind {
			continue
		}
		if i := slices.Index(lacking, p.PlayerOf(object)); i >= 0 {
			pawns = append(pawns, Pawn{lacking[i], object})
			lacking = slices.Delete(lacking, i, i+1)
		} else {
			spare = append(spare, object)
		}
	}
	if len(lacking)+len(spare) > 0 && (p.change == nil || p.change.Done()) {
		p.change = p.room.Update(func() {
			for _, object := range spare {
				object.Despawn()
			}
			for _, player := range lacking {
				options := p.options
				options.With = append(slices.Clip(options.With), pawnOf.With(player.ID()))
				p.room.Spawn(p.kind, options)
			}
		})
	}
	slices.SortFunc(pawns, func(a, b Pawn) int { return cmp.Compare(a.Player.ID(), b.Player.ID()) })
	return pawns
}

// PlayerOf is whose pawn an object is, on any peer. It does not exist if that player has left, or is not one of the owner's.
func (p *Pawns) PlayerOf(object tandem.Object) tandem.Player {
	if player := p.room.Player(pawnOf.Get(object)); player.Peer() == object.Owner() && !object.ForHost() {
		return player
	}
	return p.room.Player(0)
}
