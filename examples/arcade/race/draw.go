package race

import (
	"fmt"
	"math"
	"time"

	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/motion"
)

func (s *session) Draw(c *kit.Canvas) {
	if s.course == nil {
		c.Box(kit.Night, 0, 0, c.Width, c.Height, 0)
		return
	}
	c.Split(len(s.seats), c.Width, c.Height, func(i int, width, height float64) {
		if i >= len(s.seats) {
			s.drawWorld(c, width, height, s.leader())
			return
		}
		a := s.stage.actorOf(s.seats[i].Player)
		s.drawWorld(c, width, height, a)
		if a != nil && s.rounds.State().Phase != match.Results {
			s.drawRun(c, width, height, s.seats[i], a)
		}
	})
	s.drawRound(c)
}

// leader is whom a spectator follows: the best of the round.
func (s *session) leader() *actor {
	for _, line := range s.rounds.Standings() {
		if a := s.stage.actorOf(line.Player); a != nil {
			return a
		}
	}
	return nil
}

// lookAt draws a course around a point, and leaves the canvas in the world's units.
func (c *course) lookAt(canvas *kit.Canvas, width, height float64, camera motion.Vec2, unit, seconds float64) window {
	c.look.drawSky(canvas, width, height, camera, seconds)
	canvas.Translate(width/2, height*0.6)
	canvas.Scale(unit, -unit)
	canvas.Translate(-camera.X, -camera.Y)
	w := window{camera.X - width/2/unit, camera.X + width/2/unit, camera.Y - height*0.4/unit}
	c.draw(canvas, w, seconds)
	return w
}

func (s *session) drawWorld(c *kit.Canvas, width, height float64, hero *actor) {
	if hero == nil {
		hero = &actor{camera: xy(startLine, 0), zoom: 1}
	}
	c.Push()
	defer c.Pop()
	unit := min(width/23, height/12.5) * hero.zoom
	w := s.course.lookAt(c, width, height, hero.camera, unit, s.stage.seconds)
	for _, p := range s.stage.specks {
		if w.shows(p.at.X, p.at.X) {
			c.Disc(p.colour.Faded(p.life*2.5), p.at.X, p.at.Y, p.size*min(0.4+p.life*2, 1))
		}
	}
	s.drawGhosts(c, hero, unit)
	// Names that would overlap are stacked.
	names := []motion.Vec2{}
	name := func(a *actor) motion.Vec2 {
		at := a.at.Add(xy(0, 1.25+8/unit))
		for range names {
			for _, other := range names {
				if math.Abs(other.X-at.X) < 50/unit && math.Abs(other.Y-at.Y) < 14/unit {
					at.Y = other.Y + 14.1/unit
				}
			}
		}
		names = append(names, at)
		return at
	}
	heroName := name(hero)
	for _, a := range s.stage.actors {
		if a != hero && w.shows(a.at.X, a.at.X) {
			a.draw(c, 0.75, name(a), unit)
		}
	}
	if hero.player.Exists() {
		hero.draw(c, 1, heroName, unit)
	}
}

func (a *actor) draw(c *kit.Canvas, opacity float64, name motion.Vec2, unit float64) {
	c.Push()
	defer c.Pop()
	c.Fade(opacity)
	if y, slope, found := a.body.course().groundAt(a.at.X); found && a.at.Y > y-0.3 {
		c.Line(kit.Ink.Faded(0.3-(a.at.Y-y)*0.04), 0.18, xy(a.at.X-0.35, y-0.35*slope-0.07), xy(a.at.X+0.35, y+0.35*slope-0.07))
	}
	for i := 1; i < len(a.scarf); i++ {
		c.Line(a.figure.Colour.Mix(kit.Paper, 0.45), 0.24-0.028*float64(i), a.scarf[i-1], a.scarf[i])
	}
	c.Label(a.figure.Colour.Mix(kit.Paper, 0.85), kit.Font{Size: 13 / unit, Bold: true}, name.X, name.Y, kit.ShortName(a.player))
	c.Translate(a.at.X, a.at.Y)
	c.Figure(a.figure)
}

// drawGhosts has the player's own best run, and the world's if that is another.
func (s *session) drawGhosts(c *kit.Canvas, hero *actor, unit float64) {
	if hero.ticks == 0 || hero.body.Finished {
		return
	}
	at := time.Duration(hero.ticks * float64(tick))
	if s.record.ghost != nil {
		drawGhost(c, s.record.ghost.At(at), kit.Paper, unit, -0.65, "your best")
	}
	if l := s.leaderboard; l.ghost != nil && !s.hideRecord && (!l.holder.Mine || l.holder.Value != s.record.time) {
		drawGhost(c, l.ghost.At(at), kit.Gold, unit, -0.65-14/unit, kit.Shorten(l.holder.Name)+"’s record")
	}
}

func drawGhost(c *kit.Canvas, pose motion.Pose, colour kit.Colour, unit, labelY float64, label string) {
	c.Push()
	defer c.Pop()
	c.Translate(pose.Position.X, pose.Position.Y)
	c.Glow(colour.Faded(0.3), 0, 0.5, 1.1)
	c.Fade(0.45)
	c.Figure(kit.Figure{Colour: colour, Facing: 1, Lean: pose.Velocity.X / 60, Stride: pose.Position.X * 2, Pace: 1})
	c.Text(kit.Paper, kit.Font{Size: 12 / unit, Bold: true}, 0, labelY, label)
}

// drawRun is one player's clock and speed, and how the run ended.
func (s *session) drawRun(c *kit.Canvas, width, height float64, seat *seat, a *actor) {
	c.Box(kit.Ink.Faded(0.7-a.sinceCut*3), 0, 0, width, height, 0)
	c.Translate(width/2, height)
	fit := min(height/420, width/400, 1)
	c.Scale(fit, fit)
	const x, y = 0, -64
	c.Box(kit.Ink.Faded(0.6), x-116, y, 232, 52, 12)
	c.Text(kit.Paper, kit.Font{Size: 27, Align: kit.Left, Bold: true}, x-102, y+22, stopwatch(a.body.time()))
	if s.record.ghost != nil {
		c.Text(kit.Haze, kit.Font{Size: 13, Align: kit.Right}, x+102, y+24, "ghost "+stopwatch(s.record.time))
	}
	speed := min(a.body.Vel.Len()/topSpeed, 1)
	c.Box(kit.Paper.Faded(0.15), x-102, y+40, 204, 5, 2.5)
	c.Box(kit.Gold.Mix(kit.Coral, 2*speed-0.7), x-102, y+40, 5+199*speed, 5, 2.5)
	if !a.body.Finished {
		return
	}
	verdict, colour := fmt.Sprintf("%.3f behind", -seat.gain.Seconds()), kit.Haze
	if seat.setRecord {
		verdict, colour = "A new best!", kit.Leaf
	}
	if rank := seat.placed.Best.Rank; rank == 1 {
		verdict, colour = "A world record!", kit.Gold
	} else if rank > 1 {
		verdict, colour = fmt.Sprintf("Now #%d of %d", rank, seat.placed.Total), kit.Leaf
	}
	c.Box(kit.Ink.Faded(0.6), x-116, y-48, 232, 40, 12)
	c.Text(colour, kit.Font{Size: 17 + 5*math.Exp(-float64(a.body.Bow)/8), Bold: true}, x, y-28, verdict)
}

// drawRound is what all the views share.
func (s *session) drawRound(c *kit.Canvas) {
	now := s.rounds.State()
	switch now.Phase {
	case match.Lobby, match.Loading:
		c.Banner(s.course.name, "Loading…")
		return
	case match.Results:
		s.rounds.DrawResults(c, c.Width, c.Height, s.course.name)
		if c.Width > 920 { // beside them
			s.leaderboard.draw(c, 12, 12)
		}
		return
	case match.WarmUp:
		c.Push()
		c.Fade(min(max(2*(3-(s.room.Time()-now.Started).Seconds()), 0), 1))
		c.Banner(s.course.name, s.course.hint)
		c.Pop()
	}
	s.rounds.DrawCountdown(c, c.Width/2, c.Height*0.25)
	if now.Phase == match.Playing {
		s.rounds.DrawLeaders(c, 12, 12, 5-min(len(s.seats), 3))
	} else {
		s.leaderboard.draw(c, 12, 12)
	}

	// The shared clock, over a line that shows how far everyone has got.
	x, half, clock := c.Width/2, min(c.Width/2-226, 170), kit.Paper
	if now.Phase == match.Playing && s.rounds.Remaining() < 10*time.Second {
		clock = kit.Coral
	}
	caption := map[match.Phase]string{match.WarmUp: "Warm-up: no time counts yet", match.Countdown: "Get ready", match.Playing: s.course.name}
	c.Box(kit.Ink.Faded(0.5), x-half-14, 12, 2*half+28, 54, 10)
	c.Text(kit.Haze, kit.Font{Size: 14, Align: kit.Left}, x-half, 31, caption[now.Phase])
	c.Text(clock, kit.Font{Size: 24, Align: kit.Right, Bold: true}, x+half, 31, kit.Clock(s.rounds.Remaining()))
	c.Line(kit.Paper.Faded(0.25), 3, xy(x-half, 53), xy(x+half, 53))
	for _, a := range s.stage.actors {
		at := x - half + 2*half*min(max((a.at.X-startLine)/(s.course.finish-startLine), 0), 1)
		if a.player.Mine() {
			c.Disc(kit.Paper, at, 53, 7)
		}
		c.Disc(a.figure.Colour, at, 53, 5)
	}
}

// cover has three runners slide over the first dunes.
func cover(c *kit.Canvas, seconds float64) {
	dunes, x := courses[0], 30+10*math.Sin(seconds*0.35)
	y, _, _ := dunes.groundAt(x)
	c.Push()
	defer c.Pop()
	dunes.lookAt(c, c.Width, c.Height, xy(x, y+1), c.Height/7, seconds)
	for i, colour := range []kit.Colour{kit.Sea, kit.Gold, kit.Coral} {
		at := x + 2.6*float64(i-1)
		y, _, _ := dunes.groundAt(at)
		hop := max(math.Sin(seconds*3+2*float64(i)), 0)
		c.Push()
		c.Translate(at, y+1.6*hop)
		c.Figure(kit.Figure{Colour: colour, Facing: 1, Stride: seconds * 16, Pace: 1, Lean: 0.2, Stretch: 0.2 * hop, Reaching: hop > 0})
		c.Pop()
	}
}
