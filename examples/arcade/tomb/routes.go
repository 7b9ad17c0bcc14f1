package tomb

import (
	"math"
	"sync"

	"github.com/tandem/tandem/motion"
)

// A spot is a tile on which a hero can stand, by its index in an atlas.
type spot int

// A move is a way to leave a spot: steer for a column, with a jump, a drop or neither.
type move struct {
	column     float64
	jump, drop bool
	to         spot
	ticks      int
}

// An atlas knows the ways through a level. They are found by trying each move with the game's own
// physics, so a new level needs no waypoints.
type atlas struct {
	plan   *plan
	places []motion.Vec2
	spots  map[[2]int]spot
	moves  [][]move
	// ticks has the time from each spot to each.
	ticks [][]int32
}

const unreachable = 1 << 20

// atlases are made when a bot first needs one, and never change.
var atlases = func() (all []func() *atlas) {
	for id := range levels {
		all = append(all, sync.OnceValue(func() *atlas { return survey(levelID(id)) }))
	}
	return all
}()

func (id levelID) atlas() *atlas { return atlases[int(id)%len(atlases)]() }

func survey(id levelID) *atlas {
	a := &atlas{plan: id.plan(), spots: map[[2]int]spot{}}
	for y := range levelHeight {
		for x := range levelWidth {
			if a.plan.at(x, y) != stone && a.plan.at(x, y-1) != air {
				a.spots[[2]int{x, y}] = spot(len(a.places))
				a.places = append(a.places, xy(float64(x)+0.5, float64(y)))
			}
		}
	}
	for from, place := range a.places {
		tries := []move{{column: place.X - 1}, {column: place.X + 1}, {column: place.X, drop: true}}
		for across := -4.0; across <= 4; across++ {
			tries = append(tries, move{column: place.X + across, jump: true})
		}
		var moves []move
		for _, m := range tries {
			if a.try(id, spot(from), &m) {
				moves = append(moves, m)
			}
		}
		a.moves = append(a.moves, moves)
	}
	a.measure()
	return a
}

// steer is the input that carries a move on, for a hero who set out from a height.
func (m move) steer(h *hero, height float64) input {
	in := input{Rise: true}
	in.Move.X = min(max(m.column-h.Pos.X-h.Vel.X*0.06, -1), 1)
	if m.drop && h.Pos.Y > height-0.3 {
		in.Move.Y = -1
	}
	return in
}

// try fills in where a move ends and how long it takes, and reports whether that is somewhere else.
func (a *atlas) try(id levelID, from spot, m *move) bool {
	h := hero{body: body{Pos: a.places[from], Level: id, Grounded: true}}
	for m.ticks = 1; m.ticks < 2*second; m.ticks++ {
		in := m.steer(&h, a.places[from].Y)
		if m.jump && m.ticks == 1 {
			in.Jump = true
		}
		if h.run(in); !h.Grounded {
			continue
		}
		if to, stands := a.spots[[2]int{floor(h.Pos.X), floor(h.Pos.Y)}]; stands && to != from {
			m.to = to
			return true
		}
		if m.jump || m.drop {
			break
		}
	}
	return false
}

// measure finds every shortest time, by Floyd and Warshall's method.
func (a *atlas) measure() {
	for from, moves := range a.moves {
		row := make([]int32, len(a.places))
		for to := range row {
			row[to] = unreachable
		}
		for _, m := range moves {
			row[m.to] = min(row[m.to], int32(m.ticks))
		}
		row[from] = 0
		a.ticks = append(a.ticks, row)
	}
	for via, onward := range a.ticks {
		for _, row := range a.ticks {
			for to, rest := range onward {
				row[to] = min(row[to], row[via]+rest)
			}
		}
	}
}

// under is the spot below a place, or beside it for one who stands on the very edge.
func (a *atlas) under(place motion.Vec2) (spot, bool) {
	for y := floor(place.Y + skin); y > 0; y-- {
		for _, x := range [...]float64{place.X, place.X - heroSize.X/2, place.X + heroSize.X/2} {
			if s, found := a.spots[[2]int{floor(x), y}]; found {
				return s, true
			}
		}
	}
	return 0, false
}

// next is the first move of the quickest way between two spots.
func (a *atlas) next(from, to spot) (best move) {
	least := math.MaxInt
	for _, m := range a.moves[from] {
		if ticks := m.ticks + int(a.ticks[m.to][to]); ticks < least {
			best, least = m, ticks
		}
	}
	return best
}
