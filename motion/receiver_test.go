package motion_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/motion"
)

// looping is a ship that flies a vertical loop at 300 m/s, and rolls.
func looping(centre motion.Vec3) func(float64) motion.Pose {
	return func(s float64) motion.Pose {
		pitch := motion.AxisAngle(motion.Vec3{X: 1}, 0.75*s)
		return motion.Pose{Position: centre.Add(pitch.Rotate(motion.Vec3{Y: -400})), Rotation: pitch.Mul(motion.Angle(s))}
	}
}

func strolling(s float64) motion.Pose {
	return motion.Pose{Position: motion.Vec3{X: 4 * math.Sin(s), Z: 2 * math.Sin(1.7*s)}, Rotation: motion.AxisAngle(motion.Vec3{Y: 1}, s)}
}

func TestAShipFarFromTheOriginIsAsSmoothAsOneNearIt(t *testing.T) {
	inBothModes(t, func(t *testing.T, options motion.Options) {
		var jolts []float64
		for _, centre := range []motion.Vec3{{}, {X: 100_000, Y: -100_000, Z: 100_000}} {
			ship := looping(centre)
			miss, angle, jolt := worstMiss(usualWire(options, 20*time.Second).play(t, ship), 2*time.Second, ship)
			// It moves 5 m in a frame.
			if miss > 0.03 || jolt > 0.03 || angle > 0.5*degree {
				t.Errorf("at %v it is off by %.3f m and %.2f°, with a jolt of %.3f m", centre, miss, angle/degree, jolt)
			}
			jolts = append(jolts, jolt)
		}
		if jolts[1] > jolts[0]+0.001 {
			t.Errorf("the jolt is %.4f m near the origin and %.4f m far from it", jolts[0], jolts[1])
		}
	})
}

func TestPredictionFollowsABendThroughAGap(t *testing.T) {
	w := usualWire(motion.Options{Predict: true}, 6*time.Second)
	w.lost = func(sent time.Duration) bool { return sent > 5*time.Second && sent < 5400*time.Millisecond }
	ship := looping(motion.Vec3{})
	// A line would miss by 20 m, and a parabola by 2.
	if miss, _, _ := worstMiss(w.play(t, ship), 2*time.Second, ship); miss > 0.5 {
		t.Errorf("it misses by %.2f m", miss)
	}
}

func TestWhatIsShownDoesNotDependOnTheReceiversFrameRate(t *testing.T) {
	inBothModes(t, func(t *testing.T, options motion.Options) {
		zigzag := func(s float64) motion.Pose { return atX(math.Abs(math.Mod(9*s, 4) - 2)) }
		play := func(fps int) []still {
			w := usualWire(options, 10*time.Second)
			w.fps, w.lost = fps, func(sent time.Duration) bool { return sent%(700*time.Millisecond) > 540*time.Millisecond }
			return w.play(t, zigzag)
		}
		fast := play(720)
		for _, fps := range []int{15, 30, 60, 144} {
			for _, s := range play(fps)[2:] {
				i := slices.IndexFunc(fast, func(f still) bool { return f.now == s.now })
				if apart(s.Pose, fast[i].Pose) > 0.0005 {
					t.Fatalf("at %v, %d frames a second show %v and 720 show %v", s.now, fps, s.Position, fast[i].Position)
				}
			}
		}
	})
}

func TestTheSamePathShowsAtEveryFrameRateAndSendRate(t *testing.T) {
	for _, rate := range []int{2, 5, 10, 20, 60, 120} {
		for _, fps := range []int{10, 24, 30, 60, 75, 144, 240, 1000} {
			w := usualWire(motion.Options{}, 12*time.Second)
			w.rate, w.senderFPS = rate, fps
			if miss, _, _ := worstMiss(w.play(t, strolling), 4*time.Second, strolling); miss > 0.008 {
				t.Errorf("interpolated from %d updates and %d frames a second, it is off by %.4f m", rate, fps, miss)
			}
			w.options.Predict = true
			// A forecast errs with the square of how far ahead it is, where the stroll turns back.
			ahead := 1/float64(rate) + 1/float64(fps) + 0.05
			if miss, _, _ := worstMiss(w.play(t, strolling), 4*time.Second, strolling); miss > 0.005+3*ahead*ahead {
				t.Errorf("predicted from %d updates and %d frames a second, it is off by %.4f m", rate, fps, miss)
			}
		}
	}
}

func bouncing(s float64) motion.Pose {
	t := math.Mod(s, 23.0/60)
	return motion.Pose{Position: motion.Vec3{X: s, Y: 20 * t * (23.0/60 - t)}}
}

func TestABounceBetweenTwoUpdatesIsShownAndNeverGoesThroughTheFloor(t *testing.T) {
	w := usualWire(motion.Options{}, 5*time.Second)
	w.rate, w.fps = 10, 500
	film := w.play(t, bouncing)
	lowest := slices.MinFunc(film, func(a, b still) int { return int(1e6 * (a.Position.Y - b.Position.Y)) })
	if miss, _, _ := worstMiss(film, time.Second, bouncing); miss > 0.003 || lowest.Position.Y < -0.001 {
		t.Errorf("it is off by %.4f m, and sinks to %.4f", miss, lowest.Position.Y)
	}
}

func TestBrakingDoesNotReverseButAJumpComesDown(t *testing.T) {
	moving := func(x, speed float64) motion.Pose {
		return motion.Pose{Position: motion.Vec3{X: x}, Velocity: motion.Vec3{X: speed}}
	}
	receiver, last := told(t, motion.Options{Predict: true}, 100*time.Millisecond, moving(0, 10), moving(0.7, 4)), 0.0
	for now := 100 * time.Millisecond; now < 2*time.Second; now += 10 * time.Millisecond {
		pose, _ := receiver.At(now)
		if pose.Position.X < last-1e-9 || pose.Position.X > 0.84 {
			t.Fatalf("at %v the braking kart goes from %v to %v", now, last, pose.Position.X)
		}
		last = pose.Position.X
	}

	hopping := func(s float64) motion.Pose {
		t := math.Mod(s, 1)
		return atX(10 * t * (1 - t))
	}
	w := usualWire(motion.Options{Predict: true}, 3700*time.Millisecond)
	w.lost = func(sent time.Duration) bool { return sent > 3400*time.Millisecond }
	if film := w.play(t, hopping); film[len(film)-1].Velocity.X > -1 {
		t.Errorf("past the top of its jump it moves at %v", film[len(film)-1].Velocity)
	}
}

func TestAnObjectThatSetsOffAfterALongRestStaysPutUntilThen(t *testing.T) {
	walk := func(s float64) motion.Pose { return atX(max(s-10, 0) * 5) }
	w := usualWire(motion.Options{Delay: 300 * time.Millisecond}, 12*time.Second)
	w.lost = func(sent time.Duration) bool { return sent == 10050*time.Millisecond }
	film := w.play(t, walk)
	first := film[slices.IndexFunc(film, func(s still) bool { return s.Position.X != 0 })]
	if miss, _, _ := worstMiss(film, 0, walk); miss > 0.06 || first.of < 9950*time.Millisecond || w.packets > 42 {
		t.Errorf("it sets off at %v and is off by %.3f m, with %d packets", first.of, miss, w.packets)
	}
}

func TestAVelocityThatTheObjectDoesNotKeepToIsIgnored(t *testing.T) {
	againstAWall := func(s float64) motion.Pose {
		return motion.Pose{Position: motion.Vec3{X: min(5*s, 5)}, Velocity: motion.Vec3{X: 5}}
	}
	w := usualWire(motion.Options{Predict: true}, 5*time.Second)
	if miss, _, _ := worstMiss(w.play(t, againstAWall), 1500*time.Millisecond, againstAWall); miss > 0.001 || w.packets > 25 {
		t.Errorf("it is shown %.3f m into the wall, with %d packets", miss, w.packets)
	}
}

func TestAToleranceSendsLessAndKeepsWithinIt(t *testing.T) {
	w := usualWire(motion.Options{Predict: true, Tolerance: 0.1}, 30*time.Second)
	miss, angle, _ := worstMiss(w.play(t, strolling), time.Second, strolling)
	// It strays on while the update is under way.
	if miss > 0.25 || angle > 3*degree || w.packets > 30*20/5 {
		t.Errorf("it is off by %.3f m and %.1f°, with %d packets", miss, angle/degree, w.packets)
	}
	w = usualWire(w.options, 30*time.Second)
	cruise := func(s float64) motion.Pose { return atX(7 * min(s, 20)) }
	if film := w.play(t, cruise); w.packets > 30 || apart(film[len(film)-1].Pose, cruise(30)) > 0.001 {
		t.Errorf("a straight line takes %d packets, and ends at %v", w.packets, film[len(film)-1].Position)
	}
}

func TestAnimationsChangeAtTheirMomentEvenBetweenUpdates(t *testing.T) {
	// A blink of two frames falls between two updates, and the packet after it is lost.
	acting := func(s float64) motion.Pose {
		pose, frame := atX(s), math.Floor(s*60+1e-6)
		pose.Animation = motion.Animation{ID: 1, Time: time.Duration(s * 0.5e9), Speed: 0.5}
		if frame >= 61 {
			pose.Animation = motion.Animation{ID: 2, Time: time.Duration((s - 61.0/60) * 1e9), Speed: 1}
		}
		if frame >= 63 {
			pose.Animation = motion.Animation{ID: 3, Time: time.Duration(math.Mod(s-63.0/60+1e-7, 0.5) * 1e9), Speed: 1}
		}
		pose.Numbers[1], pose.Data = 2*s, strings.Repeat("é", int(s))
		return pose
	}
	w := usualWire(motion.Options{Delay: 200 * time.Millisecond}, 3*time.Second)
	w.fps, w.lost = 233, func(sent time.Duration) bool { return sent == 1050*time.Millisecond }
	wrong := 0
	for _, s := range w.play(t, acting)[60:] {
		truth := acting(s.of.Seconds())
		if s.Animation.ID != truth.Animation.ID || (s.Animation.Time-truth.Animation.Time).Abs() > 2*time.Millisecond {
			wrong++
		}
		if math.Abs(s.Numbers[1]-truth.Numbers[1]) > 0.001 || s.Data != truth.Data && s.Data != acting(s.of.Seconds()-0.05).Data {
			t.Fatalf("at %v it has %v and %q", s.of, s.Numbers, s.Data)
		}
	}
	// A cue's time is rounded to a millisecond, so a frame may just catch one.
	if wrong > 2 {
		t.Errorf("%d frames show the wrong animation", wrong)
	}
}

func TestTheTwoEndsClocksNeedNotAgreeToInterpolate(t *testing.T) {
	for _, offset := range []time.Duration{-time.Hour, 1000 * time.Hour} {
		w := usualWire(motion.Options{}, 5*time.Second)
		w.lateness = offset
		receiver := motion.NewReceiver(20, w.options)
		for i, p := range w.send(t, strolling) {
			if err := receiver.Receive(p.arrives, p.written, p.bytes); err != nil {
				t.Fatal(err)
			}
			pose, _ := receiver.At(p.arrives)
			if behind := p.written - receiver.Time(); i > 20 && (behind > 60*time.Millisecond || apart(pose, strolling(receiver.Time().Seconds())) > 0.002) {
				t.Fatalf("with clocks %v apart it shows %v, %v behind", offset, pose.Position, behind)
			}
		}
	}
}

func TestWrongOptionsAreNamed(t *testing.T) {
	for want, options := range map[string]motion.Options{
		"Precision": {Precision: -1}, "Delay": {Delay: time.Hour}, "Predict": {Predict: true, Delay: 1},
		"Limit": {Limit: -1}, "Fade": {Fade: -1}, "Tick": {Tick: time.Minute}, "TopSpeed": {TopSpeed: math.NaN()}, "Tolerance": {Tolerance: -1},
	} {
		_, sending := motion.NewSender(20, options).Set(0, motion.Pose{})
		for _, err := range []error{sending, motion.NewReceiver(20, options).Receive(0, 0, nil)} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("a wrong %s gives %v", want, err)
			}
		}
	}
	if _, err := motion.NewSender(0, motion.Options{}).Set(0, motion.Pose{}); err == nil {
		t.Error("a rate of 0 is taken")
	}
}

func TestAStartAtFullSpeedIsNotShownEarly(t *testing.T) {
	for frame := range 3 {
		start := nth(120+frame, 60).Seconds()
		dash := func(s float64) motion.Pose { return atX(6 * max(s-start, 0)) }
		if miss, _, _ := worstMiss(usualWire(motion.Options{}, 3*time.Second).play(t, dash), 0, dash); miss > 0.002 {
			t.Errorf("a start at %.3f s is off by %.3f m", start, miss)
		}
	}
}

func TestAStopIsToldAgainInCaseItIsLost(t *testing.T) {
	sender, told := motion.NewSender(20, motion.Options{}), time.Duration(0)
	for frame := range 180 {
		now := nth(frame, 60)
		if packet, _ := sender.Set(now, atX(5*min(now.Seconds(), 1))); packet != nil {
			told = now - time.Second
		}
	}
	if told < 100*time.Millisecond || told > 150*time.Millisecond {
		t.Errorf("its last packet is %v after the stop", told)
	}
}
