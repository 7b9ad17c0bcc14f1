package couch_test

import (
	"math"
	"testing"
	"time"

	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/motion"
)

func at(x, y float64) motion.Vec2 { return motion.Vec2{X: x, Y: y} }

func rect(left, bottom, right, top float64) couch.Rect {
	return couch.Rect{Min: at(left, bottom), Max: at(right, top)}
}

func TestTheCameraFramesEverybodyWithinItsLimits(t *testing.T) {
	level := rect(0, 0, 200, 100)
	for story, c := range map[string]struct {
		bounds couch.Rect
		points []motion.Vec2
		want   couch.Rect
	}{
		"alone":                {level, []motion.Vec2{at(50, 50)}, rect(40, 45, 60, 55)},
		"side by side":         {level, []motion.Vec2{at(50, 50), at(86, 50)}, rect(48, 40, 88, 60)},
		"one above":            {level, []motion.Vec2{at(50, 50), at(50, 66)}, rect(30, 48, 70, 68)},
		"too far apart":        {level, []motion.Vec2{at(150, 50), at(10, 50)}, rect(92, 35, 152, 65)},
		"in a corner":          {level, []motion.Vec2{at(1, 99)}, rect(0, 90, 20, 100)},
		"in a tiny level":      {rect(0, 0, 4, 4), []motion.Vec2{at(1, 1)}, rect(-8, -3, 12, 7)},
		"with one lost in NaN": {couch.Rect{}, []motion.Vec2{at(math.NaN(), 0), at(0, 0)}, rect(-10, -5, 10, 5)},
	} {
		camera := couch.Camera{Margin: 2, MinHeight: 10, MaxHeight: 30, Bounds: c.bounds}
		same(t, story, camera.Frame(frame, 2, c.points...), c.want)
	}
}

func TestTheCameraMovesAlikeAtAnyFrameRate(t *testing.T) {
	after := func(rate int) couch.Rect {
		camera, view := couch.Camera{Margin: 3}, couch.Rect{}
		for i := 0; i <= 2*rate; i++ {
			view = camera.Frame(time.Second/time.Duration(rate), 2, at(0, 0), at(20+10*float64(i)/float64(rate), 0))
		}
		return view
	}
	near(t, "the centre, 200 ms behind", after(1000).Centre(), at(19+math.Exp(-10), 0))
	for _, rate := range []int{5, 25, 250} {
		near(t, "a corner", after(rate).Max, after(1000).Max)
	}
}

func TestTheCameraGlidesToANewcomerUnlessItIsCut(t *testing.T) {
	camera := couch.Camera{Margin: 5}
	camera.Frame(frame, 1)
	near(t, "the first view of anybody", camera.Frame(frame, 1, at(7, 0)).Centre(), at(7, 0))
	if view := camera.Frame(frame, 1, at(7, 0), at(47, 0)); view.Max.X > 14 || view.Max.X <= 12 {
		t.Fatalf("a frame later it shows %v", view)
	}
	near(t, "at rest with nobody", camera.Frame(time.Minute, 1).Centre(), at(27, 0))
	camera.Cut()
	near(t, "after a cut", camera.Frame(0, 1, at(-9, 9)).Centre(), at(-9, 9))
}

func TestViewportsTileTheScreen(t *testing.T) {
	wide, tall := rect(0, 44, 1280, 764), rect(0, 0, 720, 1280)
	same(t, "three", couch.Split(wide, 3, 4), []couch.Rect{rect(0, 44, 638, 402), rect(642, 44, 1280, 402), rect(0, 406, 1280, 764)})
	same(t, "two on a wide screen", couch.Split(wide, 2, 0)[1], rect(640, 44, 1280, 764))
	same(t, "two on a tall screen", couch.Split(tall, 2, 0)[1], rect(0, 640, 720, 1280))
	for _, screen := range []couch.Rect{wide, tall} {
		for players := 1; players <= couch.MaxPlayers; players++ {
			views, area := couch.Split(screen, players, 0), 0.0
			for i, view := range views {
				area += view.Size().X * view.Size().Y
				for j, other := range views {
					if other.Contains(view.Centre()) != (i == j) || !screen.Contains(view.Centre()) {
						t.Fatalf("%d players get %v", players, views)
					}
				}
			}
			near(t, "the count and the area", at(float64(len(views)), area), at(float64(players), 1280*720))
		}
	}
}

func TestTheLeashWarnsAndThenBringsAPlayerToWhereTheLeaderLastStood(t *testing.T) {
	leash := couch.Leash{Length: 20}
	for _, step := range []struct {
		second, leader, straggler float64
		inTheAir                  bool
		want                      []couch.Recall
	}{
		{0, 20, 0, false, nil},
		{1, 21, 0, false, []couch.Recall{{Player: 3, In: 3 * time.Second, To: at(21, 0)}}},
		{2, 21, 2, false, []couch.Recall{{Player: 3, In: 2 * time.Second, To: at(21, 0)}}},
		{3, 21, 9, false, nil},
		{4, 40, 9, false, []couch.Recall{{Player: 3, In: 3 * time.Second, To: at(40, 0)}}},
		{7, 43, 9, true, []couch.Recall{{Player: 3, Now: true, To: at(40, 0)}}},
		// A long flight leaves nowhere to land, until it ends.
		{8, 70, 40, true, []couch.Recall{{Player: 3, In: 3 * time.Second, To: at(70, 0)}}},
		{12, 75, 40, true, []couch.Recall{{Player: 3, To: at(70, 0)}}},
		{13, 80, 40, false, []couch.Recall{{Player: 3, Now: true, To: at(80, 0)}}},
	} {
		leader := couch.Place{Player: 2, At: at(step.leader, 0), Unsafe: step.inTheAir}
		got := leash.Update(time.Duration(step.second)*time.Second, leader, couch.Place{Player: 3, At: at(step.straggler, 0)})
		same(t, "the recalls", got, step.want)
	}
}
