package vectors

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem/motion"
)

const (
	rate          = 20
	start, length = 10 * time.Second, 4 * time.Second
	// Times are whole microseconds, which every language holds exactly.
	senderFrame, receiverFrame = 16667 * time.Microsecond, 27001 * time.Microsecond
)

type parcel struct {
	arrived, written time.Duration
	packet           []byte
}

func (p parcel) MarshalJSON() ([]byte, error) {
	return json.Marshal([]any{p.arrived.Microseconds(), p.written.Microseconds(), hex.EncodeToString(p.packet)})
}

// A link takes 40 to 100 ms, loses one packet in eight and all through one outage, and repeats some.
type link struct {
	random  *rand.Rand
	outage  time.Duration
	parcels []parcel
}

func newLink(seed uint64, outage time.Duration) *link {
	return &link{random: rand.New(rand.NewPCG(seed, 0)), outage: start + outage}
}

func (l *link) send(now, written time.Duration, packet []byte) {
	if l.random.IntN(8) == 0 || now >= l.outage && now < l.outage+300*time.Millisecond {
		return
	}
	for copies := 1 + l.random.IntN(20)/19; copies > 0; copies-- {
		arrived := now + time.Duration(40_000+l.random.IntN(60_000))*time.Microsecond
		l.parcels = append(l.parcels, parcel{arrived, written, slices.Clone(packet)})
	}
	slices.SortStableFunc(l.parcels, func(a, b parcel) int { return cmp.Compare(a.arrived, b.arrived) })
}

type receiver interface {
	Receive(arrived, written time.Duration, packet []byte) error
	At(now time.Duration) (motion.Pose, bool)
}

// draw returns a row for each frame, and keeps now at the frame's time.
func (l *link) draw(t *testing.T, r receiver, now *time.Duration) (frames [][]float64) {
	t.Helper()
	parcels := l.parcels
	for *now = start; *now < start+length+time.Second; *now += receiverFrame {
		for ; len(parcels) > 0 && parcels[0].arrived <= *now; parcels = parcels[1:] {
			if err := r.Receive(parcels[0].arrived, parcels[0].written, parcels[0].packet); err != nil {
				t.Fatal(err)
			}
		}
		row := []float64{float64(now.Microseconds())}
		if pose, ok := r.At(*now); ok {
			row = slices.Concat(row, xyz(pose.Position), xyzw(cmp.Or(pose.Rotation, motion.Quat{W: 1})), []float64{0})
			if pose.Teleport {
				row[len(row)-1] = 1
			}
		}
		frames = append(frames, row)
	}
	return frames
}
