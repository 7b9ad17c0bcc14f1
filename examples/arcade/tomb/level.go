package tomb

import (
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

const levelWidth, levelHeight = 41, 24

// A tile is a letter of a level's drawing.
type tile byte

const (
	air   tile = '.'
	stone tile = '#'
	// A ledge holds only what comes from above.
	ledge tile = '='
)

// A levelID is an index into levels.
type levelID uint8

func (id levelID) plan() *plan { return levels[int(id)%len(levels)] }

// A plan is all of a level that never changes.
type plan struct {
	name            string
	masonry         kit.Colour
	tiles           [levelHeight][levelWidth]tile
	door            motion.Vec2
	starts, torches []motion.Vec2
	furniture       []piece
}

// A piece is a letter that becomes an entity in each round.
type piece struct {
	letter byte
	at     motion.Vec2
}

// newPlan takes the left half of a level and its middle column, and mirrors that.
func newPlan(name string, masonry kit.Colour, rows [levelHeight]string) *plan {
	p := &plan{name: name, masonry: masonry}
	for y := range levelHeight {
		for x := range levelWidth {
			letter, at := rows[levelHeight-1-y][min(x, levelWidth-1-x)], xy(float64(x)+0.5, float64(y))
			p.tiles[y][x] = air
			switch letter {
			case '.', '#', '=':
				p.tiles[y][x] = tile(letter)
			case 'D':
				p.door = at
			case 'S':
				p.starts = append(p.starts, at)
			case 't':
				p.torches = append(p.torches, at)
			default:
				p.furniture = append(p.furniture, piece{letter, at})
			}
		}
	}
	return p
}

func (p *plan) at(x, y int) tile {
	if x < 0 || x >= levelWidth || y < 0 || y >= levelHeight {
		return stone
	}
	return p.tiles[y][x]
}

func (id levelID) furnish(w *world) {
	for _, p := range id.plan().furniture {
		resting := body{Pos: p.at, Level: id, Grounded: true}
		hanging := body{Pos: p.at.Add(xy(0, 0.25)), Level: id, Grounded: true}
		switch p.letter {
		case 'o':
			authority.Spawn(w, coin{body: hanging, Worth: 1})
		case '*':
			authority.Spawn(w, coin{body: hanging, Worth: gemWorth})
		case 'R':
			authority.Spawn(w, thing{body: resting, Shape: rock})
		case 'P':
			authority.Spawn(w, thing{body: resting, Shape: pot, Worth: potWorth})
		case 'I':
			authority.Spawn(w, thing{body: resting, Shape: idol, Worth: idolWorth})
		case 'b', 'v':
			authority.Spawn(w, enemy{Pos: p.at, Level: id, Bat: p.letter == 'v', Heading: int8(1 - 2*w.Rand().IntN(2)), Worth: enemyWorth})
		}
	}
}
