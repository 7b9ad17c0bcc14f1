package tomb

import (
	"math"

	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

// A scene is a canvas in the world's units, with the part of the world that it shows.
type scene struct {
	*kit.Canvas
	view couch.Rect
	// pixel is the size of one, in tiles.
	pixel, seconds float64
}

// enter pushes the transform of a view.
func enter(c *kit.Canvas, view couch.Rect, seconds float64) scene {
	unit := c.Height / view.Size().Y
	c.Push()
	c.Scale(unit, -unit)
	c.Translate(-view.Min.X, -view.Max.Y)
	return scene{c, view, 1 / unit, seconds}
}

func (c scene) shows(at motion.Vec2, margin float64) bool {
	return couch.Rect{Min: c.view.Min.Sub(xy(margin, margin)), Max: c.view.Max.Add(xy(margin, margin))}.Contains(at)
}

func (s *session) Draw(canvas *kit.Canvas) {
	r, now := s.now()
	if r == nil || r.Idle || canvas.Width <= 0 || canvas.Height <= 0 {
		canvas.Box(kit.Ink, 0, 0, canvas.Width, canvas.Height, 0)
		canvas.Banner("Tomb", "Lighting the torches…")
		return
	}
	heroes, plan := s.standings(), r.Level.plan()
	c := enter(canvas, s.frame(r, heroes, canvas.Width/canvas.Height), s.stage.seconds)
	c.backWall(plan)
	c.door(plan.door, min(max(float64(now-r.Opens)/30, 0), 1))
	c.masonry(plan)
	c.torches(plan)
	s.drawCast(c, heroes)
	if r.Ends != 0 {
		c.flood(r.water(min(now, r.Ends+second)))
	} else {
		c.flood(r.water(now))
	}
	if !r.over(now) {
		s.drawLabels(c, r, now, heroes)
	}
	c.Pop()
	s.drawHUD(canvas, c.view, r, now, heroes)
}

// frame has one camera hold all of this peer's heroes, or for a spectator everybody.
func (s *session) frame(r *round, heroes []*hero, aspect float64) couch.Rect {
	var points []motion.Vec2
	for _, h := range heroes {
		if s.room.Player(h.Player).Mine() || len(s.room.Self().Players()) == 0 {
			points = append(points, h.Pos.Add(xy(0, 0.5)))
		}
	}
	st := &s.stage
	if st.framed != r.Number {
		st.camera.Cut()
	}
	// The bounds leave room above the roof for the HUD.
	st.camera.Margin, st.camera.MinHeight = 4, max(15, 17/aspect)
	st.camera.Bounds = couch.Rect{Min: xy(-4, -1), Max: xy(levelWidth+4, levelHeight+2)}
	view := st.camera.Frame(st.unframed, aspect, points...)
	st.unframed, st.framed = 0, r.Number
	jolt := xy(math.Sin(st.seconds*70), math.Cos(st.seconds*53)).Scale(st.shake)
	return couch.Rect{Min: view.Min.Add(jolt), Max: view.Max.Add(jolt)}
}

func (s *session) drawCast(c scene, heroes []*hero) {
	drawn := s.game.Drawn()
	for loot := range authority.Each[coin](drawn) {
		c.coin(loot.Pos, loot.Worth)
	}
	for e := range authority.Each[enemy](drawn) {
		c.enemy(e.Pos, e.Bat, float64(e.Heading), 0)
	}
	for _, h := range heroes {
		colour := kit.ColourOf(s.room.Player(h.Player))
		if p := s.stage.poses[h.ID()]; h.Fate != inside {
			c.jellyfish(h.Pos, h.Vel, colour)
		} else if p != nil {
			figure := p.Figure
			figure.Colour = colour
			c.hero(h, figure)
		}
	}
	for t := range authority.Each[thing](drawn) {
		c.thing(t)
	}
	for dead := range authority.Each[carcass](drawn) {
		c.enemy(dead.Pos, dead.Bat, 1, math.Pi+(13-dead.Vel.Y)*math.Copysign(0.4, -dead.Vel.X))
	}
	for _, p := range s.stage.sparks {
		c.Disc(p.colour.Faded(p.life*4), p.at.X, p.at.Y, p.size)
	}
}

// cover has a hero run off with the idol, from a jellyfish.
func cover(canvas *kit.Canvas, seconds float64) {
	if canvas.Height <= 0 {
		return
	}
	half, plan := 3.2*canvas.Width/canvas.Height, levels[0]
	c := enter(canvas, couch.Rect{Min: xy(20.5-half, 0.2), Max: xy(20.5+half, 6.6)}, seconds)
	defer c.Pop()
	c.backWall(plan)
	c.masonry(plan)
	c.torches(plan)
	for i, worth := range []int{1, 1, gemWorth} {
		c.coin(xy(22.5+float64(i), 4.3), worth)
	}
	hop := math.Abs(math.Sin(seconds * 2.5))
	h := &hero{body: body{Pos: xy(20.7, 1.6+1.5*hop)}}
	c.hero(h, kit.Figure{Colour: kit.Coral, Facing: 1, Reaching: true, Lean: 0.12, Stretch: 0.2 - 0.2*hop})
	c.thing(&thing{body: body{Pos: h.Pos.Add(xy(0.1, 1))}, Shape: idol})
	c.jellyfish(xy(17.8+0.5*math.Sin(seconds), 1.5+0.3*math.Sin(seconds*2)), xy(3, 0), kit.Sea)
	c.flood(2)
}
