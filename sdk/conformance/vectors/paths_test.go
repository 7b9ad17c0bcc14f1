package vectors

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
)

const ferryID = 7

var up = motion.Vec3{Y: 1}

func ferry(now time.Duration) motion.Pose {
	s := (now - start).Seconds()
	return motion.Pose{Position: motion.Vec3{X: 100 + 2*s}, Rotation: motion.AxisAngle(up, 0.25*s), Velocity: motion.Vec3{X: 2}}
}

// Each movement is made up, and is a function of the seconds since its start.
var movements = []struct {
	name     string
	topSpeed float64
	pose     func(s float64) motion.Pose
}{
	{"a kart speeds up round a bend", 12, func(s float64) motion.Pose {
		angle := 0.4*s + 0.08*s*s
		return motion.Pose{Position: motion.Vec3{X: 10 * math.Cos(angle), Z: -10 * math.Sin(angle)}, Rotation: motion.AxisAngle(up, angle+2)}
	}},
	{"a runner hops, brakes and rests", 0, func(s float64) motion.Pose {
		hop, braked := math.Mod(min(s, 2.4), 0.8), min(max(s-2.4, 0), 1)
		return motion.Pose{Position: motion.Vec3{X: 6*min(s, 2.4) + 6*braked - 3*braked*braked, Y: 10 * hop * (0.8 - hop)}}
	}},
	{"a walker teleports twice, once in the outage", 0, func(s float64) motion.Pose {
		jumps := func(s float64) float64 { return math.Floor(s / 1.6) }
		return motion.Pose{
			Position: motion.Vec3{X: 3*s + 90*jumps(s), Z: math.Sin(2 * s)}, Rotation: motion.Angle(s),
			Teleport: s > 1 && jumps(s) != jumps(s-senderFrame.Seconds()),
		}
	}},
	{"a rider steps on a ferry and off", 0, func(s float64) motion.Pose {
		deck := ferry(start + time.Duration(s*float64(time.Second)))
		pose := motion.Pose{Position: deck.Position.Add(deck.Rotation.Rotate(motion.Vec3{X: 1, Z: 1.5*s - 3})), Rotation: deck.Rotation}
		if s > 1 && s < 3 {
			pose.Carrier = ferryID
		}
		return pose
	}},
}

func TestPaths(t *testing.T) {
	var paths []object
	for i, m := range movements {
		var now time.Duration
		options := motion.Options{TopSpeed: m.topSpeed, Carriers: func(tandem.ObjectID) (motion.Pose, bool) { return ferry(now), true }}
		sender, link := motion.NewSender(rate, options), newLink(uint64(i), 1500*time.Millisecond)
		var newest parcel
		for frame := range int(length / senderFrame) {
			now = start + time.Duration(frame)*senderFrame
			packet, err := sender.Set(now, m.pose((now - start).Seconds()))
			if err != nil {
				t.Fatal(err)
			}
			if packet != nil {
				newest = parcel{written: now, packet: slices.Clone(packet)}
			}
			if frame%3 == 0 {
				link.send(now, newest.written, newest.packet)
			}
		}
		var views []object
		for _, way := range []motion.Options{{}, {Delay: 150 * time.Millisecond}, {Predict: true}} {
			options.Predict, options.Delay = way.Predict, way.Delay
			frames := link.draw(t, motion.NewReceiver(rate, options), &now)
			views = append(views, object{"predict": way.Predict, "delay_ms": way.Delay.Milliseconds(), "frames": frames})
		}
		paths = append(paths, object{"name": m.name, "rate": rate, "top_speed": m.topSpeed, "packets": link.parcels, "views": views})
	}
	hold(t, "paths.json", object{"paths": paths})
}
