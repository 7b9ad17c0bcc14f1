package motion

import "math"

// A Quat is a rotation, as a unit quaternion. The zero Quat is no rotation, and q
// and -q are the same one.
type Quat struct{ X, Y, Z, W float64 }

var identity = Quat{W: 1}

// AxisAngle is the rotation by so many radians about an axis of any length.
func AxisAngle(axis Vec3, radians float64) Quat {
	if length := axis.Len(); length > 0 {
		return turnBy(axis.Scale(radians / length))
	}
	return identity
}

// Angle is a 2D game's rotation: so many radians from the X axis towards the Y axis.
func Angle(radians float64) Quat { return turnBy(Vec3{Z: radians}) }

// Angle is the direction in which q points the X axis, in radians from -π to π. It
// undoes the function [Angle].
func (q Quat) Angle() float64 {
	x := q.Rotate(Vec3{X: 1})
	return math.Atan2(x.Y, x.X)
}

// AngleTo is the length of the shortest arc from q to r, in radians.
func (q Quat) AngleTo(r Quat) float64 { return q.arcTo(r).Len() }

// Mul is the rotation r followed by q.
func (q Quat) Mul(r Quat) Quat {
	return q.orIdentity().times(r.orIdentity())
}

// times is Mul for quaternions that are not zero.
func (q Quat) times(r Quat) Quat {
	return Quat{
		q.W*r.X + q.X*r.W + q.Y*r.Z - q.Z*r.Y,
		q.W*r.Y - q.X*r.Z + q.Y*r.W + q.Z*r.X,
		q.W*r.Z + q.X*r.Y - q.Y*r.X + q.Z*r.W,
		q.W*r.W - q.X*r.X - q.Y*r.Y - q.Z*r.Z,
	}
}

// Inverse is the rotation that undoes q.
func (q Quat) Inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Rotate returns v turned by q.
func (q Quat) Rotate(v Vec3) Vec3 {
	axis := Vec3{q.X, q.Y, q.Z}
	across := axis.Cross(v).Scale(2)
	return v.plus(across, q.W).Add(axis.Cross(across))
}

// Slerp is the rotation that lies a share of the way from q to r, along the
// shortest arc.
func (q Quat) Slerp(r Quat, share float64) Quat { return q.unit().slerp(r.unit(), share) }

// slerp is Slerp for unit quaternions.
func (q Quat) slerp(r Quat, share float64) Quat {
	// Over an arc of under 16°, a line strays by less than 0.0001 radians.
	const nearlyParallel = 0.99
	a, b, dot := 1-share, share, q.dot(r)
	if dot < 0 {
		b, dot = -b, -dot
	}
	if dot < nearlyParallel || share < 0 || share > 1 {
		return turnBy(q.arcTo(r).Scale(share)).times(q)
	}
	// The line's squared length is 1 - short, and k is the series for one over its root.
	short := 2 * a * share * (1 - dot)
	k := 1 + short*(0.5+short*(0.375+short*0.3125))
	a, b = a*k, b*k
	return Quat{a*q.X + b*r.X, a*q.Y + b*r.Y, a*q.Z + b*r.Z, a*q.W + b*r.W}
}

func (q Quat) dot(r Quat) float64 { return q.X*r.X + q.Y*r.Y + q.Z*r.Z + q.W*r.W }

func (q Quat) orIdentity() Quat {
	if q == (Quat{}) {
		return identity
	}
	return q
}

func (q Quat) unit() Quat {
	square := q.dot(q)
	if square < 1e-300 {
		return identity
	}
	k := 1 / math.Sqrt(square)
	return Quat{q.X * k, q.Y * k, q.Z * k, q.W * k}
}

// turnBy is the rotation about arc's direction by its length.
func turnBy(arc Vec3) Quat {
	square := arc.Dot(arc) / 4
	sinc, versine := arcTerms(square)
	return Quat{arc.X * sinc / 2, arc.Y * sinc / 2, arc.Z * sinc / 2, 1 - square*versine}
}

// arcTo is the shortest arc for which turnBy(arc).Mul(q) is r.
func (q Quat) arcTo(r Quat) Vec3 {
	turn := r.Mul(q.Inverse())
	axis := Vec3{turn.X, turn.Y, turn.Z}
	if square := axis.Dot(axis); square < 1e-3 {
		return axis.Scale(math.Copysign(2+square*(1.0/3+square*0.15), turn.W))
	}
	sin := axis.Len()
	return axis.Scale(math.Copysign(2*math.Atan2(sin, math.Abs(turn.W))/sin, turn.W))
}
