package trace

import (
	"math"
	"time"
)

// A Teleport is a step between two rows that the object did not travel.
type Teleport struct {
	// From and To are the rows' times, since the first row.
	From, To time.Duration
}

// Teleports returns, in order, the steps that are both longer than distance and
// faster than speed.
func (tr *Trace) Teleports(distance, speed float64) []Teleport {
	var teleports []Teleport
	for row := 1; row < len(tr.times); row++ {
		from, to := tr.times[row-1], tr.times[row]
		if Distance(tr.poses[row-1].Position, tr.poses[row].Position) > max(distance, speed*(to-from).Seconds()) {
			teleports = append(teleports, Teleport{from, to})
		}
	}
	return teleports
}

// Distance is the length of the line from a to b.
func Distance(a, b [3]float64) float64 {
	x, y, z := a[0]-b[0], a[1]-b[1], a[2]-b[2]
	return math.Sqrt(x*x + y*y + z*z)
}

// A Player plays a trace frame by frame as a game would, never blending across a teleport.
type Player struct {
	cursor *Cursor
	ahead  []Teleport
}

// Player returns a player at the start of the trace, given its [Trace.Teleports].
func (tr *Trace) Player(teleports []Teleport) *Player { return &Player{tr.Cursor(), teleports} }

// Frame returns the pose at t, which never falls, and whether the object has
// teleported since the frame before.
func (p *Player) Frame(t time.Duration) (pose Pose, teleported bool) {
	for len(p.ahead) > 0 && p.ahead[0].To <= t {
		p.ahead, teleported = p.ahead[1:], true
	}
	if len(p.ahead) > 0 {
		t = min(t, p.ahead[0].From)
	}
	return p.cursor.At(t), teleported
}
