package motion_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tandem/tandem/internal/seeded"
	"github.com/tandem/tandem/motion"
)

func TestEveryPartOfAPoseArrivesWithinItsPrecision(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		precision := rapid.SampledFrom([]float64{1e-6, 0.001, 0.003, 0.01, 0.25, 1}).Draw(t, "precision")
		number := func(most float64) float64 { return rapid.Float64Range(-most, most).Draw(t, "number") }
		vector := func(most float64) motion.Vec3 { return motion.Vec3{X: number(most), Y: number(most), Z: number(most)} }
		sent := motion.Pose{
			Position: vector(1e11 * precision), Velocity: vector(1e6 * precision), Rotation: motion.AxisAngle(vector(1), number(7)),
			Animation: motion.Animation{ID: rapid.IntRange(0, 65535).Draw(t, "id"), Time: time.Duration(number(1e15)), Speed: number(1000)},
			Numbers:   [4]float64{number(1e9), 0, number(1), 0}, Data: string(rapid.SliceOfN(rapid.Byte(), 0, 255).Draw(t, "data")),
		}
		packet, err := motion.NewSender(20, motion.Options{Precision: precision}).Set(time.Hour, sent)
		// The packet names its precision.
		receiver := motion.NewReceiver(20, motion.Options{Predict: true})
		if err != nil || receiver.Receive(time.Hour, time.Hour, packet) != nil {
			t.Fatalf("%v, or %x does not decode", err, packet)
		}
		got, _ := receiver.At(time.Hour)
		if apart(got, sent) > precision || got.Rotation.AngleTo(sent.Rotation) > 0.15*degree || got.Velocity.Sub(sent.Velocity).Len() > 16*precision ||
			got.Animation.ID != sent.Animation.ID || (got.Animation.Time-sent.Animation.Time).Abs() > time.Millisecond || math.Abs(got.Animation.Speed-sent.Animation.Speed) > 0.002 ||
			math.Abs(got.Numbers[0]-sent.Numbers[0]) > 0.001 || math.Abs(got.Numbers[2]-sent.Numbers[2]) > 0.001 || got.Data != sent.Data {
			t.Fatalf("sent %+v\ngot  %+v", sent, got)
		}
		for length := range len(packet) {
			if motion.NewReceiver(20, motion.Options{}).Receive(0, 0, packet[:length]) == nil {
				t.Fatalf("%d of its %d bytes decode", length, len(packet))
			}
		}
	})
}

// The example in docs/protocol-motion.md.
func TestAPoseHasTheDocumentedBytes(t *testing.T) {
	packet, _ := motion.NewSender(20, motion.Options{}).Set(0, motion.Pose{Position: motion.Vec3{X: 1.5, Y: -0.002}})
	if got := fmt.Sprintf("% x", packet); got != "81 31 ee 0e c0 00" {
		t.Errorf("it is %s", got)
	}
}

func FuzzPosePacket(f *testing.F) {
	dressed := func(s float64) motion.Pose {
		pose := looping(motion.Vec3{})(s)
		pose.Animation, pose.Numbers[0], pose.Data = motion.Animation{ID: int(20 * s), Speed: 2}, s, "hat"
		return pose
	}
	parcels := usualWire(motion.Options{}, 300*time.Millisecond).send(f, dressed)
	for i := 1; i < len(parcels); i++ {
		f.Add(parcels[i-1].bytes, parcels[i].bytes, uint16(50), i%2 == 0)
	}
	f.Fuzz(func(t *testing.T, first, second []byte, gap uint16, predict bool) {
		receiver := motion.NewReceiver(20, motion.Options{Predict: predict, TopSpeed: float64(gap % 3)})
		for i, packet := range [][]byte{first, second, first} {
			at := time.Duration(i) * time.Duration(gap) * time.Millisecond
			_ = receiver.Receive(at, at, packet)
			for frame := range 12 {
				pose, _ := receiver.At(at + time.Duration(frame)*time.Duration(gap)*time.Millisecond/12)
				if text := fmt.Sprint(pose.Position, pose.Rotation, pose.Velocity, pose.Numbers, pose.Animation.Speed); strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
					t.Fatalf("it shows %+v", pose)
				}
			}
		}
	})
}
