package isles

import (
	"math"

	"github.com/tandem/tandem/motion"
)

// The world is in metres: X is east, Y north and Z up.
type (
	vec2 = motion.Vec2
	vec3 = motion.Vec3
)

// An isle is one of the islands, as every peer knows it without loading it.
type isle int

const (
	isleCount   = 4
	orbsPerIsle = 20
	orbCount    = isleCount * orbsPerIsle

	shallows            = 1.5 // how far out one can wade
	pierFoot, pierEnd   = 10.0, 18.0
	pierWidth, planking = 3.0, 0.25
	waterLevel          = -0.2

	// sea is the zone of all that is on no island. Every peer watches it.
	sea = "sea"
)

// atlas has the islands in the order in which the ferry calls.
var atlas = [isleCount]struct {
	name   string
	centre vec2
}{
	{"Meadow", vec2{X: -36, Y: 34}},
	{"Dunes", vec2{X: 36, Y: 34}},
	{"Ember", vec2{X: 36, Y: -34}},
	{"Frost", vec2{X: -36, Y: -34}},
}

func (i isle) name() string { return atlas[i].name }
func (i isle) centre() vec2 { return atlas[i].centre }

// pier is a point on the line of the island's pier, which points at the inner sea.
func (i isle) pier(out float64) vec2 {
	return i.centre().Add(vec2{Y: -math.Copysign(out, i.centre().Y)})
}

func (i isle) onPier(p vec2) bool {
	d := p.Sub(i.pier((pierFoot + pierEnd) / 2))
	return math.Abs(d.X) <= pierWidth/2 && math.Abs(d.Y) <= (pierEnd-pierFoot)/2+0.1
}

// coast is the distance from the centre to the water, in a direction.
func (i isle) coast(angle float64) float64 {
	twist := float64(i) * 1.9
	return 12.8 + 1.1*math.Sin(3*angle+twist) + 0.6*math.Sin(5*angle+2*twist) + 1.3*math.Cos(2*angle)
}

// inland is how far a point is from the water. It is negative at sea.
func (i isle) inland(p vec2) float64 {
	d := p.Sub(i.centre())
	return i.coast(bearing(d)) - d.Len()
}

// nearest is the island in whose waters a point lies.
func nearest(p vec2) (best isle) {
	least := math.Inf(1)
	for i := range isle(isleCount) {
		if d := p.Sub(i.centre()); d.Dot(d) < least {
			best, least = i, d.Dot(d)
		}
	}
	return best
}

// zoneAt is the zone of something that stands at a point.
func zoneAt(p vec2) string {
	if i := nearest(p); distance(p, i.centre()) < pierEnd {
		return i.name()
	}
	return sea
}

func distance(a, b vec2) float64 { return math.Sqrt(a.Sub(b).Dot(a.Sub(b))) }
func bearing(v vec2) float64     { return math.Atan2(v.Y, v.X) }
func raised(p vec2, z float64) vec3 {
	return vec3{X: p.X, Y: p.Y, Z: z}
}

func polar(angle, length float64) vec2 {
	sin, cos := math.Sincos(angle)
	return vec2{X: cos * length, Y: sin * length}
}

// limited is v, cut to a length.
func limited(v vec2, most float64) vec2 {
	if length := v.Len(); length > most {
		return v.Scale(most / length)
	}
	return v
}
