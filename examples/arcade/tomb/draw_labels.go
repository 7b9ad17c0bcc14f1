package tomb

import (
	"math"
	"slices"
	"strconv"

	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

// drawLabels writes over the water: names, breath, hints and pop-ups.
func (s *session) drawLabels(c scene, r *round, now authority.Tick, heroes []*hero) {
	small := kit.Font{Size: 13 * c.pixel, Bold: true}
	var names []motion.Vec2
	for _, h := range heroes {
		player, name := s.room.Player(h.Player), h.Pos.Add(xy(0, 1.25+7*c.pixel))
		if h.Holds != 0 {
			name.Y += 0.85
		}
		for slices.ContainsFunc(names, func(n motion.Vec2) bool {
			return math.Abs(n.X-name.X) < 40*c.pixel && math.Abs(n.Y-name.Y) < 13*c.pixel
		}) {
			name.Y += 4 * c.pixel
		}
		names = append(names, name)
		c.Label(kit.ColourOf(player).Mix(kit.Paper, 0.6), small, name.X, name.Y, kit.ShortName(player))
		if h.Fate != inside {
			continue
		}
		if h.Choking > 0 {
			c.Arc(kit.Paper, 0.09, h.Pos.X, h.Pos.Y+0.5, 0.8, 0, 2*math.Pi*max(1-float64(h.Choking)/breathTicks, 0))
		}
		if hint := s.hint(h, now >= r.Opens); player.Mine() && hint != "" {
			c.Box(kit.Ink.Faded(0.75), h.Pos.X-62*c.pixel, h.Pos.Y-30*c.pixel, 124*c.pixel, 22*c.pixel, 11*c.pixel)
			c.Text(kit.Paper, small, h.Pos.X, h.Pos.Y-19*c.pixel, hint)
		}
	}
	for _, p := range s.stage.popUps {
		font := kit.Font{Size: (18 + 10*math.Exp(-10*p.age)) * c.pixel, Bold: true}
		c.Label(p.colour.Faded(3*(popUpSeconds-p.age)), font, p.at.X, p.at.Y+0.7+1.2*math.Sqrt(p.age), p.text)
	}
}

// hint says what a hero can do where it stands.
func (s *session) hint(h *hero, open bool) string {
	if open && h.atDoor() {
		return "Up to leave"
	}
	for t := range authority.Near[thing](s.game.Drawn(), h.Pos.Vec3(), grabReach) {
		if h.Holds == 0 && t.Carrier() == 0 && !t.Live {
			return [...]string{rock: "A rock to throw", pot: "A pot to smash", idol: "Carry it out: " + strconv.Itoa(idolWorth)}[min(t.Shape, idol)]
		}
	}
	return ""
}
