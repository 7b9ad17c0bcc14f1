package motion

import "math"

// A Vec2 is a place or a direction in a plane.
type Vec2 struct{ X, Y float64 }

// Add is v + w.
func (v Vec2) Add(w Vec2) Vec2 { return Vec2{v.X + w.X, v.Y + w.Y} }

// Sub is v - w.
func (v Vec2) Sub(w Vec2) Vec2 { return Vec2{v.X - w.X, v.Y - w.Y} }

// Scale is v times k.
func (v Vec2) Scale(k float64) Vec2 { return Vec2{v.X * k, v.Y * k} }

// Dot is the dot product.
func (v Vec2) Dot(w Vec2) float64 { return v.X*w.X + v.Y*w.Y }

// Len is the length.
func (v Vec2) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Vec3 is v with a Z of zero.
func (v Vec2) Vec3() Vec3 { return Vec3{X: v.X, Y: v.Y} }

// A Vec3 is a place or a direction in space. No axis is special.
type Vec3 struct{ X, Y, Z float64 }

// Add is v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub is v - w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale is v times k.
func (v Vec3) Scale(k float64) Vec3 { return Vec3{v.X * k, v.Y * k, v.Z * k} }

// Dot is the dot product.
func (v Vec3) Dot(w Vec3) float64 { return v.X*w.X + v.Y*w.Y + v.Z*w.Z }

// Cross is the cross product.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{v.Y*w.Z - v.Z*w.Y, v.Z*w.X - v.X*w.Z, v.X*w.Y - v.Y*w.X}
}

// Len is the length.
func (v Vec3) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Vec2 is v without its Z.
func (v Vec3) Vec2() Vec2 { return Vec2{v.X, v.Y} }

// plus is v + w times k.
func (v Vec3) plus(w Vec3, k float64) Vec3 { return Vec3{v.X + w.X*k, v.Y + w.Y*k, v.Z + w.Z*k} }

func (v Vec3) lerp(w Vec3, share float64) Vec3 { return v.plus(w.Sub(v), share) }
