package isles

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

var (
	teamColours = [teams + 1]kit.Colour{kit.Paper, kit.Hex(0xff9447), kit.Hex(0x8fb8ff)}
	teamNames   = [teams + 1]string{"", "Sun", "Moon"}
)

func (s *session) teamOf(player tandem.Player) int { return min(max(s.match.Team(player), 0), teams) }

// exposed reports whether a screen may show where a player is: not a hider's, if only seekers look at it.
func (s *session) exposed(player tandem.Player) bool {
	return !s.hides(player) || len(s.heroes) == 0 || slices.ContainsFunc(s.heroes, func(h *hero) bool { return s.hides(h.player) })
}

// addPlayers adds the mounts and the players, and returns the labels that go over everything.
func (s stage) addPlayers(p *party) (labels []sprite) {
	c := s.c
	for mount, pose := range s.mounts.All() {
		rider, ridden := s.room.Claimant(mount.Key())
		s.stand(pose.Position, func() {
			cloth, stride := kit.Clay, 0.2*math.Sin(s.now*2)
			if ridden {
				cloth = kit.ColourOf(rider).Mix(kit.Ink, 0.3)
			}
			if ridden && pose.Animation.ID == running {
				stride = math.Sin(pose.Animation.Time.Seconds() * 16)
			}
			s.shade(pose.Position, 0.8)
			c.Scale(math.Copysign(1, math.Cos(pose.Rotation.Angle())+0.01), 1)
			drawDuck(c, cloth, stride, pose.Position.Z < waterLevel/2)
		})
	}
	for avatar, pose := range s.avatars.All() {
		player := s.playerOf(avatar)
		if !player.Exists() || !s.exposed(player) && s.concealed(player, pose) {
			continue
		}
		at := pose.Position.Sub(vec3{Y: 0.03}) // in front of its mount
		s.stand(at, func() { s.drawPlayer(player, pose) })
		name, colour := kit.ShortName(player), teamColours[s.teamOf(player)]
		if s.seeks(player) {
			name, colour = name+" seeks", kit.Coral
		}
		if s.exposed(player) && s.sees(at, 2) {
			labels = append(labels, sprite{at: at, draw: func() { drawTag(c, colour, 1.62, name) }})
		}
	}
	for _, h := range p.heroes {
		labels = append(labels, sprite{at: h.at, draw: func() {
			y := 2.0
			if h.mounted {
				y += saddle
			}
			c.Polygon(kit.ColourOf(h.player), xy(0, y-0.05), xy(-0.2, y+0.22), xy(0.2, y+0.22))
			if prompt := s.prompt(h); prompt != "" {
				drawTag(c, kit.Gold, y+0.6, prompt)
			}
		}})
	}
	return labels
}

// drawTag writes on a dark ground, so that it reads on snow too.
func drawTag(c *kit.Canvas, colour kit.Colour, y float64, text string) {
	width := 0.185*float64(utf8.RuneCountInString(text)) + 0.45
	c.Box(kit.Ink.Faded(0.62), -width/2, y-0.24, width, 0.48, 0.24)
	c.Text(colour, kit.Font{Size: 0.33, Bold: true}, 0, y, text)
}

// shade draws the shadow of something on the ground below it.
func (s stage) shade(at vec3, radius float64) {
	height, _ := s.ground(at.Vec2())
	drawShadow(s.c, height-at.Z, radius/(1+0.25*max(at.Z-height, 0)))
}

// drawPlayer goes by the pose alone, so a move looks the same on every screen.
func (s stage) drawPlayer(player tandem.Player, pose motion.Pose) {
	c, heading, t := s.c, pose.Rotation.Angle(), pose.Animation.Time.Seconds()
	f := kit.Figure{Colour: kit.ColourOf(player), Facing: math.Cos(heading), Stretch: 0.03 * math.Sin(t*3)}
	side := math.Copysign(1, f.Facing)
	if player.Peer().Away() {
		c.Fade(0.45)
	} else if h := s.hero(player); h != nil && h.safe > 0 {
		c.Fade(0.8 + 0.2*math.Sin(s.now*20))
	}
	s.shade(pose.Position, 0.5)
	c.Scale(1.25, 1.25)
	switch pose.Animation.ID {
	case running:
		f.Stride, f.Pace, f.Lean = t*15, 1, 0.14*f.Facing
		c.Translate(0, 0.06*math.Abs(math.Sin(t*15)))
	case jumping:
		f.Stretch, f.Reaching = max(0.3-t*0.7, 0), true
	case landing:
		f.Stretch = -0.3 * max(1-t/lasts[landing], 0)
	case rolling:
		f.Stretch = -0.25
		c.Translate(0, 0.4)
		c.Rotate(-side * 2 * math.Pi * t / lasts[rolling])
		c.Translate(0, -0.4)
	case swinging:
		share := min(t/lasts[swinging], 1)
		sweep := heading + 2*math.Pi*share
		f.Facing = math.Cos(sweep)
		c.Push()
		c.Translate(0, 0.4)
		c.Scale(1, tilt)
		c.Arc(kit.Paper.Faded(1.2-share), 0.3, 0, 0, 1.2, sweep-min(2.2, 7*share), sweep)
		c.Line(timber, 0.13, polar(sweep, 0.3), polar(sweep, 1.35))
		c.Pop()
	case reeling:
		f.Lean, f.Reaching, f.Colour = -0.5*side, true, f.Colour.Mix(kit.Paper, 0.8-2*t)
	case drowning:
		f.Reaching, f.Lean = true, 0.2*math.Sin(t*22)
		c.Ellipse(kit.Paper.Faded(0.6-0.4*t), 0, 0, 0.5+0.5*t, 0.25+0.25*t)
		c.Clip(-1, 0, 2, 2)
		c.Translate(0, -0.2-0.8*t)
	case fainting:
		f.Lean = -side * min(t*7, 1.5)
		c.Fade(3 - 2.3*t)
	}
	for i := range 2 * min(wings.level.Get(s.ferry), wings.most) {
		out, y := float64(i%2*2-1), 0.85-0.3*float64(i/2)
		c.Polygon(kit.Paper, xy(0, 0.55), xy(out*0.8, y+0.2+0.1*math.Sin(s.now*7)), xy(out*0.6, y-0.25))
	}
	c.Figure(f)
	if team := s.teamOf(player); team != 0 {
		c.Rotate(-f.Lean)
		c.Box(teamColours[team], -0.33, 0.84+f.Stretch, 0.66, 0.2, 0.1)
	}
}
