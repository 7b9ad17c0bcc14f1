package isles

import (
	"math"
	"time"

	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

// The moves, which are the ids of a pose's Animation.
const (
	standing = iota
	running
	jumping
	landing
	rolling
	swinging
	reeling
	drowning
	fainting
)

// lasts is how many seconds a move takes, if it cannot be cut short.
var lasts = [...]float64{landing: 0.12, rolling: 0.42, swinging: 0.32, reeling: 0.4, drowning: 1.3, fainting: 1.3}

const (
	runSpeed, rollSpeed, mountSpeed = 6.0, 10.5, 9.5
	jumpSpeed, mountJump, gravity   = 9.6, 12.2, 30.0
	stepUp                          = 0.5
	// A jump may be pressed this long before landing, or after leaving an edge.
	forgiveness = 0.12
	saddle      = 0.75
)

// A body is a player as its own peer moves it.
type body struct {
	at, velocity vec3
	heading      float64
	move         int
	// These are in seconds: since the move began, since it left the ground, for which a
	// pressed jump still counts, until it may roll again, and for which nothing hurts it.
	moveTime, airTime, wantsJump, winded, safe float64
	jumps                                      int
	aboard, mounted, teleported                bool
}

func (b *body) dead() bool { return b.move == drowning || b.move == fainting }

// busy reports whether a move has to play out.
func (b *body) busy() bool { return b.move >= rolling && b.moveTime < lasts[b.move] }

func (b *body) begin(move int) { b.move, b.moveTime = move, 0 }

func (b *body) place(at vec3) {
	*b = body{at: at, heading: -math.Pi / 2, safe: 2, teleported: true}
}

// knock throws the body away from a blow.
func (b *body) knock(from vec2) {
	if !b.dead() && b.move != rolling && b.safe <= 0 {
		b.velocity = raised(polar(bearing(b.at.Vec2().Sub(from)), 8), 5)
		b.begin(reeling)
	}
}

// step moves the body on by dt seconds. airJumps is how many it has after the first.
func (b *body) step(t *terrain, pad kit.Controls, airJumps int, dt float64) {
	b.moveTime, b.airTime = b.moveTime+dt, b.airTime+dt
	b.wantsJump, b.winded, b.safe = b.wantsJump-dt, b.winded-dt, b.safe-dt
	if b.dead() {
		return
	}
	stick := limited(pad.Move, 1)
	b.act(pad, stick, airJumps)
	b.steer(stick, dt)
	b.walk(t, b.velocity.Vec2().Scale(dt))
	b.fall(t, pad.A.Down, dt)
	b.aboard = onDeck(b.at.Vec2().Sub(t.ferry))
}

func (b *body) act(pad kit.Controls, stick vec2, airJumps int) {
	if pad.A.Pressed {
		b.wantsJump = forgiveness
	}
	if b.busy() {
		return
	}
	if stick.Len() > 0.1 {
		b.heading = bearing(stick)
	}
	if b.airTime > forgiveness {
		b.jumps = max(b.jumps, 1)
	}
	switch {
	case b.wantsJump > 0 && b.jumps <= airJumps:
		b.velocity.Z, b.wantsJump, b.jumps = jumpSpeed, 0, b.jumps+1
		if b.mounted {
			b.velocity.Z = mountJump
		}
		b.begin(jumping)
	case pad.X.Pressed:
		b.begin(swinging)
	case pad.B.Pressed && b.winded <= 0 && b.jumps == 0 && !b.mounted:
		b.winded = lasts[rolling] + 0.35
		b.begin(rolling)
	}
}

func (b *body) steer(stick vec2, dt float64) {
	want, grip := stick.Scale(runSpeed), 55.0
	switch {
	case b.move == rolling:
		want, grip = polar(b.heading, rollSpeed), 200
	case b.move == reeling:
		grip = 8
	case b.mounted:
		want, grip = stick.Scale(mountSpeed), 32
	case b.at.Z <= waterLevel:
		want = want.Scale(0.55)
	}
	b.velocity = b.velocity.Add(limited(want.Sub(b.velocity.Vec2()), grip*dt).Vec3())
}

// walk takes a step, sliding round trees and rocks and along the ferry's rail.
func (b *body) walk(t *terrain, step vec2) {
	to := b.at.Vec2().Add(step)
	if l := t.levels[nearest(to)]; l != nil {
		for _, r := range l.rocks {
			if b.at.Z < r.height-stepUp {
				to = r.pushOut(to, 0.3)
			}
		}
		for _, tree := range l.trees {
			to = tree.pushOut(to, 0)
		}
	}
	if _, deep := t.ground(to); deep && b.aboard && b.jumps == 0 && !b.mounted {
		const x, y = deckLength/2 - 0.01, deckWidth/2 - 0.01
		to = vec2{X: min(max(to.X, t.ferry.X-x), t.ferry.X+x), Y: min(max(to.Y, t.ferry.Y-y), t.ferry.Y+y)}
	}
	if height, _ := t.ground(to); height <= b.at.Z+stepUp {
		b.at = raised(to, b.at.Z)
	}
}

func (p patch) pushOut(point vec2, margin float64) vec2 {
	if !p.holds(point, margin) {
		return point
	}
	return p.at.Add(polar(bearing(point.Sub(p.at)), p.radius+margin))
}

func (b *body) fall(t *terrain, holdsJump bool, dt float64) {
	pull := gravity * dt
	if b.velocity.Z > 0 && !holdsJump {
		pull *= 1.7
	}
	b.at.Z, b.velocity.Z = b.at.Z+(b.velocity.Z-pull/2)*dt, b.velocity.Z-pull
	height, deep := t.ground(b.at.Vec2())
	if b.at.Z > height {
		if b.airTime > forgiveness && !b.busy() && b.move != jumping {
			b.begin(jumping)
		}
		return
	}
	b.at.Z, b.velocity.Z, b.airTime, b.jumps = height, 0, 0, 0
	gait := standing
	if b.velocity.Len() > 0.5 {
		gait = running
	}
	switch {
	case deep && !b.mounted:
		b.begin(drowning)
	case b.move == jumping:
		b.begin(landing)
	case b.move != gait && b.moveTime >= lasts[b.move]:
		b.begin(gait)
	}
}

func (b *body) pose() motion.Pose {
	return motion.Pose{
		Position: b.at, Rotation: motion.Angle(b.heading), Teleport: b.teleported,
		Animation: motion.Animation{ID: b.move, Time: time.Duration(b.moveTime * float64(time.Second)), Speed: 1},
	}
}
