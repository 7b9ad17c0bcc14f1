package isles

import (
	"slices"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/examples/arcade/kit"
)

const (
	// tilt is how much the three-quarter view shortens the ground.
	tilt = 0.72
	// harbour is how far from an island's centre a player shares its view: far enough for the moored ferry.
	harbour     = 26.0
	leashLength = 19.0
	ferryParty  = isleCount
)

// screen has a party for each island, one for the ferry under way, and one for each lone rider at sea.
type screen struct {
	parties [isleCount + 1 + couch.MaxPlayers]party
	recalls []couch.Recall
	// elapsed is the time that the cameras have yet to follow.
	elapsed time.Duration
	sprites []sprite
}

// A party is those of this peer's players who share a camera. The first leads.
type party struct {
	heroes []*hero
	camera couch.Camera
	leash  couch.Leash
}

// project is where a point of the world lies in the picture, which has Y up.
func project(p vec3) vec2 { return vec2{X: p.X, Y: p.Y*tilt + p.Z} }

// gather sorts the players into parties, and brings stragglers back to their leaders.
func (s *session) gather(elapsed time.Duration) {
	screen := &s.screen
	screen.elapsed, screen.recalls = min(screen.elapsed+elapsed, time.Second), nil
	for i := range screen.parties {
		screen.parties[i].heroes = screen.parties[i].heroes[:0]
	}
	for n, h := range s.heroes {
		at, i := h.at.Vec2(), ferryParty+1+n
		if h.aboard {
			at, i = s.terrain.ferry, ferryParty
		}
		if distance(at, nearest(at).centre()) < harbour {
			i = int(nearest(at))
		}
		p := &screen.parties[i]
		if p.heroes = append(p.heroes, h); len(p.heroes) == 1 && h.party != i {
			p.camera = screen.parties[h.party].camera // so the view does not jump
		}
		h.party = i
	}
	for i := range screen.parties {
		s.rein(&screen.parties[i])
	}
}

// rein leaves those alone who are setting out for another island, and hiders.
func (s *session) rein(p *party) {
	var places []couch.Place
	for _, h := range p.heroes {
		if at := h.at.Vec2(); zoneAt(at) != sea && !nearest(at).onPier(at) && s.mode != hideAndSeek {
			places = append(places, couch.Place{Player: h.player.ID(), At: at, Unsafe: h.dead() || h.at.Z != 0})
		}
	}
	p.leash.Length = leashLength
	for _, recall := range p.leash.Update(s.room.Time(), places...) {
		if s.screen.recalls = append(s.screen.recalls, recall); recall.Now {
			s.hero(s.room.Player(recall.Player)).place(recall.To.Vec3())
		}
	}
}

// Draw gives each party a part of the screen.
func (s *session) Draw(c *kit.Canvas) {
	var shown []*party
	for _, h := range s.heroes {
		if p := &s.screen.parties[h.party]; !slices.Contains(shown, p) {
			shown = append(shown, p)
		}
	}
	if len(shown) == 0 {
		shown = append(shown, &s.screen.parties[ferryParty])
	}
	for i, port := range couch.Split(couch.Rect{Max: vec2{X: c.Width, Y: c.Height}}, len(shown), 4) {
		p, size := shown[i], port.Size()
		var points []vec2
		for _, h := range p.heroes {
			points = append(points, project(raised(h.at.Vec2(), 0.8)))
		}
		if len(points) == 0 {
			points = append(points, project(s.terrain.ferry.Vec3()))
		}
		p.camera.Margin, p.camera.MinHeight, p.camera.MaxHeight = 4, min(max(size.Y/42, 12), 17), 48
		view := p.camera.Frame(s.screen.elapsed, size.X/size.Y, points...)
		c.Push()
		c.Clip(port.Min.X, port.Min.Y, size.X, size.Y)
		c.Translate(port.Centre().X, port.Centre().Y)
		c.Scale(size.Y/view.Size().Y, -size.Y/view.Size().Y)
		c.Translate(-view.Centre().X, -view.Centre().Y)
		s.drawWorld(c, view, p)
		c.Pop()
	}
	s.screen.elapsed = 0
	s.drawHUD(c)
}

// Place is where a player is shown.
func (s *session) Place(player tandem.Player) (at vec2, shown bool) {
	for avatar, pose := range s.avatars.All() {
		if s.playerOf(avatar) == player {
			return pose.Position.Vec2(), true
		}
	}
	return at, false
}
