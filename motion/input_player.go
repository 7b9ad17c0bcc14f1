package motion

import (
	"slices"
	"time"
	"unsafe"
)

// mostInputMarks bounds what waits to be played: a change in every tick of the longest delay.
const mostInputMarks = 512

// An inputMark is a tick from which an input holds. That of a packet has the body too.
type inputMark[S, I any] struct {
	tick    inputTick
	input   I
	body    S
	hasBody bool
	cuts    byte
}

// An inputPlayer steps a body through what is known of its owner's ticks.
type inputPlayer[S, I any] struct {
	rules *rulebook[S, I]
	// marks are in order of time. The first has a body, and a replay starts from it.
	marks []inputMark[S, I]
	// passed counts the marks that have been played. rewind is set if one has since
	// come or gone at or before tick.
	passed          int
	started, rewind bool

	// The body at the start of tick, and at its end.
	tick      inputTick
	body, end S
	cuts      byte
	tween     tween
	shown     time.Duration
}

func (p *inputPlayer[S, I]) forgetFrom(tick inputTick) {
	for len(p.marks) > 0 && p.marks[len(p.marks)-1].tick >= tick {
		p.marks = p.marks[:len(p.marks)-1]
	}
	p.rewind = p.rewind || len(p.marks) < p.passed
}

// add reports whether the mark was news.
func (p *inputPlayer[S, I]) add(mark *inputMark[S, I]) bool {
	if len(p.marks) == 0 && !mark.hasBody || len(p.marks) > 0 && mark.tick <= p.marks[len(p.marks)-1].tick {
		return false
	}
	p.marks = append(p.marks, *mark)
	p.rewind = p.rewind || mark.tick <= p.tick
	if len(p.marks) > mostInputMarks {
		next := 1 + slices.IndexFunc(p.marks[1:], func(m inputMark[S, I]) bool { return m.hasBody })
		p.marks, p.rewind = slices.Delete(p.marks, 0, next), true
	}
	return true
}

func (p *inputPlayer[S, I]) playTo(at time.Duration) {
	switch {
	case !p.started:
		p.replay(at)
		p.started, p.rewind, p.tween.uncut, p.tween.slip = true, false, false, slip{}
	case at < p.shown:
		p.shown, p.rewind = at, true // the delay has leapt
	}
	if p.rewind {
		p.correct()
	}
	p.advance(at)
}

// correct works the shown moment out afresh, and leaves the model where it was drawn.
func (p *inputPlayer[S, I]) correct() {
	t := &p.tween
	was, cuts := *t, p.cuts
	p.replay(p.shown)
	p.rewind = false
	if p.cuts != cuts || t.cutAt != noCut && t.cutAt != was.cutAt {
		t.uncut, t.slip = true, slip{}
		return
	}
	t.cutAt, t.uncut, t.slip = was.cutAt, was.uncut, was.slip
	if before, after := was.body(p.shown), t.body(p.shown); before.Position != after.Position || before.Rotation != after.Rotation {
		t.slip.add(p.shown, t.fade, &before, &after)
	}
}

// replay starts again from the first mark.
func (p *inputPlayer[S, I]) replay(to time.Duration) {
	first := &p.marks[0]
	p.passed, p.end, p.cuts = 0, first.body, first.cuts
	p.tween.to, p.tween.cutAt = p.rules.Pose(&p.end), noCut
	p.enter(first.tick)
	p.advance(to)
}

func (p *inputPlayer[S, I]) advance(to time.Duration) {
	for goal := p.rules.tickAt(to); p.tick < goal; {
		switch {
		case !p.stopped():
			p.enter(p.tick + 1)
		case p.passed < len(p.marks):
			p.enter(min(goal, p.marks[p.passed].tick))
		default:
			p.enter(goal)
		}
	}
	p.shown = to
}

// stopped reports whether the owner has been silent for too long. A body at rest is
// silent too, but stopping makes no difference to it.
func (p *inputPlayer[S, I]) stopped() bool {
	return p.rules.timeOf(p.tick-p.marks[p.passed-1].tick) >= 2*p.rules.Heartbeat
}

// enter moves to the start of a tick, and works out its end.
func (p *inputPlayer[S, I]) enter(tick inputTick) {
	r, at := p.rules, p.rules.timeOf(tick)
	if p.passed < len(p.marks) && p.marks[p.passed].tick == tick {
		if mark := &p.marks[p.passed]; mark.hasBody {
			p.end = mark.body
			p.tween.snap(at, r.Pose(&p.end), mark.cuts != p.cuts)
			p.cuts = mark.cuts
			p.marks, p.passed = slices.Delete(p.marks, 0, p.passed), 0
		}
		p.passed++
	}
	p.tick, p.body = tick, p.end
	if p.stopped() {
		p.tween.to.Velocity, p.tween.to.Teleport = Vec3{}, false
		p.tween.next(at, p.tween.to)
		return
	}
	r.Step(&p.end, p.marks[p.passed-1].input, at)
	r.body.Round(unsafe.Pointer(&p.end))
	p.tween.next(at, r.Pose(&p.end))
}
