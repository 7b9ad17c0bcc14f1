package schema

import (
	"math"
	"reflect"
	"unsafe"
)

// A Blend is how a field gets from one value to the next.
type Blend uint8

// The blends.
const (
	// None keeps the first value until the second is reached.
	None Blend = iota
	Line
	// Angle is for radians, and takes the shortest arc.
	Angle
	// Rotation is for the X, Y, Z and W of a quaternion, which follow each other
	// in Fields. Four zeros are no rotation.
	Rotation
)

var blendNames = [...]string{None: "none", Line: "line", Angle: "angle", Rotation: "rotation"}

func (b Blend) String() string { return blendNames[b] }

// Blend sets the value to what lies a share of the way from a to b. At 0 and below
// that is a, and at 1 and above b, just as Unpack gives them.
func (t *Type) Blend(a, b []int64, share float64, p unsafe.Pointer) {
	if share >= 1 {
		a = b
	}
	if !(share > 0 && share < 1) {
		t.Unpack(a, p)
		return
	}
	for i := 0; i < len(t.Fields); i++ {
		f := &t.Fields[i]
		from, to := f.Clamp(a[i]), f.Clamp(b[i])
		switch {
		case f.Blend == Rotation:
			blendRotation(t.Fields[i:i+4], a[i:], b[i:], share, p)
			i += 3
		case f.Blend == None || from == to:
			f.store(p, from)
		case !isFloat(f.Kind):
			f.store(p, f.between(from, to, share))
		default:
			start, way := f.float(from), f.float(to-from)
			if f.Blend == Angle && math.Abs(way) > math.Pi {
				way = math.Remainder(way, 2*math.Pi)
			}
			f.storeFloat(p, start+way*share)
		}
	}
}

// between blends integers, whose distance may not fit an int64.
func (f *Field) between(from, to int64, share float64) int64 {
	part := func(way uint64) int64 { return int64(min(uint64(math.Round(float64(way)*share)), way)) }
	if f.Kind == reflect.Uint64 && uint64(from) < uint64(to) || f.Kind != reflect.Uint64 && from < to {
		return from + part(uint64(to-from))
	}
	return from - part(uint64(from-to))
}

func (f *Field) storeFloat(p unsafe.Pointer, v float64) {
	if at := unsafe.Add(p, f.offset); f.Kind == reflect.Float32 {
		*(*float32)(at) = float32(v)
	} else {
		*(*float64)(at) = v
	}
}

func blendRotation(fields []Field, a, b []int64, share float64, p unsafe.Pointer) {
	from, to := unitQuaternion(fields, a), unitQuaternion(fields, b)
	dot := from[0]*to[0] + from[1]*to[1] + from[2]*to[2] + from[3]*to[3]
	first, second := 1-share, share
	// Over a short arc a line is as good, and the sines would be near zero.
	const nearlyParallel = 0.995
	if math.Abs(dot) < nearlyParallel {
		arc := math.Acos(math.Abs(dot))
		first, second = math.Sin(first*arc), math.Sin(second*arc)
	}
	for i := range from {
		from[i] = first*from[i] + math.Copysign(second, dot)*to[i]
	}
	for i, v := range normalized(from) {
		fields[i].storeFloat(p, v)
	}
}

func unitQuaternion(fields []Field, in []int64) (q [4]float64) {
	for i := range q {
		q[i] = float64(fields[i].Clamp(in[i]))
	}
	return normalized(q)
}

func normalized(q [4]float64) [4]float64 {
	square := q[0]*q[0] + q[1]*q[1] + q[2]*q[2] + q[3]*q[3]
	if square == 0 {
		return [4]float64{3: 1}
	}
	k := 1 / math.Sqrt(square)
	return [4]float64{q[0] * k, q[1] * k, q[2] * k, q[3] * k}
}
