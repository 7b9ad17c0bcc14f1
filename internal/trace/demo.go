package trace

import (
	"math"
	"time"
)

// Demo returns a made-up trace: a kart that drives one lap from a standing start,
// with a slalom, a jump that ends in bounces, and a knock from the side. Y is up.
func Demo() *Trace {
	const rate = 120
	tr := &Trace{rotates: true}
	for k := (kart{x: trackPoint(0)[0], z: trackPoint(0)[1], heading: math.Pi / 2}); k.lap < 1; k.step(1.0 / rate) {
		sin, cos := math.Sincos(-k.heading / 2)
		tr.times = append(tr.times, time.Duration(len(tr.times))*time.Second/rate)
		tr.poses = append(tr.poses, Pose{Position: [3]float64{k.x, k.y, k.z}, Rotation: [4]float64{0, sin, 0, cos}})
	}
	return tr
}

// trackPoint is the x and z of the track's middle, at a share of the lap.
func trackPoint(lap float64) [2]float64 {
	angle := 2 * math.Pi * lap
	radius := 1 + 0.22*math.Cos(3*angle) + 0.08*math.Sin(2*angle)
	return [2]float64{55 * radius * math.Cos(angle), 36 * radius * math.Sin(angle)}
}

type kart struct {
	x, y, z, vx, vy, vz  float64
	heading, turn, speed float64
	// lap is the share of the track that is behind the kart.
	lap float64
}

func (k *kart) step(dt float64) {
	const (
		topSpeed, pickUp   = 19, 0.9 // m/s, and the share of the gap closed in a second
		grip, steering     = 6, 12   // likewise
		lookAhead          = 8       // m
		gravity, bounce    = 20, 0.45
		jumpAt, jumpSpeed  = 0.42, 8
		knockAt, knock     = 0.8, 9
		slalomFrom, slalom = 0.12, 0.16
	)
	before, aim := k.lap, trackPoint(k.lap)
	for ; math.Hypot(aim[0]-k.x, aim[1]-k.z) < lookAhead; aim = trackPoint(k.lap) {
		k.lap += 1e-4
	}
	passes := func(lap float64) bool { return before < lap && lap <= k.lap }
	sin, cos := math.Sincos(k.heading)
	if k.y == 0 {
		wanted := 4 * math.Remainder(math.Atan2(aim[1]-k.z, aim[0]-k.x)-k.heading, 2*math.Pi)
		if share := (k.lap - slalomFrom) / slalom; share > 0 && share < 1 {
			wanted += math.Copysign(2.2, math.Sin(5*math.Pi*share))
		}
		k.turn += (wanted - k.turn) * steering * dt
		k.speed += (topSpeed/(1+0.2*math.Abs(k.turn)) - k.speed) * pickUp * dt
		k.vx += (k.speed*cos - k.vx) * grip * dt
		k.vz += (k.speed*sin - k.vz) * grip * dt
	}
	if passes(jumpAt) {
		k.vy = jumpSpeed
	}
	if passes(knockAt) {
		k.vx, k.vz = k.vx+knock*sin, k.vz-knock*cos
	}
	k.heading += k.turn * dt
	k.vy -= gravity * dt
	k.x, k.y, k.z = k.x+k.vx*dt, k.y+k.vy*dt, k.z+k.vz*dt
	if k.y < 0 {
		if k.y, k.vy = 0, -k.vy*bounce; k.vy < 1 {
			k.vy = 0
		}
	}
}
