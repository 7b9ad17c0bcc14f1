package isles

import (
	"cmp"
	"math"
	"slices"

	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/examples/arcade/kit"
)

// A look is an island's colours and its kind of tree.
type look struct {
	beach, ground, rock, leaf, flower kit.Colour
	tree                              func(c *kit.Canvas, leaf kit.Colour, sway float64)
}

var looks = [isleCount]look{
	{kit.Sand, kit.Hex(0x74c583), kit.Clay, kit.Moss, kit.Paper, drawOak},
	{kit.Hex(0xfbe7c0), kit.Hex(0xf0b97f), kit.Hex(0xc9704f), kit.Hex(0x4fa872), kit.Coral, drawPalm},
	{kit.Hex(0x8a6f94), kit.Hex(0x5b4875), kit.Hex(0x3d3158), kit.Hex(0xf2708a), kit.Hex(0xff9447), drawToadstool},
	{kit.Haze, kit.Hex(0xe8eefc), kit.Hex(0x7f93cf), kit.Hex(0x3c8791), kit.Sea, drawPine},
}

// A sprite stands up from the ground, so it is drawn after those behind it.
type sprite struct {
	at    vec3
	depth float64
	draw  func()
}

// A stage collects the sprites that are in one view.
type stage struct {
	*session
	c    *kit.Canvas
	view couch.Rect
}

func (s stage) sees(p vec3, margin float64) bool {
	d, size := project(p).Sub(s.view.Centre()), s.view.Size()
	return math.Abs(d.X) < size.X/2+margin && math.Abs(d.Y) < size.Y/2+margin
}

// stand adds a sprite, which draws itself with its foot at the origin.
func (s stage) stand(at vec3, draw func()) {
	if !s.sees(at.Add(vec3{Z: 1.3}), 2.5) {
		return
	}
	depth := at.Y
	if l := s.levels[nearest(at.Vec2())]; l != nil {
		for _, r := range l.rocks {
			if at.Z > r.height-stepUp && r.holds(at.Vec2(), 0.5) {
				depth = min(depth, r.at.Y-0.02+(at.Y-r.at.Y)/1000) // in front of the rock that it is on
			}
		}
	}
	s.screen.sprites = append(s.screen.sprites, sprite{at, depth, draw})
}

func (s *session) drawWorld(c *kit.Canvas, view couch.Rect, p *party) {
	st := stage{s, c, view}
	s.screen.sprites = s.screen.sprites[:0]
	drawSea(c, view, s.now)
	for _, l := range s.levels {
		if l != nil && st.sees(l.centre().Vec3(), 20) {
			drawLand(c, l.isle, s.now)
			st.dress(l)
		}
	}
	st.addFerry()
	labels := st.addPlayers(p)
	slices.SortStableFunc(s.screen.sprites, func(a, b sprite) int { return cmp.Compare(b.depth, a.depth) })
	for _, sprite := range append(s.screen.sprites, labels...) {
		at := project(sprite.at)
		c.Push()
		c.Translate(at.X, at.Y)
		sprite.draw()
		c.Pop()
	}
	for _, b := range s.effects.bursts {
		if st.sees(b.at, 4) {
			b.draw(c, s.now)
		}
	}
	// Clouds are higher than the ground, so they slide past faster.
	for i := range 3 {
		x := view.Centre().X + math.Mod(s.now*0.5-view.Centre().X*1.4+float64(i)*23+700, 70) - 35
		y := view.Centre().Y + math.Mod(float64(i)*15-view.Centre().Y*1.4+440, 44) - 22
		c.Box(kit.Paper.Faded(0.07), x-4, y, 8, 1.6, 0.8)
		c.Box(kit.Paper.Faded(0.07), x-2, y+0.8, 5, 1.6, 0.8)
	}
	c.Gradient(kit.Night.Faded(0.14), kit.Peach.Faded(0.1), view.Min.X, view.Min.Y, view.Size().X, view.Size().Y)
}

func drawSea(c *kit.Canvas, view couch.Rect, now float64) {
	c.Gradient(kit.Hex(0x1f6f9c), kit.Hex(0x2a86ad), view.Min.X, view.Min.Y, view.Size().X, view.Size().Y)
	cell := 3.5 * math.Ceil(view.Size().Y/25)
	for x := math.Floor(view.Min.X/cell) - 1; x*cell < view.Max.X; x++ {
		for y := math.Floor(view.Min.Y / cell); y*cell < view.Max.Y; y++ {
			a, b := noise(int(x), int(y)), noise(int(y)+9, int(x))
			swell := math.Sin(now*1.2 + a*20)
			c.Box(kit.Paper.Faded(0.13+0.11*swell), (x+a)*cell+0.25*swell, (y+b)*cell, 0.7+b, 0.11, 0.055)
		}
	}
}

func drawLand(c *kit.Canvas, i isle, now float64) {
	var points [72]vec2
	ring := func(colour kit.Colour, out, z, ripple float64) {
		for n := range points {
			angle := 2 * math.Pi * float64(n) / float64(len(points))
			points[n] = project(raised(i.centre().Add(polar(angle, i.coast(angle)+out+ripple*math.Sin(11*angle))), z))
		}
		c.Polygon(colour, points[:]...)
	}
	look := looks[i]
	ring(kit.Sea.Faded(0.18), shallows+1.1, waterLevel, 0.2)
	ring(kit.Sea.Faded(0.8), shallows, waterLevel, 0)
	ring(kit.Paper.Faded(0.7), 0.4+0.15*math.Sin(now*1.4), waterLevel, 0.1*math.Sin(now))
	ring(look.beach.Mix(kit.Ink, 0.28), 0, waterLevel-0.05, 0)
	ring(look.beach, 0, 0, 0)
	ring(look.ground.Mix(kit.Ink, 0.2), -1.5, -0.12, 0.2)
	ring(look.ground, -1.5, 0, 0.2)
	ring(kit.Paper.Faded(0.08), -5.5, 0, 0.35)

	north := max(i.pier(pierFoot).Y, i.pier(pierEnd).Y)
	corner := project(vec3{X: i.centre().X - pierWidth/2, Y: north - (pierEnd - pierFoot), Z: planking})
	drawPlanks(c, corner, pierWidth, (pierEnd-pierFoot)*tilt)
	for n := range 8 {
		x, y := corner.X+float64(n%2)*pierWidth, corner.Y+float64(n/2)*1.8
		c.Box(timber, x-0.14, y-0.3, 0.28, 0.8, 0.1)
	}
}

// dress draws what lies flat on an island, and adds what stands on it.
func (s stage) dress(l *level) {
	c, look := s.c, looks[l.isle]
	for i, at := range l.flowers {
		if p := project(at.Vec3()); s.sees(at.Vec3(), 1) && i%3 == 0 {
			c.Disc(look.flower, p.X, p.Y, 0.09)
		} else if s.sees(at.Vec3(), 1) {
			c.Line(look.ground.Mix(kit.Ink, 0.16), 0.06, p.Add(vec2{X: -0.12, Y: 0.2}), p, p.Add(vec2{X: 0.1, Y: 0.24}))
		}
	}
	for _, r := range l.rocks {
		s.stand(r.at.Vec3(), func() { drawRock(c, r, look) })
	}
	for _, tree := range l.trees {
		s.stand(tree.at.Vec3(), func() {
			drawShadow(c, 0, 0.95)
			look.tree(c, look.leaf, 0.06*math.Sin(s.now*1.3+tree.at.X))
		})
	}
	for _, bush := range l.bushes {
		s.stand(bush.at.Sub(vec2{Y: 0.5}).Vec3(), func() { drawBush(c, look) })
	}
	for _, thorns := range l.thorns {
		s.stand(thorns.at.Vec3(), func() { drawThorns(c) })
	}
	for _, crab := range l.crabs {
		s.stand(crab.at(s.now).Vec3(), func() { drawCrab(c, s.now, crab.buriedUntil-s.now) })
	}
	for _, o := range l.orbs {
		if (!s.tally.taken[o.id] || s.lingering[o.id]) && settled(s.reaching[o.id]) {
			s.stand(o.at, func() {
				drawShadow(c, 0, 0.24)
				drawOrb(c, 0, 0.7+0.1*math.Sin(s.now*3+float64(o.id)), 0.27)
			})
		}
	}
}
