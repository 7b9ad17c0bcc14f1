package kit

import (
	"slices"

	"github.com/tandem/tandem"
)

var pawnOf = tandem.ObjectProperty[tandem.PlayerID]("player")

// A Pawn is the object that a player moves.
type Pawn struct {
	Player tandem.Player
	Object tandem.Object
}

// Pawns keeps one object of a kind for each of this peer's players, as they come and go.
type Pawns struct {
	Room *tandem.Room
	Kind string
	// change is the last one asked for. If it fails, what it was for is still to do.
	change *tandem.Request
}

// Mine returns the pawns that this peer has, in its players' order, and asks for the rest.
// Call it once a frame.
func (p *Pawns) Mine() []Pawn {
	var pawns []Pawn
	var spare []tandem.Object
	lacking := slices.Clone(p.Room.Self().Players())
	for object := range p.Room.Objects() {
		if !object.Mine() || object.Kind() != p.Kind {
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
		p.change = p.Room.Update(func() {
			for _, object := range spare {
				object.Despawn()
			}
			for _, player := range lacking {
				p.Room.Spawn(p.Kind, tandem.SpawnOptions{Locked: true, With: []tandem.Initial{pawnOf.With(player.ID())}})
			}
		})
	}
	slices.SortFunc(pawns, func(a, b Pawn) int { return int(a.Player.ID()) - int(b.Player.ID()) })
	return pawns
}

// PlayerOf is whose pawn an object is. That player may no longer exist.
func (p *Pawns) PlayerOf(object tandem.Object) tandem.Player {
	return p.Room.Player(pawnOf.Get(object))
}
