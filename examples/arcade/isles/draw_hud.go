package isles

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/match"
)

var (
	panel = kit.Ink.Faded(0.8)
	aims  = map[string]string{
		coop:        "Find all the orbs together. Ducks and the ferry cross the sea.",
		lockout:     "The first team to reach an orb keeps it. A swing knocks rivals back.",
		hideAndSeek: "Keep still in a bush to vanish. Seekers swing to tag.",
	}
)

func (s *session) drawHUD(c *kit.Canvas) {
	left := s.match.Remaining()
	switch s.state.Phase {
	case match.Countdown:
		c.Banner(strconv.Itoa(int(left.Seconds())+1), aims[s.mode])
	case hiding:
		if !slices.ContainsFunc(s.heroes, func(h *hero) bool { return !s.seeks(h.player) }) && len(s.heroes) > 0 {
			c.Box(kit.Ink, 0, 0, c.Width, c.Height, 0)
			c.Banner("You seek", "No peeking. Swing to tag the others.")
		}
	case match.Results:
		s.drawResults(c)
	}
	c.Box(panel, c.Width/2-140, 10, 280, 58, 16)
	c.Text(kit.Paper, kit.Font{Size: 24, Bold: true}, c.Width/2, 30, kit.Clock(left))
	c.Text(kit.Haze, kit.Font{Size: 14}, c.Width/2, 54, s.standing())
	if s.mode == lockout {
		for team := 1; team <= teams; team++ {
			c.Text(teamColours[team], kit.Font{Size: 17, Bold: true}, c.Width/2+float64(team*2-3)*88, 30, fmt.Sprint(teamNames[team], " ", s.tally.byTeam[team]))
		}
	}
	if age := s.now - s.effects.newsTime; age < 4 {
		c.Label(kit.Gold.Faded(4-age), kit.Font{Size: 18, Bold: true}, c.Width/2, c.Height-28, s.effects.news)
	}
	c.Box(panel, 10, 10, 150, 58, 16)
	drawOrb(c, 38, 39, 12)
	c.Text(kit.Paper, kit.Font{Size: 24, Bold: true, Align: kit.Left}, 62, 30, strconv.Itoa(stores.Get(s.ferry)))
	c.Text(kit.Haze, kit.Font{Size: 13, Align: kit.Left}, 62, 54, "ferry's stores")
	s.drawMap(c)
}

// standing is the round in a few words.
func (s *session) standing() string {
	switch {
	case s.mode == hideAndSeek && len(s.room.Players()) == 1:
		return "It takes two: invite a friend"
	case s.state.Phase != match.Playing:
		return statuses[s.state.Phase]
	case s.mode == hideAndSeek:
		return fmt.Sprint(len(slices.DeleteFunc(s.room.Players(), s.seeks)), " still hiding")
	}
	return fmt.Sprint(s.tally.total, " of ", orbCount, " orbs found")
}

// drawMap needs no island to be loaded: a player who is out of sight is shown by its zone, which is state.
func (s *session) drawMap(c *kit.Canvas) {
	c.Push()
	defer c.Pop()
	size := min(170, c.Height*0.27)
	c.Box(panel, c.Width-size-10, 10, size, size, 16)
	c.Clip(c.Width-size-10, 10, size, size)
	c.Translate(c.Width-size/2-10, 10+size/2)
	c.Scale(size/122, -size/122)
	for i := range isle(isleCount) {
		at, note := i.centre(), s.tally.left(i)
		if s.mode == hideAndSeek {
			note = s.hidersIn(i.name())
		}
		c.Line(kit.Haze.Faded(0.25), 1, voyage(i).place(), voyage(i+1).place())
		c.Line(plank, 2.5, at, i.pier(pierEnd))
		c.Disc(looks[i].beach, at.X, at.Y, 14)
		c.Disc(looks[i].ground, at.X, at.Y, 12.5)
		c.Text(kit.Paper, kit.Font{Size: 8, Bold: true}, at.X, at.Y*1.57, fmt.Sprint(i.name(), " ", note))
	}
	c.Box(plank, s.terrain.ferry.X-7, s.terrain.ferry.Y-3, 14, 6, 3)
	for avatar := range s.room.Objects() {
		player := s.playerOf(avatar)
		if !player.Exists() || !s.exposed(player) {
			continue
		}
		pose, _ := s.avatars.Get(avatar)
		at, rim := pose.Position.Vec2(), kit.Ink
		for i := range isle(isleCount) {
			if !avatar.InSight() && avatar.Zone() == i.name() {
				at = i.centre().Add(polar(float64(player.ID())*2.4, 6))
			}
		}
		if player.Mine() {
			rim = kit.Paper
		}
		c.Disc(rim, at.X, at.Y, 3.6)
		c.Disc(kit.ColourOf(player), at.X, at.Y, 2.6)
	}
}

// drawResults keeps to one side, so that the players can see to shop.
func (s *session) drawResults(c *kit.Canvas) {
	lines := s.match.Standings()
	if len(lines) == 0 {
		return
	}
	best := lines[0]
	heading := kit.ShortName(best.Player) + " wins"
	tied := slices.ContainsFunc(lines, func(l match.Standing[int]) bool {
		return l.Player != best.Player && l.Rank == best.Rank && (s.mode != lockout || l.Team != best.Team)
	})
	switch {
	case s.mode != lockout && s.mode != hideAndSeek:
		heading = fmt.Sprint(best.Result, " of ", orbCount, " orbs")
	case tied:
		heading = "A draw"
	case s.mode == lockout:
		heading = "Team " + teamNames[s.teamOf(best.Player)] + " wins"
	}
	c.Box(kit.Ink.Faded(0.8), 10, 78, 250, 92+24*float64(len(lines)), 16)
	c.Text(kit.Gold, kit.Font{Size: 22, Bold: true}, 135, 104, heading)
	c.Text(kit.Haze, kit.Font{Size: 13}, 135, 128, "Spend the stores on the deck")
	for i, line := range lines {
		y := 158 + 24*float64(i)
		c.Disc(kit.ColourOf(line.Player), 30, y, 6)
		c.Text(teamColours[s.teamOf(line.Player)], kit.Font{Size: 15, Align: kit.Left}, 44, y, fmt.Sprintf("%.10s", line.Player.Name()))
		c.Text(kit.Haze, kit.Font{Size: 14, Align: kit.Right}, 205, y, fmt.Sprint(s.tally.orbs[line.Player.ID()], " orbs"))
		c.Text(kit.Gold, kit.Font{Size: 15, Bold: true, Align: kit.Right}, 246, y, fmt.Sprint("+", line.Gained))
	}
}
