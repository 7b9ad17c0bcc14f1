package preview

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/trace"
	"github.com/tandem/tandem/motion"
)

// play has the sender play the trace from now on, and returns what the receiver shows.
func (s *stage) play(ctx context.Context) (showing, error) {
	start, length, before := s.world.Now(), s.Trace.Duration(), s.sender.Stats()
	s.receiver.host.SetLink(s.Link.From(s.Trace.Start() - start))
	senderRoom, receiverRoom := s.sender.Room(), s.receiver.Room()
	player := s.Trace.Player(s.Teleports)
	shown := showing{method: "Tandem"}
	// roomTimes is the sender's room time at each of its frames.
	var roomTimes []time.Duration
	for i := 0; s.frameTime(i) <= length; i++ {
		at, err := s.frameTime(i), ctx.Err()
		if err != nil {
			return showing{}, err
		}
		s.runFrame(&s.sender, start+at, func() {
			roomTimes = append(roomTimes, senderRoom.Time())
			err = s.sender.tracker.Set(senderRoom.Object(s.object), toMotion(player.Frame(at)))
		})
		if err != nil {
			return showing{}, fmt.Errorf("at t=%.3f %w; a coarser precision reaches further", (s.Trace.Start() + at).Seconds(), err)
		}
		if at += s.phase; at > length {
			break
		}
		s.runFrame(&s.receiver, start+at, func() {
			object := receiverRoom.Object(s.object)
			if pose, ok := s.receiver.tracker.Get(object); ok {
				// The delay is worked out below, from the room time that is kept in its place.
				shown.frames = append(shown.frames, frame{at, s.receiver.tracker.Time(object), fromMotion(pose)})
			}
		})
		if receiverRoom.Err() != nil {
			return showing{}, fmt.Errorf("at t=%.3f the link has been down for so long that the receiver is out of the room; use a link with shorter outages", (s.Trace.Start() + at).Seconds())
		}
	}
	s.runUntil(start + length)
	after := s.sender.Stats()
	shown.packets, shown.bytes = after.PacketsSent-before.PacketsSent, after.BytesSent-before.BytesSent
	for i := range shown.frames {
		if f := &shown.frames[i]; s.Options.Predict {
			f.delay = 0
		} else {
			f.delay = f.at - s.traceTime(roomTimes, f.delay)
		}
	}
	return shown, nil
}

// traceTime returns when the sender's clock showed a room time. So whatever the
// receiver's clock is wrong by counts as delay.
func (s *stage) traceTime(roomTimes []time.Duration, roomTime time.Duration) time.Duration {
	i, _ := slices.BinarySearch(roomTimes, roomTime)
	if i == 0 || i == len(roomTimes) {
		i = max(i-1, 0)
		return s.frameTime(i) + roomTime - roomTimes[i]
	}
	share := float64(roomTimes[i]-roomTime) / float64(roomTimes[i]-roomTimes[i-1])
	return s.frameTime(i) - time.Duration(share*float64(s.frameTime(i)-s.frameTime(i-1)))
}

func toMotion(pose trace.Pose, teleported bool) motion.Pose {
	p := pose.Position
	return motion.Pose{Position: motion.Vec3{X: p[0], Y: p[1], Z: p[2]}, Rotation: toQuat(pose.Rotation), Teleport: teleported}
}

func toQuat(q [4]float64) motion.Quat { return motion.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]} }

func fromMotion(pose motion.Pose) trace.Pose {
	p, q := pose.Position, cmp.Or(pose.Rotation, motion.Quat{W: 1})
	return trace.Pose{Position: [3]float64{p.X, p.Y, p.Z}, Rotation: [4]float64{q.X, q.Y, q.Z, q.W}}
}
