package lab

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tandem/tandem/motion"
)

const frame = time.Second / 60

// scores are each method's once a pilot has flown for ten seconds over a link.
func scores(t *testing.T, l link, pilot func() motion.Pose) (mean [methods]score) {
	t.Helper()
	b := newBench(nil)
	b.link, b.link.random = l, rand.New(rand.NewPCG(1, 1))
	for range 600 {
		if err := b.run(frame, pilot()); err != nil {
			t.Fatal(err)
		}
	}
	for method := range mean {
		mean[method] = b.log.mean(method)
	}
	return mean
}

func botPilot() func() motion.Pose {
	s, passed := courses[2].grid(1), 0
	return func() motion.Pose {
		from, next := s.position, courses[2].next(passed)
		if s.fly(steer(&s, next, 1, 0), frame.Seconds()); next.crossed(from, s.position) {
			passed++
		}
		return s.pose()
	}
}

func TestEachMethodHasTheTraitsThatItsCaptionGivesIt(t *testing.T) {
	got := scores(t, newBench(nil).link, botPilot())
	raw, late, guess := got[unsmoothed], got[interpolated], got[predicted]
	if raw.age < 0.1 || raw.jolt < 10*late.jolt || raw.jolt < 5*guess.jolt {
		t.Errorf("no smoothing should be late and jump: %+v", got)
	}
	if late.offNow < raw.offNow || late.offThen > guess.offThen/5 {
		t.Errorf("interpolation should be later, and true to its moment: %+v", got)
	}
	if guess.age != 0 || guess.offNow == 0 || guess.offNow > raw.offNow/5 {
		t.Errorf("prediction should be on time, and a little wrong: %+v", got)
	}
}

func TestOnAStraightLineTheErrorFromNowIsTheSpeedTimesTheAge(t *testing.T) {
	pose := motion.Pose{Velocity: ahead.Scale(30)}
	got := scores(t, link{rate: 10, delay: 200}, func() motion.Pose {
		pose.Position.Z += 30 * frame.Seconds()
		return pose
	})
	for method, s := range got {
		if math.Abs(s.offNow-30*s.age) > 0.05 || s.offThen > 0.05 {
			t.Errorf("%s scores %+v", methodStyles[method].name, s)
		}
	}
	// The newest packet is as old as the delay, and half a period on average.
	if age := got[unsmoothed].age; math.Abs(age-0.25) > frame.Seconds() {
		t.Errorf("with no smoothing the ship is %.3f s old", age)
	}
}

func TestEachSliderMakesTheViewOlder(t *testing.T) {
	good := scores(t, link{rate: 20, delay: 50}, botPilot())[unsmoothed].age
	for _, worse := range []link{{rate: 4, delay: 50}, {rate: 20, delay: 300}, {rate: 20, delay: 50, jitter: 200}, {rate: 20, delay: 50, loss: 50}} {
		if age := scores(t, worse, botPilot())[unsmoothed].age; age < good+0.025 {
			t.Errorf("over %+v the view is %.3f s old, and over a good link %.3f", worse, age, good)
		}
	}
}
