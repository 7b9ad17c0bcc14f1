package motion

import (
	"math"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/fault"
)

// A pose packet, in bits. docs/protocol-motion.md has the whole of it.
//
//	version 2, grain 1+5?, cuts 4, position, rotation
//	moving 1:  course 2, axes 3, velocity, acceleration, spin,
//	           points 3, step, and each point's surprise
//	carried 1: the carrier
//	dressed 1: animation and cues, numbers, data
//
// Bits after those are a later version's, and are ignored.

const (
	poseVersion = 1
	cutBits     = 4

	// The units of velocity and acceleration, in steps of the precision. Each strays by
	// about one step in 100 ms.
	velocitySteps     = 16
	accelerationSteps = 256
	// rotationStep fits the three lesser parts of a quaternion into 11 bits.
	rotationStep = 1.0 / 1440
	spinStep     = 1.0 / 64
	speedStep    = 1.0 / 256
	// stepsInSecond is the unit of a trail's step. The usual frame rates divide it.
	stepsInSecond = 3600
)

func trailStep(units uint64) time.Duration { return time.Duration(units) * time.Second / stepsInSecond }

func trailUnits(step time.Duration) uint64 {
	return uint64((step*stepsInSecond + time.Second/2) / time.Second)
}

// pack appends the update's packet, and rounds the update to what that says.
func (u *update) pack(packet []byte, g grain) []byte {
	w := bitWriter{bytes: packet}
	w.bits(poseVersion, 2)
	if w.flag(g != millimetre) {
		w.bits(uint64(g), grainBits)
	}
	w.bits(uint64(u.cuts), cutBits)
	position := wholeOf(u.position, g.step())
	u.position = position.times(g.step())
	w.sparse(position)
	largest, lesser := splitRotation(u.rotation)
	u.rotation = joinRotation(largest, lesser)
	w.bits(largest, 2)
	w.sparse(lesser)

	u.packMovement(&w, g.step())
	if w.flag(u.carrier != 0) {
		w.natural(uint64(u.carrier) >> 32)
		w.natural(uint64(u.carrier) & math.MaxUint32)
	}
	if u.dressed = w.flag(u.outfit != outfit{}); u.dressed {
		u.packOutfit(&w)
	}
	return w.finish()
}

func (u *update) packMovement(w *bitWriter, precision float64) {
	velocity, acceleration := wholeOf(u.velocity, precision*velocitySteps), wholeOf(u.acceleration, precision*accelerationSteps)
	spin := wholeOf(u.spin, spinStep)
	u.velocity, u.acceleration, u.spin = velocity.times(precision*velocitySteps), acceleration.times(precision*accelerationSteps), spin.times(spinStep)
	axes := velocity.axes() | acceleration.axes()
	var surprises [mostTrail]whole
	for i := range u.points {
		expected := u.expectedPoint(i)
		surprises[i] = wholeOf(u.trail[i].Sub(expected), precision)
		u.trail[i] = expected.Add(surprises[i].times(precision))
		axes |= surprises[i].axes()
	}
	if !w.flag(axes != 0 || spin != whole{}) {
		return
	}
	w.bits(uint64(u.course), 2)
	w.bits(axes, 3)
	w.vector(velocity, axes)
	w.vector(acceleration, axes)
	w.sparse(spin)
	if w.bits(uint64(u.points), 3); u.points > 0 && w.flag(trailUnits(u.step) != usualStep) {
		w.natural(trailUnits(u.step))
	}
	for _, surprise := range surprises[:u.points] {
		w.vector(surprise, axes)
	}
}

// usualStep is a frame at 60 a second.
const usualStep = stepsInSecond / 60

// expectedPoint is where trail[i] would be, going by the points after it.
func (u *update) expectedPoint(i int) Vec3 {
	h := seconds(u.step)
	if i == 0 {
		return u.position.plus(u.velocity, -h).plus(u.acceleration, h*h/2)
	}
	return u.point(i).Scale(2).Sub(u.point(i-1)).plus(u.acceleration, h*h)
}

func (u *update) packOutfit(w *bitWriter) {
	if w.flag(u.animation != Animation{} || u.cueCount > 0) {
		u.animation.pack(w)
		w.bits(uint64(u.cueCount), 2)
		for _, cue := range u.cues[:u.cueCount] {
			w.natural(uint64((u.at - cue.at + time.Millisecond - 1) / time.Millisecond))
			cue.pack(w)
		}
	}
	for i, number := range u.numbers {
		steps := stepsOf(number, numberStep)
		if u.numbers[i] = float64(steps) * numberStep; w.flag(steps != 0) {
			w.integer(steps)
		}
	}
	w.natural(uint64(len(u.data)))
	for i := range len(u.data) {
		w.bits(uint64(u.data[i]), 8)
	}
}

func (a *Animation) pack(w *bitWriter) {
	w.natural(uint64(a.ID))
	w.integer(a.Time.Round(time.Millisecond).Milliseconds())
	if w.flag(a.Speed != 1) {
		w.integer(stepsOf(a.Speed, speedStep))
	}
}

// unpack fills an update that has only its time. Data that is the same as lastData
// takes no new memory.
func (u *update) unpack(packet []byte, lastData string) error {
	r := bitReader{rest: packet}
	if version := r.bits(2); version != poseVersion {
		return fault.New(fault.BadValue, "the packet is no pose of version %d", poseVersion)
	}
	g := millimetre
	if r.flag() {
		g = grain(r.bits(grainBits))
	}
	u.cuts = uint8(r.bits(cutBits))
	u.position = r.sparse().times(g.step())
	u.rotation = joinRotation(r.bits(2), r.sparse())
	sound := !r.flag() || u.unpackMovement(&r, g.step())
	if r.flag() {
		u.carrier = tandem.ObjectID(r.natural()<<32 | r.natural())
	}
	if u.dressed = r.flag(); u.dressed {
		sound = u.unpackOutfit(&r, lastData) && sound
	}
	if !sound || r.overran() {
		return fault.New(fault.BadValue, "the pose's packet is cut short or damaged")
	}
	return nil
}

func (u *update) unpackMovement(r *bitReader, precision float64) (sound bool) {
	u.course = course(r.bits(2))
	axes := r.bits(3)
	u.velocity = r.vector(axes).times(precision * velocitySteps)
	u.acceleration = r.vector(axes).times(precision * accelerationSteps)
	u.spin = r.sparse().times(spinStep)
	units := uint64(usualStep)
	if u.points = int(r.bits(3)); u.points > 0 && r.flag() {
		units = r.natural()
	}
	u.step = trailStep(units)
	for i := range u.points {
		u.trail[i] = u.expectedPoint(i).Add(r.vector(axes).times(precision))
	}
	return units >= 1 && units <= stepsInSecond
}

func (u *update) unpackOutfit(r *bitReader, lastData string) (sound bool) {
	if sound = true; r.flag() {
		sound = u.animation.unpack(r)
		u.cueCount = int(r.bits(2))
		for i := range u.cueCount {
			u.cues[i].at = u.at - time.Duration(min(r.natural(), uint64(mostLimit.Milliseconds())))*time.Millisecond
			sound = u.cues[i].unpack(r) && sound
		}
	}
	for i := range u.numbers {
		if r.flag() {
			u.numbers[i] = float64(r.integer()) * numberStep
		}
	}
	length := r.natural()
	if length > mostData {
		return false
	}
	if u.data = ""; length > 0 {
		var data [mostData]byte
		for i := range length {
			data[i] = byte(r.bits(8))
		}
		if u.data = lastData; string(data[:length]) != lastData {
			u.data = string(data[:length])
		}
	}
	return sound
}

func (a *Animation) unpack(r *bitReader) (sound bool) {
	id, millis := r.natural(), r.integer()
	*a = Animation{ID: int(id), Time: time.Duration(millis) * time.Millisecond, Speed: 1}
	if r.flag() {
		a.Speed = float64(r.integer()) * speedStep
	}
	return id <= mostAnimationID && max(millis, -millis) <= mostAnimationTime.Milliseconds() && math.Abs(a.Speed) <= mostSpeed
}

// splitRotation gives the number of a unit quaternion's largest part, and the other
// three as they are when that one is positive.
func splitRotation(q Quat) (largest uint64, lesser whole) {
	parts := [4]float64{q.X, q.Y, q.Z, q.W}
	for i, part := range parts {
		if math.Abs(part) > math.Abs(parts[largest]) {
			largest = uint64(i)
		}
	}
	lesserParts := Vec3{parts[(largest+1)&3], parts[(largest+2)&3], parts[(largest+3)&3]}
	return largest, wholeOf(lesserParts, math.Copysign(rotationStep, parts[largest]))
}

func joinRotation(largest uint64, lesser whole) Quat {
	v := lesser.times(rotationStep)
	rest := 1 - v.Dot(v)
	if rest < 0 {
		return identity
	}
	var parts [4]float64
	parts[largest], parts[(largest+1)&3], parts[(largest+2)&3], parts[(largest+3)&3] = math.Sqrt(rest), v.X, v.Y, v.Z
	return Quat{parts[0], parts[1], parts[2], parts[3]}
}
