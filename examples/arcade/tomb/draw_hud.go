package tomb

import (
	"math"
	"slices"
	"strconv"

	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

func (s *session) drawHUD(c *kit.Canvas, view couch.Rect, r *round, now authority.Tick, heroes []*hero) {
	c.Gradient(kit.Ink.Faded(0.7), kit.Ink.Faded(0), 0, 0, c.Width, 110)
	if r.over(now) {
		s.drawResults(c, r, now, heroes)
		// The dark hides the moment in which this peer's heroes are in the next tomb and the rest is not.
		c.Box(kit.Ink.Faded(1-seconds(r.Next-now)*3), 0, 0, c.Width, c.Height, 0)
		return
	}
	s.drawPockets(c, heroes)
	s.drawClock(c, r, now, heroes)
	switch left := seconds(r.Starts - now); {
	case left > 0:
		y := c.Height * 0.68
		c.Box(kit.Ink.Faded(0.7), 0, y-52, c.Width, 150, 0)
		c.Label(kit.Gold, kit.Font{Size: 40 + 30*math.Pow(left-math.Ceil(left)+1, 6), Bold: true}, c.Width/2, y-14, strconv.Itoa(int(math.Ceil(left))))
		c.Text(kit.Paper, kit.Font{Size: 28, Bold: true}, c.Width/2, y+36, r.Level.plan().name)
		c.Text(kit.Haze, kit.Font{Size: min(16, c.Width/32)}, c.Width/2, y+72, "Whoever leaves with the most coins wins")
	case left > -0.8:
		c.Label(kit.Gold.Faded(3*(0.8+left)), kit.Font{Size: 64 - 30*left, Bold: true}, c.Width/2, c.Height*0.68, "GO!")
	case now >= r.Opens:
		s.drawPointers(c, view, r, heroes)
	}
}

// playing reports whether one of this peer's players is inside, or whether one is a jellyfish.
func (s *session) playing(heroes []*hero, jellyfish bool) bool {
	return slices.ContainsFunc(heroes, func(h *hero) bool { return (h.Fate != inside) == jellyfish && s.room.Player(h.Player).Mine() })
}

// drawPointers shows those inside the way out, and a jellyfish its prey.
func (s *session) drawPointers(c *kit.Canvas, view couch.Rect, r *round, heroes []*hero) {
	if s.playing(heroes, false) {
		pointTo(c, view, r.Level.plan().door, kit.Leaf, "EXIT")
	}
	for _, h := range heroes {
		if h.Fate == inside && s.playing(heroes, true) {
			pointTo(c, view, h.Pos, kit.ColourOf(s.room.Player(h.Player)), strconv.Itoa(h.Coins))
		}
	}
}

func seconds(ticks authority.Tick) float64 { return float64(ticks) / second }

func (s *session) drawPockets(c *kit.Canvas, heroes []*hero) {
	for i, h := range heroes {
		player, y := s.room.Player(h.Player), 25+27*float64(i)
		ink, ground, sum := kit.Haze, kit.Ink, strconv.Itoa(h.Coins+h.Banked)
		if player.Mine() {
			ink, ground = kit.Paper, kit.Dusk
		}
		c.Box(ground.Faded(0.8), 12, y-12, 178, 24, 7)
		c.Disc(kit.ColourOf(player), 26, y, 5)
		c.Text(ink, kit.Font{Size: 13, Align: kit.Left, Bold: player.Mine()}, 37, y, kit.ShortName(player))
		colour := kit.Gold
		switch h.Fate {
		case out:
			colour, sum = kit.Leaf, "out "+sum
		case sunk:
			colour, sum = kit.Sea, "sunk"
		}
		c.Text(colour, kit.Font{Size: 15, Align: kit.Right, Bold: true}, 182, y, sum)
	}
}

// drawClock says what is going on, and what this peer's players should do about it.
func (s *session) drawClock(c *kit.Canvas, r *round, now authority.Tick, heroes []*hero) {
	if now < r.Starts {
		return
	}
	status, left := r.status(now)
	colour, advice := kit.Paper, "Grab all the gold you can"
	switch {
	case s.playing(heroes, true) && !s.playing(heroes, false):
		colour, advice = kit.Sea, "Jellyfish: dart at the others to sting"
	case now >= r.Floods:
		colour, advice = kit.Coral.Mix(kit.Paper, 0.3+0.3*math.Sin(s.stage.seconds*8)), "Get out, or lose it all!"
	case now >= r.Opens:
		colour, advice = kit.Leaf, "The first one out starts the flood"
	}
	x := max(c.Width/2, 330)
	c.Box(kit.Ink.Faded(0.75), x-132, 12, 264, 54, 12)
	c.Text(colour, kit.Font{Size: 17, Align: kit.Left, Bold: true}, x-118, 31, status)
	c.Text(colour, kit.Font{Size: 20, Align: kit.Right, Bold: true}, x+118, 31, kit.Clock(left))
	c.Text(kit.Haze, kit.Font{Size: 12, Align: kit.Left}, x-118, 52, advice)
}

// pointTo puts an arrow at the edge of the screen while a place is beyond it.
func pointTo(c *kit.Canvas, view couch.Rect, place motion.Vec2, colour kit.Colour, text string) {
	if view.Contains(place) {
		return
	}
	far := xy(place.X-view.Min.X, view.Max.Y-place.Y).Scale(c.Height / view.Size().Y)
	at := xy(min(max(far.X, 40), c.Width-40), min(max(far.Y, 108), c.Height-40))
	if at.Y < 260 { // clear of the pockets
		at.X = max(at.X, 230)
	}
	c.Push()
	defer c.Pop()
	c.Translate(at.X, at.Y)
	c.Disc(kit.Ink.Faded(0.75), 0, 0, 20)
	c.Text(colour, kit.Font{Size: 12, Bold: true}, 0, 0, text)
	c.Rotate(math.Atan2(far.Y-at.Y, far.X-at.X))
	c.Polygon(colour, xy(22, -8), xy(34, 0), xy(22, 8))
}
