package motion

import (
	"time"

	"github.com/tandem/tandem"
)

// A new owner's model makes up its delay over this many times that delay, so that it
// starts at no more than one and a half times the body's speed.
const catchUpSpan = 4

// A syncedBody is one object of an InputSync. It passes between this peer's sender
// and the receiver as the object changes hands.
type syncedBody[S, I any] struct {
	object tandem.Object
	body   S
	// sender is nil unless this peer drives the object.
	sender   *InputSender[S, I]
	receiver *InputReceiver[S, I]
	// pose is the receiver's for this frame, if shown is set.
	pose  Pose
	shown bool
	// forgotten is set if the next pose does not follow on from the last.
	forgotten bool
	gone      bool
	goneAt    time.Duration
}

func (b *syncedBody[S, I]) following() bool { return b.sender == nil && b.shown }

func (b *syncedBody[S, I]) drawn(now time.Duration) (Pose, bool) {
	if b.sender != nil && b.sender.started {
		return b.sender.At(now)
	}
	return b.pose, b.shown
}

func (b *syncedBody[S, I]) follow(now time.Duration) {
	if b.sender != nil {
		return
	}
	if b.pose, b.shown = b.receiver.At(now); b.shown {
		b.pose.Teleport, b.forgotten = b.pose.Teleport || b.forgotten, false
		b.receiver.player.rules.copyBody(&b.body, &b.receiver.player.body, b.receiver.state)
	}
}

func (b *syncedBody[S, I]) forget() {
	b.forgotten = b.forgotten || b.shown
	b.sender, b.receiver, b.shown = nil, b.receiver.player.rules.newReceiver(), false
}

// takeOver carries on from the last owner's body, brought up to the present.
func (b *syncedBody[S, I]) takeOver(now time.Duration) {
	p := &b.receiver.player
	b.sender = p.rules.newSender()
	if len(p.marks) == 0 {
		return
	}
	behind := min(now-p.shown, inputLeap)
	p.playTo(max(now, p.rules.timeOf(p.marks[len(p.marks)-1].tick)))
	p.rules.copyBody(&b.body, &p.body, b.receiver.state)
	b.sender.encoder.cuts = p.cuts
	if b.shown && !p.tween.uncut {
		present := p.tween.body(now)
		b.sender.tween.slip.add(now, p.rules.Fade, &b.pose, &present)
		b.sender.tween.slip.least = catchUpSpan * behind
	} else {
		b.sender.tween.uncut = b.shown
	}
}

// letGo has the receiver carry on from the present, and fall back to its delay gently.
func (b *syncedBody[S, I]) letGo(now time.Duration) {
	if !b.object.InSight() {
		b.forget()
	}
	sender, r := b.sender, b.receiver
	if b.sender = nil; sender == nil || len(r.player.marks) == 0 {
		return
	}
	r.delay.current, r.now, r.running, r.player.started = 0, now, true, false
	if !sender.started {
		r.player.playTo(now)
		return
	}
	// What was drawn last is where the model eases from.
	at := min(now, sender.tween.start+sender.tween.tick)
	r.player.playTo(at)
	drawn, played := sender.tween.model(now, at), r.player.tween.body(at)
	r.player.tween.slip.add(at, sender.tween.fade, &drawn, &played)
	b.pose, b.shown, r.shown = drawn, true, at
}

// reached reports whether the object has been drawn at a moment, or never will be.
func (b *syncedBody[S, I]) reached(moment time.Duration) bool {
	return moment == 0 || !b.following() || moment <= b.receiver.Time()
}
