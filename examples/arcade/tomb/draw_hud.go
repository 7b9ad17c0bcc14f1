package tomb

import (
	"math"
	"slices"
	"strconv"

	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/examples/arcade/kit"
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
		pointToDoor(c, view, r.Level.plan())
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
	case slices.ContainsFunc(heroes, func(h *hero) bool { return h.Fate != inside && s.room.Player(h.Player).Mine() }):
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

// pointToDoor puts an arrow at the edge of the screen while the door is beyond it.
func pointToDoor(c *kit.Canvas, view couch.Rect, p *plan) {
	if view.Contains(p.door) {
		return
	}
	unit := c.Height / view.Size().Y
	door := xy(p.door.X-view.Min.X, view.Max.Y-p.door.Y).Scale(unit)
	at := xy(min(max(door.X, 220), c.Width-40), min(max(door.Y, 108), c.Height-40))
	c.Push()
	defer c.Pop()
	c.Translate(at.X, at.Y)
	c.Disc(kit.Ink.Faded(0.75), 0, 0, 20)
	c.Text(kit.Leaf, kit.Font{Size: 11, Bold: true}, 0, 0, "EXIT")
	c.Rotate(math.Atan2(door.Y-at.Y, door.X-at.X))
	c.Polygon(kit.Leaf, xy(22, -8), xy(34, 0), xy(22, 8))
}

// drawResults stands each hero on a pile of what it brought out.
func (s *session) drawResults(c *kit.Canvas, r *round, now authority.Tick, heroes []*hero) {
	age := seconds(now - r.Ends)
	c.Push()
	defer c.Pop()
	c.Fade(min(age*3, 1))
	c.Box(kit.Ink.Faded(0.85), 0, 0, c.Width, c.Height, 0)
	c.Translate(c.Width/2, c.Height/2)
	fit := min(c.Height/470, c.Width/max(115*float64(len(heroes)), 480), 1.4)
	c.Scale(fit, fit)
	c.Glow(firelight.Faded(0.22), 0, 30, 300)
	c.Text(kit.Paper, kit.Font{Size: 32, Bold: true}, 0, -190, s.verdict(heroes))
	_, left := r.status(now)
	c.Text(kit.Haze, kit.Font{Size: 14}, 0, -156, "Round "+strconv.Itoa(r.Number)+"  ·  next tomb in "+kit.Clock(left))
	for i, h := range heroes {
		player, x := s.room.Player(h.Player), 110*(float64(i)-float64(len(heroes)-1)/2)
		pile := int(math.Ceil(16 * min(age, 1) * float64(h.Banked) / float64(max(heroes[0].Banked, 1))))
		for n := range pile {
			c.Box(kit.Gold.Mix(oldGold, 0.6*float64(n%2)), x-33+6*kit.Scatter(n+20*i), 110-10*float64(n), 60, 9, 4)
		}
		top := 120 - 10*float64(pile)
		c.Push()
		c.Translate(x, top)
		c.Scale(46, -46)
		if portrait := (scene{Canvas: c, seconds: age}); h.Fate == out {
			won := h.Banked > 0 && h.Banked == heroes[0].Banked
			portrait.hero(&hero{}, kit.Figure{Colour: kit.ColourOf(player), Reaching: won, Stretch: 0.07 * math.Sin(age*8+x)})
		} else {
			portrait.jellyfish(xy(0, 0.2), xy(0, 0), kit.ColourOf(player))
		}
		c.Pop()
		haul := [...]string{inside: "", out: strconv.Itoa(h.Banked), sunk: "sunk", late: "just in"}[min(h.Fate, late)]
		c.Text(kit.Gold, kit.Font{Size: 22, Bold: true}, x, top-76, haul)
		c.Box(kit.Dusk, x-48, 120, 96, 6, 3)
		c.Text(kit.ColourOf(player).Mix(kit.Paper, 0.5), kit.Font{Size: 15, Bold: true}, x, 144, kit.ShortName(player))
		c.Text(kit.Paper, kit.Font{Size: 14}, x, 166, strconv.Itoa(h.Points)+" points")
		if h.Gained > 0 {
			c.Text(kit.Leaf, kit.Font{Size: 15, Bold: true}, x, 187, "+"+strconv.Itoa(h.Gained))
		}
	}
}

func (s *session) verdict(heroes []*hero) string {
	switch {
	case len(heroes) == 0 || heroes[0].Banked == 0:
		return "The tomb keeps its gold"
	case len(heroes) > 1 && heroes[1].Banked == heroes[0].Banked:
		return "A tie!"
	}
	return kit.ShortName(s.room.Player(heroes[0].Player)) + " wins!"
}
