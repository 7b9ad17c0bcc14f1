package main

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/trace"
	"github.com/tandem/tandem/motion"
)

// A short run is the harder one, since the first snapshot weighs more in it.
func TestTheWorkloadsMeetTheirTargetsThroughTheServer(t *testing.T) {
	var out strings.Builder
	if err := run([]string{"--duration", "20s"}, &out); err != nil {
		t.Fatal(err)
	}
	if t.Log(out.String()); strings.Count(out.String(), ", met") != len(links)*len(standardColumns()) {
		t.Error("a target is missed")
	}
}

func TestARunThatLeavesAnythingOutDoesNotCount(t *testing.T) {
	for want, r := range map[string]result{
		"left 1 updates out": {exact: 1, snapshots: 1200, leftOut: 1},
		"only 600 of":        {exact: 1, snapshots: 600},
		"only 99.9000%":      {exact: 0.999, snapshots: 1200},
	} {
		if err := r.check(links[0], time.Minute); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %q", r, err, want)
		}
	}
}

func TestAnObjectThatIsAStepOffIsNotAsTheHostHasIt(t *testing.T) {
	from, to := trace.Pose{Rotation: [4]float64{3: 1}}, trace.Pose{Position: [3]float64{2}, Rotation: [4]float64{3: 1}}
	for o, want := range map[object]bool{
		{Pos: motion.Vec3{X: 1.0004}, Rot: motion.Quat{W: 1}}:             true,
		{Pos: motion.Vec3{X: 1.001}, Rot: motion.Quat{W: 1}}:              false,
		{Pos: motion.Vec3{X: 1}, Rot: motion.Quat{X: 0.002, W: 0.999998}}: false,
	} {
		if o.lies(&from, &to, 0.5) != want {
			t.Errorf("%v %v: want %v", o.Pos, o.Rot, want)
		}
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for want, arguments := range map[string][]string{
		"at least 5s": {"--duration", "1s"},
		"nowhere":     {"--traces", "nowhere"},
		"is no flag":  {"wander"},
	} {
		if err := run(arguments, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want %q", arguments, err, want)
		}
	}
}
