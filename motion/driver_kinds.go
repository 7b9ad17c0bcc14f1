package motion

import (
	"time"

	"github.com/tandem/tandem"
)

type driverFunc[S any] func(now time.Duration, body *S, teleport bool) (Pose, bool, error)

func (f driverFunc[S]) Drive(now time.Duration, body *S, teleport bool) (Pose, bool, error) {
	return f(now, body, teleport)
}

// InputDriver steps one body on this machine alone. input is asked once a frame: it
// reads a pad, or is a bot. It fails if the rules are incomplete, or S or I cannot be sent.
func InputDriver[S, I any](rules Rules[S, I], input func(body *S) I) (Driver[S], error) {
	sender, err := NewInputSender(rules)
	if err != nil {
		return nil, err
	}
	return driverFunc[S](func(now time.Duration, body *S, teleport bool) (Pose, bool, error) {
		if teleport {
			sender.Teleport()
		}
		_, _, err := sender.Set(now, body, input(body))
		pose, ok := sender.At(now)
		return pose, ok, err
	}), nil
}

// Driver follows an object over the network. While this peer owns the object, input
// drives it instead, for everybody; with nil, no key is held.
func (s *InputSync[S, I]) Driver(o tandem.Object, input func(body *S) I) Driver[S] {
	scratch := integersFor(s.rules.body)
	return driverFunc[S](func(_ time.Duration, body *S, teleport bool) (pose Pose, ok bool, err error) {
		if o.Mine() && o.Exists() {
			err = s.driveAvatar(o, body, teleport, input, scratch)
		} else if shown := s.Body(o); shown != nil {
			s.rules.copyBody(body, shown, scratch)
		}
		pose, ok = s.Get(o)
		return pose, ok, err
	})
}

func (s *InputSync[S, I]) driveAvatar(o tandem.Object, body *S, teleport bool, input func(*S) I, scratch []int64) error {
	b, err := s.own(o)
	if err != nil {
		return err
	}
	if teleport {
		b.sender.Teleport()
	} else if inherited := !b.sender.started && len(b.receiver.player.marks) > 0; inherited {
		s.rules.copyBody(body, &b.body, scratch)
	}
	var held I
	if input != nil {
		held = input(body)
	}
	b.body = *body
	err = s.Set(o, held)
	*body = b.body
	return err
}

// PoseDriver follows any source of poses. place, if not nil, makes the body match each
// pose, so that the next driver carries on from there.
func PoseDriver[S any](poses func(now time.Duration) (Pose, bool), place func(body *S, pose Pose)) Driver[S] {
	return driverFunc[S](func(now time.Duration, body *S, _ bool) (Pose, bool, error) {
		pose, ok := poses(now)
		if ok && place != nil {
			place(body, pose)
		}
		return pose, ok, nil
	})
}

// GhostDriver plays a ghost, whose first frame is at start. place is as for [PoseDriver].
func GhostDriver[S any](ghost *Ghost, start time.Duration, place func(body *S, pose Pose)) Driver[S] {
	last, playing := start, false
	return PoseDriver(func(now time.Duration) (Pose, bool) {
		pose := ghost.At(now - start)
		pose.Teleport = playing && ghost.Teleported(last-start, now-start)
		last, playing = now, true
		return pose, true
	}, place)
}
