package tandemtest

import (
	"fmt"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/sim"
)

func TestRoomTimeIsWithin3msAfter5sOnAJitteryLink(t *testing.T) {
	for _, streaming := range []bool{false, true} {
		var errors []time.Duration
		for seed := range uint64(200) {
			s := New(t, Options{Seed: seed})
			origin := s.roomOrigin(s.enter("perfect", everyone))
			start := s.Now()
			p := s.enter("rtt=100ms,jitter=20ms", everyone)
			if streaming {
				p.stream()
			}
			s.Run(start + 5*time.Second - s.Now())
			errors = append(errors, (p.room.Time() - (s.world.Server.Now() - origin)).Abs())
		}
		t.Logf("streaming %v: median error %v, 95th percentile %v, worst %v",
			streaming, quantile(errors, 0.5), quantile(errors, 0.95), quantile(errors, 1))
		if worst := quantile(errors, 0.95); worst > 3*time.Millisecond {
			t.Errorf("streaming %v: the 95th percentile of the error is %v", streaming, worst)
		}
	}
}

// Case R12. Each simulated machine's clock is hours away from every other's.
func TestRoomTimeAgreesAgainAfterTheServerFreezesAndNeverRunsBackwards(t *testing.T) {
	const sixtyDays = 60 * 24 * time.Hour
	for _, uptime := range []time.Duration{time.Minute, sixtyDays} {
		for _, clockStops := range []bool{false, true} {
			t.Run(fmt.Sprintf("up %v, clock stops %v", uptime, clockStops), func(t *testing.T) {
				for seed := range uint64(10) {
					s := start(t, Options{Seed: seed}, sim.Config{Uptime: uptime})
					origin := s.roomOrigin(s.enter("perfect", everyone))
					peers := []peer{s.enter("rtt=20ms,jitter=2ms", everyone), s.enter("rtt=200ms,jitter=5ms", everyone)}
					for _, p := range peers {
						var last time.Duration
						p.OnFrame(func() {
							if now := p.room.Time(); now < last {
								t.Fatalf("seed %d: room time went from %v back to %v", seed, last, now)
							} else {
								last = now
							}
						})
					}
					agree := func(when string) {
						for i, p := range peers {
							if off := p.room.Time() - (s.world.Server.Now() - origin); off.Abs() > 3*time.Millisecond {
								t.Errorf("seed %d: %s, peer %d is off by %v", seed, when, i, off)
							}
						}
					}
					s.Run(10*time.Second + time.Duration(s.Rand().Int64N(int64(time.Second))))
					agree("before the freeze")
					s.world.Server.Freeze(3*time.Second, clockStops)
					s.Run(3*time.Second + 5*time.Second)
					agree("5 s after the freeze")
				}
			})
		}
	}
}

// Case R12, for a room that is itself 60 days old.
func TestRoomTimeAndStreamsAreAsExactAfter60Days(t *testing.T) {
	const age = 60 * 24 * time.Hour
	s := New(t, Options{Seed: 1})
	first := s.enter("perfect", everyone)
	origin := s.roomOrigin(first)
	s.world.Server.Node.Backdate(first.room.Code(), age)
	a, b := s.enter("rtt=20ms,jitter=2ms", everyone), s.enter("rtt=200ms,jitter=2ms", everyone)
	object := a.stream()
	s.Run(5 * time.Second)

	truth := s.world.Server.Now() - origin + age
	if off := b.room.Time() - truth; off.Abs() > time.Millisecond {
		t.Errorf("at %v, room time is off by %v", truth, off)
	}
	if old := truth - b.room.Object(object.ID()).StreamTime(); old < 110*time.Millisecond || old > 200*time.Millisecond {
		t.Errorf("the newest stream value claims to be %v old", old)
	}
}
