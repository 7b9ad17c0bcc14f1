package race

import (
	"math"
	"slices"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

// The stage is what is only for show. It watches the bodies as they are drawn, so another
// player's dust rises at the very tick of their landing, and nothing about it is sent.
type stage struct {
	actors  []*actor
	specks  []speck
	made    int
	seconds float64
}

// An actor is a runner as it is drawn.
type actor struct {
	player tandem.Player
	body   runner
	at     motion.Vec2
	// ticks is the run's clock in this frame.
	ticks  float64
	figure kit.Figure
	scarf  [7]motion.Vec2
	// camera follows it, and sinceCut is the seconds since it was put at the start.
	camera         motion.Vec2
	zoom, sinceCut float64
	nextDust       float64
	seen           bool
}

type speck struct {
	at, velocity     motion.Vec2
	colour           kit.Colour
	size, life, fall float64
}

const mostSpecks = 140

func (s *session) animate(elapsed float64) {
	st := &s.stage
	st.seconds += elapsed
	for object, pose := range s.runners.All() {
		body, player := s.runners.Body(object), s.pawns.PlayerOf(object)
		if body == nil || body.course() != s.course || !player.Exists() {
			continue
		}
		a := st.actorOf(player)
		if a == nil {
			a, pose.Teleport = &actor{player: player}, true
			st.actors = append(st.actors, a)
		}
		a.seen, a.at, a.ticks = true, pose.Position.Vec2(), pose.Numbers[0]
		if pose.Teleport {
			a.cut(body)
		}
		st.react(a, body)
		a.body = *body
		a.move(elapsed, st.seconds)
	}
	st.actors = slices.DeleteFunc(st.actors, func(a *actor) (gone bool) {
		gone, a.seen = !a.seen, false
		return gone
	})
	for i := range st.specks {
		p := &st.specks[i]
		p.velocity.Y -= p.fall * elapsed
		p.at, p.life = p.at.Add(p.velocity.Scale(elapsed)), p.life-elapsed
	}
	st.specks = slices.DeleteFunc(st.specks, func(p speck) bool { return p.life <= 0 })
}

func (st *stage) actorOf(player tandem.Player) *actor {
	for _, a := range st.actors {
		if a.player == player {
			return a
		}
	}
	return nil
}

func (a *actor) cut(body *runner) {
	a.body, a.sinceCut, a.zoom, a.camera = *body, 0, 1, a.at.Add(motion.Vec2{X: 1.5})
	a.figure = kit.Figure{Facing: 1, Stretch: 0.4}
	for i := range a.scarf {
		a.scarf[i] = a.at.Add(motion.Vec2{Y: 0.5})
	}
}

// react throws up what the change from the last frame's body calls for.
func (st *stage) react(a *actor, now *runner) {
	was, look := &a.body, now.course().look
	switch {
	case now.Finished && !was.Finished:
		for _, colour := range []kit.Colour{kit.Gold, kit.Paper, kit.ColourOf(a.player)} {
			st.burst(speck{a.at.Add(motion.Vec2{Y: 1.5}), motion.Vec2{X: now.Vel.X * 0.3, Y: 6}, colour, 0.13, 1.3, 12}, 12, 6)
		}
	case now.Strip > 0 && was.Strip == 0 && was.Vel.Y < -4:
		a.figure.Stretch = max(was.Vel.Y/40, -0.4)
		st.burst(speck{a.at, motion.Vec2{X: now.Vel.X * 0.2, Y: 1}, look.dust, 0.22, 0.45, 2}, 7, 2.5)
	case now.Vel.Y > was.Vel.Y+6:
		a.figure.Stretch = 0.35
		st.burst(speck{a.at, motion.Vec2{}, look.dust, 0.18, 0.35, 0}, 5, 2)
	case now.Snagged && !was.Snagged:
		a.figure.Stretch = 0.3
		st.burst(speck{a.at.Add(motion.Vec2{Y: 0.7}), motion.Vec2{Y: 3}, kit.Coral, 0.12, 0.5, 18}, 8, 4)
	case now.Strip > 0 && math.Abs(now.Vel.X) > runSpeed+1 && st.seconds > a.nextDust:
		a.nextDust = st.seconds + 0.035
		st.burst(speck{a.at, motion.Vec2{X: now.Vel.X * 0.25, Y: 1.6}, look.dust, 0.17, 0.4, 4}, 1, 1.2)
	}
}

func (st *stage) burst(p speck, count int, spread float64) {
	for range min(count, mostSpecks-len(st.specks)) {
		st.made += 2
		sin, cos := math.Sincos(2 * math.Pi * kit.Scatter(st.made))
		one := p
		one.velocity = p.velocity.Add(motion.Vec2{X: cos, Y: sin * 0.7}.Scale(spread * (0.3 + kit.Scatter(st.made+1))))
		st.specks = append(st.specks, one)
	}
}

func (a *actor) move(elapsed, seconds float64) {
	ease := func(value *float64, goal, rate float64) { *value += (goal - *value) * (1 - math.Exp(-rate*elapsed)) }
	r, f := &a.body, &a.figure
	facing, pace, stretch, lean := 1.0, 0.0, 0.025*math.Sin(seconds*4), r.Vel.X/60
	if r.FacingLeft {
		facing = -1
	}
	switch {
	case r.Sliding && r.Strip > 0:
		stretch, lean = -0.42, -math.Atan2(r.Vel.Y*facing, r.Vel.X*facing+0.01)
	case r.Sliding:
		stretch, lean = -0.25, 0.7*facing
	case r.Strip > 0:
		pace = min(math.Abs(r.Vel.X)/runSpeed, 1)
	default:
		stretch = min(math.Abs(r.Vel.Y)/90, 0.2)
	}
	ease(&f.Facing, facing, 16)
	ease(&f.Pace, pace, 16)
	ease(&f.Stretch, stretch, 14)
	ease(&f.Lean, min(max(lean, -0.9), 0.9), 18)
	f.Stride += min(math.Abs(r.Vel.X), 14) * 2.2 * elapsed
	f.Colour, f.Reaching = kit.ColourOf(a.player), r.Finished || r.Strip == 0 && !r.Sliding

	a.scarf[0] = a.at.Add(motion.Vec2{Y: 0.52 * (1 + f.Stretch)})
	for i := 1; i < len(a.scarf); i++ {
		ease(&a.scarf[i].X, a.scarf[i-1].X-0.07*f.Facing, 55)
		ease(&a.scarf[i].Y, a.scarf[i-1].Y-0.02+0.04*math.Sin(seconds*11-float64(i)), 55)
	}

	// The camera leads by the speed, and draws back with it.
	ease(&a.camera.X, a.at.X+1.5+r.Vel.X*0.47, 4)
	ease(&a.camera.Y, a.at.Y+min(r.Vel.Y, 8)*0.2, 4.5)
	ease(&a.zoom, 1/(1+max(math.Abs(r.Vel.X)-runSpeed, 0)/45), 1.5)
	a.sinceCut += elapsed
}
