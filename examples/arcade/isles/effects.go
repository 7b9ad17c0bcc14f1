package isles

import (
	"math"
	"slices"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/match"
)

// A spray is a kind of burst. Its particles follow from its age, so none is kept.
type spray struct {
	colour                    kit.Colour
	count                     int
	seconds, reach, arc, size float64
}

var (
	dust    = spray{kit.Paper.Faded(0.7), 6, 0.35, 0.8, 0.15, 0.17}
	sparkle = spray{kit.Gold, 10, 0.55, 1.3, 1.2, 0.15}
	blow    = spray{kit.Paper, 8, 0.35, 1.2, 0.7, 0.13}
	splash  = spray{kit.Hex(0xd9f7ff), 14, 0.7, 1.3, 1.8, 0.19}
	rocket  = spray{kit.Hex(0xff8fc7), 30, 1.6, 4.2, 0.9, 0.2}

	// sprayOf has what starts with a move.
	sprayOf = map[int]spray{jumping: dust, landing: dust, rolling: dust, reeling: blow, fainting: blow, drowning: splash}
)

const (
	mostBursts = 24
	// readingSeconds is how much longer the aim shows than other news.
	readingSeconds = 4
)

type burst struct {
	spray
	at   vec3
	born float64
}

// effects are for show alone.
type effects struct {
	bursts []burst
	moves  map[tandem.Object]int
	// news is the line under the clock, since newsTime.
	news     string
	newsTime float64
	greeted  bool
}

func (e *effects) burst(now float64, at vec3, kind spray) {
	e.bursts = slices.DeleteFunc(e.bursts, func(b burst) bool { return now > b.born+b.seconds })
	if len(e.bursts) < mostBursts {
		e.bursts = append(e.bursts, burst{kind, at, now})
	}
}

// listen celebrates purchases and catches.
func (s *session) listen() {
	s.effects.moves = map[tandem.Object]int{}
	tandem.On(s.room, func(e tandem.Despawned) { delete(s.effects.moves, e.Object) })
	announce := func(news string) { s.effects.news, s.effects.newsTime = news, s.now }
	for _, u := range upgrades {
		u.level.Handle(s.room, func(_ tandem.Object, level int) {
			if level == 0 || s.room.CatchingUp() {
				return
			}
			announce(u.name + ": " + u.effect)
			s.effects.burst(s.now, raised(s.terrain.ferry.Add(u.stall), 1), sparkle)
			for i, colour := range []kit.Colour{rocket.colour, kit.Gold, kit.Leaf} {
				if kind := rocket; u.name == fireworks.name {
					kind.colour = colour
					s.effects.burst(s.now+0.3*float64(i), raised(s.terrain.ferry.Add(vec2{X: float64(i*4 - 4)}), 4.5), kind)
				}
			}
		})
	}
	tandem.On(s.room, func(e tandem.Claimed) {
		for _, hider := range s.room.Players() {
			if !s.room.CatchingUp() && e.Key == catchKey(hider.ID()) {
				announce(e.Player.Name() + " caught " + hider.Name())
			}
		}
	})
}

// greet tells the aim of the game to a peer that has missed the countdown, which tells everybody else.
func (s *session) greet() {
	if !s.effects.greeted && (s.state.Phase == hiding || s.state.Phase == match.Playing) {
		s.effects.news, s.effects.newsTime = aims[s.mode], s.now+readingSeconds
	}
	s.effects.greeted = s.effects.greeted || s.state.Phase == match.Countdown || s.effects.news != ""
}

// watchMoves raises dust and spray as the shown animations change.
func (s *session) watchMoves() {
	for avatar, pose := range s.avatars.All() {
		if move := pose.Animation.ID; move != s.effects.moves[avatar] && avatar.Exists() {
			s.effects.moves[avatar] = move
			if kind, has := sprayOf[move]; has {
				s.effects.burst(s.now, pose.Position, kind)
			}
		}
	}
}

// popOrb ends an orb as its taker is shown to reach it. This peer's own have popped already.
func (s *session) popOrb(orb int) {
	s.lingering[orb] = false
	if l := s.levels[orb/orbsPerIsle]; l != nil && settled(s.reaching[orb]) {
		s.effects.burst(s.now, l.orbs[orb%orbsPerIsle].at, sparkle)
	}
}

func (b burst) draw(c *kit.Canvas, now float64) {
	age := (now - b.born) / b.seconds
	if age < 0 || age > 1 {
		return
	}
	for i := range b.count {
		vigour := 0.55 + 0.45*noise(i, b.count)
		flight := polar(float64(i)*2.4+b.born, b.reach*vigour*(1-(1-age)*(1-age)))
		p := project(b.at.Add(raised(flight, 0.2+b.arc*vigour*math.Sin(age*2.6))))
		c.Disc(b.colour.Faded(3-3*age), p.X, p.Y, b.size*(1-0.6*age))
	}
}

// noise is a fixed number from 0 to 1 for a pair.
func noise(a, b int) float64 {
	h := uint32(a)*0x9e3779b1 ^ uint32(b)*0x85ebca77
	h = (h ^ h>>15) * 0x2c1b3c6d
	return float64(h>>8) / (1 << 24)
}
