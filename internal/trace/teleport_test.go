package trace

import (
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/table"
)

func TestAPlayerHoldsTheRowBeforeATeleportAndMarksTheFrameAfter(t *testing.T) {
	const ms = time.Millisecond
	// The first step is far but slow, the second fast but short, and the last takes no time.
	rows, err := table.Parse("a.csv", "t,x,y,z\n5,0,0,0\n6,10,0,0\n6.01,11,0,0\n6.11,50,0,0\n6.21,51,0,0\n6.21,0,0,0\n", columns...)
	if err != nil {
		t.Fatal(err)
	}
	tr, err := fromTable("a.csv", rows)
	if err != nil {
		t.Fatal(err)
	}
	teleports := tr.Teleports(2, 80)
	if want := []Teleport{{1010 * ms, 1110 * ms}, {1210 * ms, 1210 * ms}}; !slices.Equal(teleports, want) {
		t.Fatalf("the teleports are %v, want %v", teleports, want)
	}
	player := tr.Player(teleports)
	for _, want := range []struct {
		at     time.Duration
		x      float64
		marked bool
	}{{500 * ms, 5, false}, {1050 * ms, 11, false}, {1109 * ms, 11, false}, {1160 * ms, 50.5, true}, {1185 * ms, 50.75, false}, {1210 * ms, 0, true}} {
		if pose, marked := player.Frame(want.at); pose.Position[0] != want.x || marked != want.marked {
			t.Errorf("got x=%v and a mark of %v, want %+v", pose.Position[0], marked, want)
		}
	}
}

func TestTheDemoIsOneUnbrokenLapWithAJumpAndABounce(t *testing.T) {
	tr, takeOffs := Demo(), 0
	for i := 1; i < len(tr.poses); i++ {
		if tr.poses[i-1].Position[1] == 0 && tr.poses[i].Position[1] > 0 {
			takeOffs++
		}
	}
	gap := Distance(tr.At(0).Position, tr.At(tr.Duration()).Position)
	if teleports := tr.Teleports(0, 40); takeOffs < 2 || gap > 10 || len(teleports) > 0 || tr.Duration() < 15*time.Second {
		t.Errorf("it lasts %v, takes off %d times, ends %.1f m from its start and teleports at %v", tr.Duration(), takeOffs, gap, teleports)
	}
}
