package isles

import (
	"math"
	"slices"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
)

var (
	playedBy = tandem.ObjectProperty[tandem.PlayerID]("player")
	stores   = tandem.ObjectCounter("stores", 0, math.MaxInt32, tandem.Shared) // the ferry's
	swung    = tandem.RPC[struct{}]("swung")
	took     = tandem.RPC[int]("took")
)

// connect tracks what moves, and places the ferry and the mounts: once, however many peers ask.
func (s *session) connect() {
	s.avatars = motion.Track(s.room, "avatar", motion.Options{Precision: 0.01})
	s.mounts = motion.Track(s.room, "mount", motion.Options{Precision: 0.01})
	s.ferries = motion.Track(s.room, "ferry", motion.Options{})

	empty := []tandem.Initial{stores.With(0)}
	for _, u := range upgrades {
		empty = append(empty, u.level.With(0))
	}
	s.room.Spawn("ferry", tandem.SpawnOptions{Key: "ferry", Locked: true, With: empty})
	for n, key := range mountKeys {
		s.room.Spawn("mount", tandem.SpawnOptions{Key: key, Keep: true, Zone: zoneAt(nest(n))})
	}

	// These arrive before the movement that they belong to is shown, so they wait for it.
	swung.Handle(s.room, func(_ tandem.Peer, avatar tandem.Object, _ struct{}) {
		s.avatars.InStep(avatar, func() { s.feelSwing(avatar) })
	})
	took.Handle(s.room, func(_ tandem.Peer, avatar tandem.Object, orb int) {
		if orb >= 0 && orb < orbCount {
			s.lingering[orb] = true
			s.avatars.InStep(avatar, func() { s.popOrb(orb) })
		}
	})
}

func (s *session) spawnAvatar(player tandem.Player) *tandem.RequestFor[tandem.Object] {
	return s.room.Spawn("avatar", tandem.SpawnOptions{Zone: sea, Locked: true, With: []tandem.Initial{playedBy.With(player.ID())}})
}

// watch asks for the movement on these islands alone.
func (s *session) watch(islands []string) {
	if !slices.Equal(islands, s.watched) {
		s.watched = islands
		s.room.WatchZones(append(islands, sea)...)
	}
}

// show sends a player's pose. It may ride on a mount, and that on the ferry.
func (s *session) show(h *hero) error {
	pose := h.pose()
	if h.aboard {
		pose.Carrier = s.ferry.ID()
	}
	moving := []tandem.Object{h.avatar}
	if h.mounted {
		if err := s.mounts.Set(h.mount, pose); err != nil {
			return err
		}
		pose.Carrier, pose.Position.Z, moving = h.mount.ID(), pose.Position.Z+saddle, append(moving, h.mount)
	}
	for _, o := range moving {
		if zone := zoneAt(h.at.Vec2()); o.Zone() != zone && settled(h.crossing) {
			h.crossing = o.SetZone(zone)
		}
	}
	return s.avatars.Set(h.avatar, pose)
}

// claimOrb stocks the ferry only if the claim wins, so no orb counts twice.
func (s *session) claimOrb(h *hero, orb int) *tandem.Request {
	return s.room.Update(func() {
		h.player.Claim(orbKey(orb), tandem.PerRound)
		if team := s.match.Team(h.player); team != 0 {
			h.player.Claim(teamKey(team, orb), tandem.PerRound) // it stays the team's if the player leaves
		}
		stores.Add(s.ferry, 1)
		took.Send(h.avatar, tandem.Zone(isle(orb/orbsPerIsle).name()), orb)
	})
}

// claimMount settles who rides, which ownership cannot: a couch's players share one peer.
func (s *session) claimMount(h *hero, mount tandem.Object) *tandem.Request {
	return s.room.Update(func() {
		h.player.Claim(mount.Key(), tandem.Held, tandem.PerRound)
		mount.Take()
	})
}

// buy pays and upgrades in one step. Of two who buy a level at once, one pays.
func (s *session) buy(u upgrade) *tandem.Request {
	level := u.level.Get(s.ferry)
	return s.room.Update(func() {
		u.level.Expect(s.ferry, level)
		u.level.Add(s.ferry, 1)
		stores.Add(s.ferry, -u.price(level))
	})
}

func (s *session) sendSwing(h *hero) { swung.Send(h.avatar, tandem.Zone(h.avatar.Zone()), struct{}{}) }

func (s *session) claimCatch(h *hero, hider tandem.Player) {
	h.player.Claim(catchKey(hider.ID()), tandem.PerRound)
}

// settled reports whether a request that was perhaps never made has its answer.
func settled(r *tandem.Request) bool { return r == nil || r.Done() }
