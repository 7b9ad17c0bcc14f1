package trace

import "math"

// A Pose is a place and a facing.
type Pose struct {
	Position [3]float64
	Rotation [4]float64 // a unit quaternion: x, y, z, w
}

var identity = [4]float64{0, 0, 0, 1}

// Blend returns the pose at a share of the way from a to b, or beyond them.
func Blend(a, b *Pose, share float64) Pose {
	pose := Pose{Rotation: slerp(a.Rotation, b.Rotation, share)}
	for i, from := range a.Position {
		pose.Position[i] = from + (b.Position[i]-from)*share
	}
	return pose
}

// slerp turns from a to b at an even speed, the short way round.
func slerp(a, b [4]float64, share float64) [4]float64 {
	cos := dot(a, b)
	weightA, weightB := 1-share, share
	// Nearly equal rotations would divide by nearly zero, and there a line is the arc.
	if math.Abs(cos) < 1-1e-12 {
		angle := math.Acos(math.Abs(cos))
		sin := math.Sin(angle)
		weightA, weightB = math.Sin(weightA*angle)/sin, math.Sin(weightB*angle)/sin
	}
	if cos < 0 { // -b is the same rotation, and nearer
		weightB = -weightB
	}
	for i := range a {
		a[i] = a[i]*weightA + b[i]*weightB
	}
	return a
}

func dot(a, b [4]float64) float64 {
	return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3]
}
