package isles

import (
	"math"
	"slices"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/match"
)

const (
	orbReach, lanternReach = 0.8, 0.3
	mountReach, swingReach = 1.9, 1.8
	crabsRest              = 6.0
)

// A hero is one of this peer's players.
type hero struct {
	body
	player        tandem.Player
	avatar, mount tandem.Object
	// summoned has it go to the ferry.
	summoned bool
	// These are its open requests: for an avatar, a change of zone, and what Y last did.
	spawning        *tandem.RequestFor[tandem.Object]
	crossing, using *tandem.Request
	mind            mind
	party           int
}

func (s *session) hero(player tandem.Player) *hero {
	if i := slices.IndexFunc(s.heroes, func(h *hero) bool { return h.player == player }); i >= 0 {
		return s.heroes[i]
	}
	return nil
}

// seat keeps one hero and one avatar for each of this peer's players, who come and go.
func (s *session) seat() {
	s.heroes = slices.DeleteFunc(s.heroes, func(h *hero) bool {
		if h.player.Exists() || h.spawning != nil && !h.spawning.Done() {
			return false
		}
		s.findAvatar(h).Despawn()
		return true
	})
	for _, player := range s.room.Self().Players() {
		h := s.hero(player)
		if h == nil {
			h = &hero{player: player}
			if s.board(h); len(s.heroes) > 0 {
				s.bring(h, s.heroes[0])
			}
			s.heroes = append(s.heroes, h)
		}
		if h.avatar = s.findAvatar(h); !h.avatar.Exists() && (h.spawning == nil || h.spawning.Done()) {
			h.spawning = s.spawnAvatar(player)
		}
	}
}

// findAvatar looks in the room, since the answer to a spawn can be lost in a Reset.
func (s *session) findAvatar(h *hero) tandem.Object {
	if !h.avatar.Exists() {
		for o := range s.room.Objects() {
			if o.Mine() && playedBy.Get(o) == h.player.ID() {
				return o
			}
		}
	}
	return h.avatar
}

// board puts a player on the ferry, at a spot of its own.
func (s *session) board(h *hero) {
	seat := slices.Index(s.room.Players(), h.player)
	spot := vec2{X: (0.8 + 1.4*float64(seat/2%4)) * float64(seat%2*2-1), Y: 0.5}
	h.place(raised(s.terrain.ferry.Add(spot), planking))
	h.aboard, h.summoned, h.mind = true, false, mind{}
}

// bring puts a player where another is, if one can stand there.
func (s *session) bring(h, leader *hero) {
	if height, deep := s.ground(leader.at.Vec2()); !deep && !leader.dead() {
		h.place(raised(leader.at.Vec2(), height))
		h.aboard, h.velocity = leader.aboard, vec3{X: 4, Z: 6}
	}
}

func (s *session) play(h *hero, pad kit.Controls, dt float64) error {
	switch {
	case h.summoned && h.aboard && !h.dead():
		h.summoned = false
	case h.summoned, h.dead() && !h.busy() && zoneAt(h.at.Vec2()) == sea:
		s.board(h)
	case h.dead() && !h.busy():
		h.place(raised(nearest(h.at.Vec2()).pier(pierFoot-1), 0))
	}
	if s.waits(h.player) || !h.avatar.Exists() {
		pad = kit.Controls{}
	}
	h.mount, h.mounted = s.mountOf(h.player)
	h.mounted = h.mounted && h.mount.Mine()
	h.step(&s.terrain, pad, wings.level.Get(s.ferry), dt)
	if !h.avatar.Exists() {
		return nil
	}
	if !h.dead() {
		s.touch(h)
		if pad.X.Pressed && h.move == swinging && h.moveTime == 0 {
			s.swing(h)
		}
		if pad.Y.Pressed && settled(h.using) {
			s.use(h)
		}
	}
	err := s.show(h)
	h.teleported = false
	return err
}

// touch takes the orbs that a player has reached, and has thorns and crabs hurt it.
func (s *session) touch(h *hero) {
	l := s.levels[nearest(h.at.Vec2())]
	if l == nil {
		return
	}
	if !h.mounted && h.safe <= 0 && h.move != rolling && l.hurts(h.at, s.now, 0) {
		h.begin(fainting)
		return
	}
	if !s.match.CanReport(h.player) || s.seeks(h.player) || s.mode == lockout && s.match.Team(h.player) == 0 {
		return
	}
	reach := orbReach + lanternReach*float64(lanterns.level.Get(s.ferry))
	for _, o := range l.orbs {
		if s.free(o.id) && distance(o.at.Vec2(), h.at.Vec2()) < reach && math.Abs(o.at.Z-h.at.Z) < 0.9 {
			s.reaching[o.id] = s.claimOrb(h, o.id)
			s.effects.burst(s.now, o.at, sparkle)
		}
	}
}

// use gets off a mount, buys at a stall or gets on a mount.
func (s *session) use(h *hero) {
	_, deep := s.ground(h.at.Vec2())
	if u, sold := stallAt(h.at.Vec2().Sub(s.terrain.ferry)); sold && s.affords(u) {
		h.using = s.buy(u)
	} else if h.mounted && !deep && h.jumps == 0 {
		h.using = s.room.Release(h.mount.Key())
	} else if mount, _, found := s.freeMount(h.at.Vec2(), mountReach); found && !h.mounted {
		h.using = s.claimMount(h, mount)
	}
}

func (s *session) affords(u upgrade) bool {
	level := u.level.Get(s.ferry)
	return level < u.most && stores.Get(s.ferry) >= u.price(level)
}

// swing tags the hiders in reach, as the seeker sees them.
func (s *session) swing(h *hero) {
	s.sendSwing(h)
	if !s.seeks(h.player) || s.state.Phase != match.Playing {
		return
	}
	for avatar, pose := range s.avatars.All() {
		if other := s.playerOf(avatar); other.Exists() && s.hides(other) && pose.Position.Sub(h.at).Len() < swingReach {
			s.claimCatch(h, other)
		}
	}
}

// feelSwing is anybody's swing as it is shown here. It buries crabs and knocks this peer's rivals back.
func (s *session) feelSwing(avatar tandem.Object) {
	pose, shown := s.avatars.Get(avatar)
	if !shown {
		return
	}
	at := pose.Position.Vec2()
	if l := s.levels[nearest(at)]; l != nil {
		for i, c := range l.crabs {
			if s.now > c.buriedUntil && distance(c.at(s.now), at) < swingReach+0.3 {
				l.crabs[i].buriedUntil = s.now + crabsRest
				s.effects.burst(s.now, c.at(s.now).Vec3(), blow)
			}
		}
	}
	for _, h := range s.heroes {
		if s.rivals(h.player, s.playerOf(avatar)) && h.at.Sub(pose.Position).Len() < swingReach {
			h.knock(at)
		}
	}
}
