package isles

import (
	"fmt"
	"math"
	"strconv"

	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/examples/arcade/kit"
)

var stallColours = []kit.Colour{kit.Sea, kit.Gold, kit.Leaf, rocket.colour}

// addFerry draws the hull, and adds what stands on the deck. Each upgrade shows.
func (s stage) addFerry() {
	c := s.c
	on := func(x, y float64) vec3 { return raised(s.terrain.ferry.Add(xy(x, y)), planking) }
	if !s.sees(on(0, 0), 9) {
		return
	}
	drawHull(c, project(on(0, 0)), s.now)
	for i, x := range []float64{-2.4, 2.4, -4.9, 4.9} {
		if i <= sails.level.Get(s.ferry) {
			s.stand(on(x, 2.7), func() { drawMast(c, s.now+x) })
		}
	}
	for i := range 2 * lanterns.level.Get(s.ferry) {
		s.stand(on(float64(i%2*2-1)*5.9, 2.6-2.6*float64(i/2%3)), func() {
			c.Line(timber, 0.1, xy(0, 0), xy(0, 1.3))
			c.Glow(kit.Gold.Faded(0.6), 0, 1.4, 1.6)
			c.Box(kit.Gold.Mix(kit.Paper, 0.5), -0.16, 1.2, 0.32, 0.42, 0.1)
		})
	}
	for i, u := range upgrades {
		p, level, colour := project(on(u.stall.X, u.stall.Y)), u.level.Get(s.ferry), stallColours[i]
		price := strconv.Itoa(u.price(level))
		if !s.affords(u) {
			colour = colour.Mix(plank, 0.6)
		}
		if level >= u.most {
			price = "max"
		}
		c.Ellipse(timber.Faded(0.6), p.X, p.Y-0.07, 0.85, 0.55)
		c.Ellipse(colour, p.X, p.Y, 0.85, 0.55)
		c.Text(kit.Ink, kit.Font{Size: 0.46, Bold: true}, p.X, p.Y, price)
		c.Text(kit.Paper, kit.Font{Size: 0.36, Bold: true}, p.X, p.Y-1.62, u.name)
	}
}

func drawHull(c *kit.Canvas, centre vec2, now float64) {
	const x, y = deckLength / 2, deckWidth / 2 * tilt
	c.Push()
	defer c.Pop()
	c.Translate(centre.X, centre.Y)
	outline := func(colour kit.Colour, out, drop float64) {
		c.Polygon(colour, xy(-x-out, y-drop), xy(x+out, y-drop), xy(x+1.5+out, 0.9-drop), xy(x+2+out, -drop), xy(x+1.5+out, -0.9-drop),
			xy(x+out, -y-drop), xy(-x-out, -y-drop), xy(-x-1.5-out, -0.9-drop), xy(-x-2-out, -drop), xy(-x-1.5-out, 0.9-drop))
	}
	outline(kit.Paper.Faded(0.4), 0.3+0.1*math.Sin(now*2), 1.1)
	outline(timber, -0.1, 0.9)
	outline(timber, 0.05, 0.45)
	outline(kit.Coral, 0.15, 0.22)
	outline(kit.Sand, 0.15, 0)
	drawPlanks(c, xy(-x, -y+0.15), 2*x, 2*y-0.3)
}

func drawMast(c *kit.Canvas, now float64) {
	belly := 0.12 * math.Sin(now*2)
	c.Line(timber, 0.18, xy(0, 0), xy(0, 3.9))
	c.Polygon(kit.Paper, xy(-0.9, 3.5), xy(0.9, 3.5), xy(1.15+belly, 2.4), xy(1.05, 1.3), xy(-1.05, 1.3), xy(-0.95+belly, 2.4))
	c.Polygon(kit.Coral, xy(-0.93+belly, 2.65), xy(1.1+belly, 2.65), xy(1.13+belly, 2.15), xy(-0.98+belly, 2.15))
	c.Polygon(kit.Gold, xy(0, 4), xy(0.75, 3.8+belly), xy(0, 3.6))
}

// prompt says what Y would do for one of this peer's players, or what they should know.
func (s *session) prompt(h *hero) string {
	for _, recall := range s.screen.recalls {
		if recall.Player == h.player.ID() {
			return "Back to the leader in " + kit.Clock(recall.In)
		}
	}
	if u, sold := stallAt(h.at.Vec2().Sub(s.terrain.ferry)); sold && s.affords(u) {
		return "Buy " + u.effect
	} else if level := u.level; sold && level.Get(s.ferry) < u.most {
		return fmt.Sprintf("%d orbs for %s", u.price(level.Get(s.ferry)), u.effect)
	}
	if _, _, found := s.freeMount(h.at.Vec2(), mountReach); found && !h.mounted {
		return "Ride it: ducks can swim"
	}
	return ""
}

func cover(c *kit.Canvas, seconds float64) {
	const meadow, height = isle(0), 9.0
	middle := project(meadow.pier(pierFoot + 0.5).Vec3())
	half := xy(height*c.Width/c.Height/2, height/2)
	c.Push()
	defer c.Pop()
	c.Translate(c.Width/2, c.Height/2)
	c.Scale(c.Height/height, -c.Height/height)
	c.Translate(-middle.X, -middle.Y)
	drawSea(c, couch.Rect{Min: middle.Sub(half), Max: middle.Add(half)}, seconds)
	drawLand(c, meadow, seconds)
	at := func(x, y float64, draw func()) {
		c.Push()
		c.Translate(middle.X+x, middle.Y+y)
		c.Scale(1.4, 1.4)
		draw()
		c.Pop()
	}
	at(-5, 1, func() { drawOak(c, kit.Moss, 0.06*math.Sin(seconds)) })
	at(4.5, 1.5, func() { drawCrab(c, seconds, 0) })
	at(0, 2, func() { drawOrb(c, 0, 0.7, 0.3) })
	at(0, 1.2*math.Abs(math.Sin(seconds*3)), func() { c.Figure(kit.Figure{Colour: kit.Coral, Reaching: true}) })
	at(4+math.Sin(seconds), -3.8, func() {
		drawDuck(c, kit.Dusk, math.Sin(seconds*5), true)
		c.Translate(0, saddle)
		c.Figure(kit.Figure{Colour: kit.Gold, Facing: 1})
	})
}
