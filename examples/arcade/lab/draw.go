package lab

import (
	"fmt"
	"math"
	"time"

	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/motion"
)

func (s *session) Draw(c *kit.Canvas) {
	width := c.Width - min(max(c.Width*0.37, 330), 480, c.Width*0.6)
	c.Split(len(s.seats), width, c.Height, func(i int, width, height float64) {
		if i < len(s.seats) {
			seat := s.seats[i]
			view := s.drawFlight(c, width, height, &seat.chase, seat.passed)
			s.drawPilot(&view, width, height, seat)
		} else {
			passed, _ := s.rounds.Result(s.pawns.PlayerOf(s.benched))
			s.drawFlight(c, width, height, &s.chase, passed)
		}
	})
	s.drawRound(c, width)
	s.panel.draw(c, width, s.bench, s.chase.heading)
}

func (s *session) drawFlight(c *kit.Canvas, width, height float64, chase *chase, passed int) camera {
	view := chase.behind(c, width, height)
	view.drawSky(width, height, s.course.nebula)
	view.drawDust(chase.ship.Velocity)
	view.drawCourse(s.course, passed, s.seconds)
	for object, pose := range s.ships.All() {
		player, seen := s.pawns.PlayerOf(object), view.see(pose.Position)
		if !player.Exists() {
			continue
		}
		view.drawShip(pose, kit.ColourOf(player), s.seconds)
		if at := view.project(seen); seen.Z > 5 && pose.Position != chase.ship.Position {
			c.Label(kit.ColourOf(player), kit.Font{Size: 12, Bold: true}, at.X, at.Y-10-1.6*view.focus/seen.Z, kit.ShortName(player))
		}
	}
	return view
}

// drawPilot has the sight, the way to the next ring, the count and the speed.
func (s *session) drawPilot(c *camera, width, height float64, seat *seat) {
	if sight, visible := c.far(seat.ship.rotation.Rotate(ahead)); visible {
		c.Arc(kit.Paper.Faded(0.6), 1.5, sight.X, sight.Y, 7, 0, 2*math.Pi)
	}
	reach := min(width, height) * 0.36
	if seen := c.see(s.course.next(seat.passed).centre); seen.Len() > 2*ringRadius && (seen.Z < nearest || c.project(seen).Sub(c.centre).Len() > reach*1.2) {
		c.Push()
		c.Translate(c.centre.X, c.centre.Y)
		c.Rotate(math.Atan2(-seen.Y, seen.X))
		c.Translate(reach+4*math.Sin(s.seconds*8), 0)
		c.Polygon(kit.Gold, xy(14, 0), xy(-10, 13), xy(-4, 0), xy(-10, -13))
		c.Pop()
	}
	flash := 0.0
	if seat.passed > 0 {
		flash = math.Exp(-5 * (s.seconds - seat.passedAt))
		c.Arc(kit.Gold.Faded(0.6*flash), 14*flash, c.centre.X, c.centre.Y, reach*(2-flash), 0, 2*math.Pi)
	}
	if s.rounds.State().Phase == match.Results {
		return
	}
	c.Translate(width, height)
	fit := min(height/400, width/500, 1)
	c.Scale(fit, fit)
	const x, y = -112, -60
	speed := seat.ship.velocity.Len()
	c.Box(kit.Ink.Faded(0.6), x-100, y, 200, 48, 12)
	c.Text(kit.Paper.Mix(kit.Gold, 2*flash), kit.Font{Size: 20 + 5*flash, Align: kit.Left, Bold: true}, x-86, y+20, fmt.Sprintf("Rings %d", seat.passed))
	c.Text(kit.Haze, kit.Font{Size: 13, Align: kit.Right}, x+86, y+21, fmt.Sprintf("%.0f m/s", speed))
	c.Box(kit.Paper.Faded(0.15), x-86, y+36, 172, 5, 2.5)
	c.Box(kit.ColourOf(seat.Player), x-86, y+36, 5+167*speed/topSpeed, 5, 2.5)
}

func (s *session) drawRound(c *kit.Canvas, width float64) {
	phase := s.rounds.State().Phase
	if phase == match.Results {
		s.rounds.DrawResults(c, width, c.Height, s.course.name)
		return
	}
	s.rounds.DrawLeaders(c, 12, 12, 5-min(len(s.seats), 3))
	clock := kit.Paper
	if phase == match.Playing && s.rounds.Remaining() < 10*time.Second {
		clock = kit.Coral
	}
	c.Box(kit.Ink.Faded(0.5), width-142, 12, 130, 54, 10)
	c.Text(clock, kit.Font{Size: 24, Bold: true}, width-77, 32, kit.Clock(s.rounds.Remaining()))
	c.Text(kit.Haze, kit.Font{Size: 12}, width-77, 54, s.course.name)
	s.rounds.DrawCountdown(c, width/2, c.Height*0.25)
	if phase == match.Countdown {
		c.Label(kit.Paper, kit.Font{Size: min(18, width/30), Bold: true}, width/2, c.Height-80, "Fly through as many gold rings as you can")
	}
}

// cover has a ship on its way to a ring, with its late self behind it.
func cover(c *kit.Canvas, seconds float64) {
	course := courses[0]
	pose := func(t float64) motion.Pose {
		at := course.rings[0].rotation.Rotate(xyz(3*math.Sin(t), 0.8*math.Sin(t*1.7), -26))
		rotation := course.rings[0].rotation.Mul(motion.AxisAngle(xyz(0, 0.5, -1), 0.6*math.Cos(t)))
		return motion.Pose{Position: course.rings[0].centre.Add(at), Rotation: rotation, Numbers: [4]float64{1}}
	}
	follower := chase{ship: pose(0), heading: course.rings[0].rotation}
	view := follower.behind(c, c.Width, c.Height)
	view.drawSky(c.Width, c.Height, course.nebula)
	view.drawCourse(course, 0, seconds)
	view.drawShip(pose(math.Floor(seconds*3-2)/3), kit.Coral.Faded(0.6), seconds)
	view.drawShip(pose(seconds), kit.Leaf, seconds)
}
