package isles

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A level is an island while it is loaded. Every peer lays it out from the same seed.
type level struct {
	isle
	rocks                 []rock
	trees, thorns, bushes []patch
	crabs                 []crab
	orbs                  []orb
	flowers               []vec2
}

// A patch is a round piece of ground.
type patch struct {
	at     vec2
	radius float64
}

func (p patch) holds(point vec2, margin float64) bool { return distance(p.at, point) < p.radius+margin }

// A rock has a flat top. One that is too high to jump on follows its step in level.rocks.
type rock struct {
	patch
	height float64
}

// An orb's id is its number in the whole world.
type orb struct {
	id int
	at vec3
}

// A crab walks its beat by room time, so it costs no bytes.
type crab struct {
	beat patch
	// buriedUntil is when it comes back up after a blow.
	buriedUntil float64
}

func (c crab) at(now float64) vec2 {
	phase := now*0.9 + c.beat.at.X
	return c.beat.at.Add(vec2{X: math.Sin(phase), Y: math.Sin(2*phase) * 0.4}.Scale(c.beat.radius))
}

const (
	lowRock, highRock = 1.0, 2.0
	trunk, mostTrees  = 0.55, 11
	mountsPerIsle     = 2
	mountCount        = isleCount * mountsPerIsle
)

// nest is where a mount lives: beside its island's pier.
func nest(mount int) vec2 {
	return isle(mount / mountsPerIsle).pier(pierFoot - 1.5).Add(vec2{X: float64(mount%mountsPerIsle)*6 - 3})
}

// A surveyor finds free ground.
type surveyor struct {
	isle
	random *rand.Rand
	used   []patch
}

// find takes a patch that is clear of the others, or nearly so if the island is full.
func (s *surveyor) find(radius float64) patch {
	for gap := 0.7; ; gap -= 0.002 {
		found := patch{s.centre().Add(polar(s.random.Float64()*2*math.Pi, 15*math.Sqrt(s.random.Float64()))), radius}
		if _, taken := within(s.used, found.at, radius+gap); !taken && s.inland(found.at) > radius+0.8 {
			s.used = append(s.used, found)
			return found
		}
	}
}

// within is the first patch that holds a point.
func within(patches []patch, point vec2, margin float64) (patch, bool) {
	for _, p := range patches {
		if p.holds(point, margin) {
			return p, true
		}
	}
	return patch{}, false
}

func load(i isle) *level {
	l := &level{isle: i}
	s := surveyor{isle: i, random: rand.New(rand.NewPCG(7, uint64(i))), used: []patch{{i.pier(pierFoot - 0.5), 3.6}}}
	addOrb := func(at vec2, z float64) {
		l.orbs = append(l.orbs, orb{int(i)*orbsPerIsle + len(l.orbs), raised(at, z)})
	}
	for range 2 {
		site, across := s.find(3).at, polar(s.random.Float64()*0.8+float64(len(l.rocks))*math.Pi/2-0.4, 1)
		step := rock{patch{site.Add(across.Scale(1.75)), 1.3}, lowRock}
		top := rock{patch{site.Sub(across.Scale(1.25)), 1.7}, highRock}
		l.rocks = append(l.rocks, step, top)
		addOrb(step.at, step.height)
		addOrb(top.at, top.height)
	}
	for range 3 {
		l.crabs = append(l.crabs, crab{beat: s.find(1.7)})
		addOrb(l.crabs[len(l.crabs)-1].beat.at, 0)
		l.thorns = append(l.thorns, s.find(0.8))
	}
	for range 5 {
		l.bushes = append(l.bushes, s.find(1.1))
	}
	for len(l.orbs) < orbsPerIsle {
		addOrb(s.find(0.3).at, 0)
	}
	for range 30 {
		tree := s.find(trunk)
		crown := patch{tree.at.Add(vec2{Y: 2.6}), 1.5}
		_, hidesThorns := within(l.thorns, crown.at, crown.radius)
		hidesOrb := slices.ContainsFunc(l.orbs, func(o orb) bool { return crown.holds(o.at.Vec2().Add(vec2{Y: 1}), 0) })
		if hidesThorns || hidesOrb {
			s.used = s.used[:len(s.used)-1]
		} else if l.trees = append(l.trees, tree); len(l.trees) == mostTrees {
			break
		}
	}
	for range 44 {
		angle := s.random.Float64() * 2 * math.Pi
		l.flowers = append(l.flowers, i.centre().Add(polar(angle, (i.coast(angle)-2.2)*math.Sqrt(s.random.Float64()))))
	}
	return l
}

// terrain is what there is to stand on in this frame.
type terrain struct {
	// levels is nil for an island that is not loaded.
	levels [isleCount]*level
	ferry  vec2
}

// ground is the height at a point, and whether that is deep water.
func (t *terrain) ground(p vec2) (height float64, deep bool) {
	i := nearest(p)
	if onDeck(p.Sub(t.ferry)) || i.onPier(p) {
		return planking, false
	}
	if l := t.levels[i]; l != nil {
		for _, r := range l.rocks {
			if r.holds(p, 0.2) {
				return r.height, false
			}
		}
	}
	if inland := i.inland(p); inland < 0 {
		return waterLevel, inland < -shallows
	}
	return 0, false
}

// hurts reports whether thorns or a crab are at a point.
func (l *level) hurts(p vec3, now, margin float64) bool {
	if p.Z > 0.35 {
		return false
	}
	for _, c := range l.crabs {
		if now > c.buriedUntil && c.beat.holds(p.Vec2(), 1+margin) && distance(c.at(now), p.Vec2()) < 0.6+margin {
			return true
		}
	}
	_, pricked := within(l.thorns, p.Vec2(), margin)
	return pricked
}
