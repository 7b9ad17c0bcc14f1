package isles

import (
	"math"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/motion"
)

// homesick is how many seconds a mount waits for a rider before it flies to its nest.
const homesick = 12.0

// sail moves the ferry if this peer is the host, and those aboard with it. It reports whether there is a ferry yet.
func (s *session) sail(dt float64) (bool, error) {
	s.ferry, _ = s.room.Placed("ferry")
	pose, afloat := s.ferries.Get(s.ferry)
	if s.ferry.Mine() {
		if s.setup.Brief {
			dt *= 2
		}
		v := voyage(pose.Numbers[0]).after(dt, sails.level.Get(s.ferry), s.state.Phase != match.Playing)
		pose, afloat = motion.Pose{Position: v.place().Vec3(), Numbers: [4]float64{float64(v)}}, true
		if err := s.ferries.Set(s.ferry, pose); err != nil {
			return false, err
		}
	}
	if !afloat {
		return false, nil
	}
	for _, h := range s.heroes {
		if h.aboard {
			h.at = h.at.Add(pose.Position.Vec2().Sub(s.terrain.ferry).Vec3())
		}
	}
	s.terrain.ferry, s.voyage = pose.Position.Vec2(), voyage(pose.Numbers[0])
	return true, nil
}

// loadIslands keeps those in whose waters this peer has a player. A peer with none follows the ferry.
func (s *session) loadIslands() {
	var wanted [isleCount]bool
	wanted[nearest(s.terrain.ferry)] = len(s.heroes) == 0
	for _, h := range s.heroes {
		wanted[nearest(h.at.Vec2())] = true
	}
	var names []string
	for i := range isle(isleCount) {
		if !wanted[i] {
			s.levels[i] = nil
			continue
		}
		if names = append(names, i.name()); s.levels[i] == nil {
			s.levels[i] = load(i)
		}
	}
	s.watch(names)
}

// herd sends the mounts that this peer owns and nobody wants back to their nests.
func (s *session) herd(dt float64) error {
	for n, key := range mountKeys {
		if _, ridden := s.room.Claimant(key); ridden {
			s.unridden[n] = 0
			continue
		}
		s.unridden[n] += dt
		mount, _ := s.room.Placed(key)
		if !mount.Mine() {
			continue
		}
		pose, placed := s.mounts.Get(mount)
		if placed && (s.unridden[n] < homesick || distance(pose.Position.Vec2(), nest(n)) < 0.1) {
			continue
		}
		mount.SetZone(zoneAt(nest(n)))
		home := motion.Pose{Position: nest(n).Vec3(), Rotation: motion.Angle(math.Pi * float64(n)), Teleport: true}
		if err := s.mounts.Set(mount, home); err != nil {
			return err
		}
	}
	return nil
}

// freeMount is the closest one in sight that has no rider.
func (s *session) freeMount(from vec2, reach float64) (mount tandem.Object, at vec2, found bool) {
	for o, pose := range s.mounts.All() {
		if _, ridden := s.room.Claimant(o.Key()); !ridden && distance(from, pose.Position.Vec2()) < reach {
			mount, at, found = o, pose.Position.Vec2(), true
			reach = distance(from, at)
		}
	}
	return mount, at, found
}

// mountOf is the one whose saddle a player has.
func (s *session) mountOf(player tandem.Player) (mount tandem.Object, rides bool) {
	for _, key := range mountKeys {
		if rider, ridden := s.room.Claimant(key); ridden && rider == player {
			return s.room.Placed(key)
		}
	}
	return mount, false
}

func (s *session) playerOf(avatar tandem.Object) tandem.Player {
	return s.room.Player(playedBy.Get(avatar))
}

// free reports whether an orb is there to take, as far as this peer knows.
func (s *session) free(orb int) bool { return !s.tally.taken[orb] && settled(s.reaching[orb]) }

// concealed reports whether a hider keeps still in a bush.
func (s *session) concealed(player tandem.Player, pose motion.Pose) bool {
	l := s.levels[nearest(pose.Position.Vec2())]
	if l == nil || !s.hides(player) || pose.Animation.ID != standing || pose.Position.Z > 0.1 {
		return false
	}
	_, inside := within(l.bushes, pose.Position.Vec2(), 0)
	return inside
}
