package vectors

import (
	"cmp"
	"encoding/hex"
	"testing"
	"time"

	"github.com/tandem/tandem/motion"
)

func TestPoses(t *testing.T) {
	var poses []object
	var longest []byte
	for _, c := range []struct {
		name      string
		precision float64
		pose      motion.Pose
	}{
		{"the origin", 0, motion.Pose{}},
		{"at rest", 0, motion.Pose{Position: motion.Vec3{X: 1.5, Y: -0.002}}},
		{"beyond 32 bits", 0, motion.Pose{Position: motion.Vec3{X: 6378137.123, Y: -90000000.5, Z: 0.001}}},
		{"in pixels", 0.1, motion.Pose{Position: motion.Vec3{X: 1280.3, Y: 720.7}, Rotation: motion.Quat{Z: 0.6, W: 0.8}}},
		{"in quarters", 0.25, motion.Pose{Position: motion.Vec3{Z: -3.25}}},
		{"x is largest, and negative", 0, motion.Pose{Rotation: motion.Quat{X: -0.8, Y: 0.36, Z: 0.48}}},
		{"y is largest", 0, motion.Pose{Rotation: motion.Quat{Y: 0.96, W: -0.28}}},
		{"z is largest", 0, motion.Pose{Rotation: motion.Quat{X: 0.28, Z: 0.96}}},
		{"moving", 0, motion.Pose{Position: motion.Vec3{X: 1, Y: 2, Z: 3}, Velocity: motion.Vec3{X: 8, Z: -1.6}}},
		{"dressed", 0, motion.Pose{
			Position: motion.Vec3{X: 4}, Animation: motion.Animation{ID: 300, Time: 1250 * time.Millisecond, Speed: 1.5},
			Numbers: [4]float64{0.5, 0, -1234.567, 1}, Data: "Küche 部屋 🐶",
		}},
	} {
		packet, err := motion.NewSender(rate, motion.Options{Precision: c.precision}).Set(time.Second, c.pose)
		receiver := motion.NewReceiver(rate, motion.Options{Predict: true})
		if err := cmp.Or(err, receiver.Receive(time.Second, time.Second, packet)); err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		shown, _ := receiver.At(time.Second)
		poses = append(poses, object{
			"name": c.name, "precision": cmp.Or(c.precision, 0.001), "set": describe(c.pose), "packet": hex.EncodeToString(packet), "shown": describe(shown),
		})
		longest = packet
	}
	refused := []string{"8031ee0ec000", "8231ee0ec000", "8331ee0ec000"} // other versions
	for length := range longest {
		refused = append(refused, hex.EncodeToString(longest[:length]))
	}
	for _, packet := range refused {
		if motion.NewReceiver(rate, motion.Options{}).Receive(0, 0, fromHex(t, packet)) == nil {
			t.Errorf("%s is taken", packet)
		}
	}
	hold(t, "poses.json", object{"poses": poses, "malformed": refused})
}

func describe(p motion.Pose) object {
	return object{
		"position": xyz(p.Position), "rotation": xyzw(cmp.Or(p.Rotation, motion.Quat{W: 1})), "velocity": xyz(p.Velocity),
		"animation": object{"id": p.Animation.ID, "time_ms": p.Animation.Time.Milliseconds(), "speed": p.Animation.Speed},
		"numbers":   rounded(p.Numbers[:]...), "data": hex.EncodeToString([]byte(p.Data)),
	}
}
