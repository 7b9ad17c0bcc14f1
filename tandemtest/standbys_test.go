package tandemtest

import (
	"testing"
	"time"
)

func TestAClientThatCameWhileItsNodeWasAloneOutlivesIt(t *testing.T) {
	s := New(t, Options{Nodes: 2, Link: "rtt=20ms"})
	s.RestartNode(1, 10*time.Second)
	s.Run(5 * time.Second)
	ada := s.enterAt(0, "arena")
	s.Run(15 * time.Second)

	s.CrashNode(0, time.Hour)
	s.Run(30 * time.Second)
	done := level.Set(ada.room, 2)
	if s.Run(time.Second); !done.Done() || done.Err() != nil || s.roomsOn()[1] != 1 {
		t.Errorf("her request gave %v, and the nodes have %v rooms", done.Err(), s.roomsOn())
	}
}
