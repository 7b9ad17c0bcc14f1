package tandemtest

import (
	"testing"
	"time"

	"github.com/tandem/tandem"
)

// A value on a path is quicker than the change that gives its sender the right to it.
func TestALoneValueThatRacesAChangeComesAsSoonAsOnTheRelay(t *testing.T) {
	inCave := func(s *Sim, owner, watcher peer) tandem.Object {
		object := await(s, owner.room.Spawn("avatar", tandem.SpawnOptions{Zone: "cave"}))
		s.succeed(watcher.room.WatchZones("field"))
		owner.writeTime(object)
		s.Run(time.Second)
		return object
	}
	for name, prepare := range map[string]func(s *Sim, owner, watcher peer) tandem.Object{
		"its spawn": func(s *Sim, owner, _ peer) tandem.Object {
			return await(s, owner.room.Spawn("avatar", tandem.SpawnOptions{}))
		},
		"a new owner": func(s *Sim, owner, watcher peer) tandem.Object {
			id := await(s, watcher.room.Spawn("avatar", tandem.SpawnOptions{})).ID()
			s.succeed(owner.room.Object(id).Take())
			return owner.room.Object(id)
		},
		"a move into sight": func(s *Sim, owner, watcher peer) tandem.Object {
			object := inCave(s, owner, watcher)
			object.SetZone("field")
			return object
		},
		"a look at its zone": func(s *Sim, owner, watcher peer) tandem.Object {
			object := inCave(s, owner, watcher)
			watcher.room.WatchZones("cave")
			s.Run(100 * time.Millisecond)
			return object
		},
	} {
		for seed := range uint64(3) {
			s := New(t, Options{Seed: seed})
			peers := s.neighbours(2, directRoom, nil)
			owner, watcher := peers[0], peers[1]
			watcher.SetLink("rtt=240ms")
			s.Run(time.Duration(seed) * 170 * time.Millisecond)
			object := prepare(s, owner, watcher)
			owner.OnFrame(nil)
			_ = pose.Set(object, []byte("last"))
			if !s.Until(300*time.Millisecond, func() bool {
				v, _ := pose.Get(watcher.room.Object(object.ID()))
				return string(v) == "last"
			}) {
				t.Errorf("%s, seed %d: the value has not come", name, seed)
			}
		}
	}
}

func TestAPeerThatWasAwayWhenAnotherJoinedGetsAPathToIt(t *testing.T) {
	s := New(t, Options{})
	first := s.neighbours(1, directRoom, nil)[0]
	first.SetLink("loss=100%")
	s.Run(17 * time.Second)
	second := s.neighbours(1, directRoom, nil)[0]
	first.SetLink("rtt=80ms")
	if !s.Until(20*time.Second, func() bool { return directPeers([]peer{first, second}) == "[1 1]" }) {
		t.Error("they stay on the relay")
	}
}
