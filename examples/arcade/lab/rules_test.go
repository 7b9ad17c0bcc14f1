package lab

import (
	"testing"

	"github.com/tandem/tandem/examples/arcade/kit"
)

var down = kit.Button{Down: true}

func TestEachControlDoesWhatTheHelpSays(t *testing.T) {
	for _, c := range []struct {
		what     string
		controls kit.Controls
		done     func(s ship) bool
	}{
		{"yaw right", kit.Controls{Move: xy(1, 0)}, func(s ship) bool { return s.rotation.Rotate(ahead).X > 0.3 }},
		{"pitch up", kit.Controls{Move: xy(0, 1)}, func(s ship) bool { return s.rotation.Rotate(ahead).Y > 0.3 }},
		{"roll left", kit.Controls{X: down}, func(s ship) bool { return s.rotation.Rotate(up).X < -0.5 }},
		{"roll right", kit.Controls{Y: down}, func(s ship) bool { return s.rotation.Rotate(up).X > 0.5 }},
		{"thrust", kit.Controls{A: down}, func(s ship) bool { return s.velocity.Z > 10 }},
		{"strafe up", kit.Controls{Aim: xy(0, 1)}, func(s ship) bool { return s.velocity.Y > 5 && s.rotation.Rotate(up) == up }},
		{"strafe by keys", kit.Controls{B: down, Y: down}, func(s ship) bool { return s.velocity.X > 5 && s.rotation.Rotate(up) == up }},
	} {
		var s ship
		if s.fly(c.controls, 0.5); !c.done(s) {
			t.Errorf("after half a second of %s the ship is %+v", c.what, s)
		}
	}
}

func TestAShipDriftsThroughATurnAndTheBrakeStopsIt(t *testing.T) {
	s := ship{velocity: ahead.Scale(35)}
	s.fly(kit.Controls{Move: xy(1, 0)}, 1)
	if along := s.velocity.Dot(s.rotation.Rotate(ahead)) / s.velocity.Len(); along > 0.9 {
		t.Errorf("%.2f of its speed has followed the nose", along)
	}
	if s.fly(kit.Controls{B: down}, 3); s.velocity.Len() > 0.5 {
		t.Errorf("it still moves at %v", s.velocity)
	}
}

func TestOnlyAMoveThroughARingCrossesIt(t *testing.T) {
	var r ring
	if !r.crossed(xyz(9, 0, -2), xyz(9, 0, 2)) || r.crossed(xyz(11, 0, -2), xyz(11, 0, 2)) || r.crossed(xyz(0, 0, -2), xyz(0, 0, -1)) {
		t.Error("a move through, a move past and a move short of the ring are not told apart")
	}
}

func TestBotsFlyALapOfEveryCourseAndSkillShows(t *testing.T) {
	for _, c := range courses {
		var passed [2]int
		for skill := range passed {
			s := c.grid(1)
			for range 75 * 30 {
				from := s.position
				if s.fly(steer(&s, c.next(passed[skill]), float64(skill), 1), 1.0/30); c.next(passed[skill]).crossed(from, s.position) {
					passed[skill]++
				}
			}
		}
		if passed[0] < len(c.rings) || passed[1] <= passed[0] {
			t.Errorf("in a round of %s's %d rings the worst bot passes %d and the best %d", c.name, len(c.rings), passed[0], passed[1])
		}
	}
}
