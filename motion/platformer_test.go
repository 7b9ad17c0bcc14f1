package motion_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/tandemtest"
)

// A small platformer: a floor between two walls, with ledges to land on.

type hero struct {
	Pos, Vel          motion.Vec2
	Grounded, Sliding bool
}

type keys struct{ Left, Right, Jump, Slide bool }

const (
	heroTick  = time.Second / 60
	levelHalf = 100
	runSpeed  = 8
)

var ledges = []struct{ left, right, top float64 }{{-levelHalf, levelHalf, 0}, {-14, -6, 1.5}, {6, 12, 1.5}, {14, 20, 3}}

func stepHero(h *hero, k keys, _ time.Duration) { moveHero(h, k, levelHalf) }

func moveHero(h *hero, k keys, wall float64) {
	dt := heroTick.Seconds()
	goal, grip := 0.0, 15.0
	if k.Left {
		goal -= runSpeed
	}
	if k.Right {
		goal += runSpeed
	}
	if h.Sliding = h.Grounded && k.Slide && math.Abs(h.Vel.X) > 2; h.Sliding {
		goal, grip = 0, 4
	} else if h.Grounded {
		grip = 40
	}
	h.Vel.X += min(max(goal-h.Vel.X, -grip*dt), grip*dt)
	if k.Jump && h.Grounded {
		h.Vel.Y = 11
	}
	if h.Vel.Y -= 30 * dt; h.Vel.Y > 0 && !k.Jump {
		h.Vel.Y -= 30 * dt
	}
	was := h.Pos
	h.Pos, h.Grounded = h.Pos.Add(h.Vel.Scale(dt)), false
	if math.Abs(h.Pos.X) > wall {
		h.Pos.X, h.Vel.X = math.Copysign(wall, h.Pos.X), 0
	}
	for _, l := range ledges {
		if h.Pos.X >= l.left && h.Pos.X <= l.right && was.Y >= l.top && h.Pos.Y <= l.top {
			h.Pos.Y, h.Vel.Y, h.Grounded = l.top, 0, true
		}
	}
}

var heroRules = motion.Rules[hero, keys]{
	Step: stepHero,
	Pose: func(h *hero) motion.Pose { return motion.Pose{Position: h.Pos.Vec3(), Velocity: h.Vel.Vec3()} },
}

// A masher changes one key about four times a second.
type masher struct {
	rand    *rand.Rand
	next    time.Duration
	held    keys
	changes int
}

func newMasher(seed uint64) *masher { return &masher{rand: rand.New(rand.NewPCG(seed, 7))} }

func (m *masher) at(now time.Duration) keys {
	if now < m.next {
		return m.held
	}
	m.next = now + 50*time.Millisecond + time.Duration(m.rand.Int64N(int64(385*time.Millisecond)))
	m.changes++
	switch k, choice := &m.held, m.rand.IntN(10); {
	case choice < 4 && k.Left != k.Right:
		k.Left, k.Right = k.Right, k.Left
	case choice < 4:
		k.Right = true
	case choice < 8:
		k.Jump = !k.Jump
	default:
		k.Slide = !k.Slide
	}
	return m.held
}

// A gamer is a peer that plays the platformer.
type gamer struct {
	*tandemtest.Client
	t      *testing.T
	room   *tandem.Room
	heroes *motion.InputSync[hero, keys]
	held   keys
}

func enterLevel(t *testing.T, sim *tandemtest.Sim) *gamer {
	t.Helper()
	g := &gamer{Client: sim.Connect(tandem.Options{}), t: t}
	var err error
	g.room, err = g.JoinOrCreate("level", tandem.RoomOptions{}).Wait(t.Context())
	g.check(err)
	return g
}

// joinPlatformer's gamer holds the same keys for all the heroes that it owns.
func joinPlatformer(t *testing.T, sim *tandemtest.Sim) *gamer {
	t.Helper()
	g := enterLevel(t, sim)
	var err error
	g.heroes, err = motion.SyncInputs(g.room, "hero", heroRules)
	g.check(err)
	g.eachFrame(func() {})
	return g
}

func (g *gamer) check(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *gamer) eachFrame(after func()) {
	g.OnFrame(func() {
		for o := range g.room.Objects() {
			if o.Mine() && o.Kind() == "hero" {
				g.check(g.heroes.Set(o, g.held))
			}
		}
		after()
	})
}

func (g *gamer) spawn(options tandem.SpawnOptions) tandem.Object {
	g.t.Helper()
	o, err := g.room.Spawn("hero", options).Wait(g.t.Context())
	g.check(err)
	return o
}

func (g *gamer) sees(o tandem.Object) (motion.Pose, bool) { return g.heroes.Get(g.room.Object(o.ID())) }

// film collects the poses that the gamer draws of an object from now on.
func (g *gamer) film(o tandem.Object) *[]motion.Pose {
	var frames []motion.Pose
	g.eachFrame(func() {
		if pose, ok := g.sees(o); ok {
			frames = append(frames, pose)
		}
	})
	return &frames
}

func (g *gamer) agreesWith(owner *gamer, o tandem.Object) {
	g.t.Helper()
	got, ok := g.sees(o)
	if want, _ := owner.sees(o); !ok || got.Position != want.Position {
		g.t.Fatalf("the hero is shown at %v (%v), but rests at %v", got.Position, ok, want.Position)
	}
}

// strides returns the longest step between frames that is no cut, and the number of cuts.
func strides(frames []motion.Pose) (longest float64, cuts int) {
	for i := 1; i < len(frames); i++ {
		if frames[i].Teleport {
			cuts++
		} else {
			longest = max(longest, frames[i].Position.Sub(frames[i-1].Position).Len())
		}
	}
	return longest, cuts
}
