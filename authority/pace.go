package authority

import (
	"math"
	"slices"
)

// A stride says which ticks a frame runs, and which moment it draws.
type stride struct {
	// present lies between from and the newest tick.
	present float64
	from    int64
	// turn is the last moment that was drawn before a tick ran early.
	turn float64
}

// plan returns the newest tick that this frame should have, when the clock is at now.
//
// A tick runs as soon as its time begins, so what is drawn is always between two that exist. A
// frame that would run none runs the next one early if the input is urgent, and what is drawn
// then blends over two. An engine's own tick runs one, unless that would stray from the clock.
func (s *stride) plan(now float64, newest int64, urgent, enginesTick bool) (want int64) {
	if enginesTick {
		const slack = 0.9
		want = newest + 1
		if ahead := float64(want) - now; ahead < -slack {
			want = int64(math.Ceil(now))
		} else if ahead > 1+slack {
			want = newest
		}
		s.present, s.from = float64(want), want-1
		return want
	}
	last := s.present
	s.present, want = now, int64(math.Floor(now))+1
	switch {
	case want > newest:
		s.from = want - 1
	case want == newest && urgent:
		s.from, s.turn = want-1, min(last, now)
		return want + 1
	default:
		s.from = max(s.from, newest-2)
	}
	return max(want, newest)
}

// early is the span to draw while a tick has run early, given the rows of from and the two ticks
// after it. It heads for the last from where the entity was drawn, so that it never steps back.
func (s *stride) early(m *mixer, k *kind, first, second, third []int64) span {
	turn := max(s.turn, float64(s.from))
	at := span{from: first, to: second, share: turn - float64(s.from), eager: true}
	ticks := float64(s.from+2) - turn
	return span{from: m.nudged(m.turn[:k.width], k, at, nil), to: third, share: max(s.present-turn, 0) / ticks, ticks: ticks}
}

// holdAt keeps what is drawn from passing the newest tick.
func (s *stride) holdAt(newest int64) {
	if s.present > float64(newest) {
		s.present, s.from = float64(newest), newest-1
	}
}

// A gauge keeps the latest readings of a delay, in ticks.
type gauge struct {
	readings, sorted []float64
	taken            int
}

const gaugeWindow = 128

func (g *gauge) note(reading float64) {
	if len(g.readings) < gaugeWindow {
		g.readings = append(g.readings, reading)
	} else {
		oldest := &g.readings[g.taken%gaugeWindow]
		i, _ := slices.BinarySearch(g.sorted, *oldest)
		g.sorted, *oldest = slices.Delete(g.sorted, i, i+1), reading
	}
	i, _ := slices.BinarySearch(g.sorted, reading)
	g.sorted = slices.Insert(g.sorted, i, reading)
	g.taken++
}

// covering is the delay that is enough for a share of the readings. Those of a stall that has
// cleared count for no more than slack beyond the latest.
func (g *gauge) covering(share, slack float64) float64 {
	latest := g.readings[(g.taken-1)%gaugeWindow]
	return min(g.sorted[int(share*float64(len(g.sorted)-1)+0.5)], latest+slack)
}

// steer moves a delay towards the one that is wanted, by running a little fast or slow for
// the ticks that have passed. One that is out by more than far runs at half speed.
func steer(delay, wanted, elapsed, far float64) float64 {
	pace, gap := 0.03, math.Abs(wanted-delay)
	if gap > far {
		pace = 0.5
	} else if gap > far/8 {
		pace = 0.08
	}
	return delay + math.Copysign(min(gap, pace*elapsed), wanted-delay)
}
