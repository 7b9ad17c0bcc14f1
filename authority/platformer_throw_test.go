package authority_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/internal/platformer"
	"github.com/tandem/tandem/motion"
)

// A platPath is where the host had a thing at each tick.
type platPath map[authority.Tick]motion.Vec2

func (p platPath) at(moment float64) motion.Vec2 {
	tick := authority.Tick(math.Floor(moment))
	return p[tick].Add(p[tick+1].Sub(p[tick]).Scale(moment - float64(tick)))
}

// steps is the least and the most of the real step over a frame's time. They differ where the
// frame straddles a change of speed.
func (p platPath) steps(last, f platFrame) (least, most float64) {
	least = p.at(f.moment).Sub(p.at(f.moment - f.length)).Len()
	most = least
	also := func(from, to float64) {
		step := p.at(to).Sub(p.at(from)).Len() / (to - from) * f.length
		least, most = min(least, step), max(most, step)
	}
	for tick := math.Floor(f.moment - f.length); tick < f.moment; tick++ {
		also(tick, tick+1)
	}
	// To show a key in its frame, the tick of the press and the next may be drawn as one.
	if tick := math.Floor(f.pressed); f.moment-f.length < tick+2 {
		also(tick, tick+1)
		also(tick+1, tick+2)
	}
	// A thing that passes back shows a shorter piece of its path, which may be just the corner.
	if last.moment < f.moment && last.moment > f.moment-f.length {
		also(last.moment, f.moment)
	}
	return least, most
}

// A platFrame is a thing as one frame drew it.
type platFrame struct {
	pos            motion.Vec2
	moment, length float64
	// pressed is the moment at which this player last grabbed, let go, set off or stopped.
	pressed float64
	// starved is set for a while after two snapshots in a row were lost, which leaves only a guess to draw.
	starved bool
}

// A platVerdict compares drawn steps with real ones.
type platVerdict struct {
	// within counts the frames in which the thing moved, on the screen or really.
	within stageTally
	// beyond is the most that a step was outside its bounds.
	beyond float64
	// easing is the longest step of a thing that eases back, and gap the furthest that it had to go.
	easing, gap float64
}

func (v platVerdict) String() string {
	text := fmt.Sprintf("%v within bounds, the worst outside by %.3f m", v.within, v.beyond)
	if v.gap > 0 {
		text += fmt.Sprintf("; eased back by up to %.2f m, in steps of up to %.3f m", v.gap, v.easing)
	}
	return text
}

// judge allows a step outside the bounds only on a screen that had no way to know better.
func (v *platVerdict) judge(path platPath, film []platFrame, misled bool) error {
	gap := 0.0
	for i := 1; i < len(film); i++ {
		last, f := film[i-1], film[i]
		step := f.pos.Sub(last.pos).Len()
		least, most := path.steps(last, f)
		beyond := max(0.5*least-0.01-step, step-1.5*most-0.01)
		if v.beyond = max(v.beyond, beyond); step > 0 || most > 0 {
			v.within.add(beyond <= 0)
		}
		if misled && f.moment < last.moment {
			gap = last.pos.Sub(path.at(f.moment - f.length)).Len()
		}
		if gap > 0 && beyond > 0 {
			v.easing, v.gap = max(v.easing, step), max(v.gap, gap)
		}
		switch {
		case beyond <= 0 || f.starved || misled && gap == 0:
		case !misled:
			return fmt.Errorf("at tick %.2f the step is %.3f m, and the real one from %.3f to %.3f m", f.moment, step, least, most)
		case step > 1.5*most+0.01+gap*f.length/20:
			return fmt.Errorf("at tick %.2f it darts %.3f m of the %.3f m back", f.moment, step, gap)
		}
	}
	if last := film[len(film)-1]; last.pos.Sub(path.at(last.moment)).Len() > 0.05 {
		return fmt.Errorf("it ends at %v, and really at %v", last.pos, path.at(last.moment))
	}
	return nil
}

// A platScene has a thrower, a rival who stands by, and a thing between them.
type platScene struct {
	*platStage
	thrower, rival *platPeer
}

func (s platScene) until(what string, done func() bool) {
	if !s.Until(10*time.Second, done) {
		s.t.Fatalf("%v: %s never happens", s.stageSetting, what)
	}
}

// grab presses as soon as the player sees the thing in reach, and waits until it is lifted.
func (s platScene) grab(p *platPeer) {
	s.until("coming in reach", func() bool { return platThing(p).Pos.Sub(platHero(p).Pos).Len() < 0.9*platformer.Reach })
	p.tap(platInput{Grab: true}, platInput{})
	s.Run(400 * time.Millisecond)
}

func (s platScene) carry(run float64, d time.Duration) {
	s.thrower.hold(platInput{Run: run})
	s.Run(d)
}

func (s platScene) throw(up bool) { s.thrower.tap(platInput{Grab: true, Up: up}, platInput{Up: up}) }

type platStory struct {
	name      string
	companion bool
	// misled is set if the thrower cannot know in time what becomes of the thing.
	misled bool
	play   func(s platScene)
}

var platStories = []platStory{
	{name: "a plain throw", play: func(s platScene) {
		s.grab(s.thrower)
		s.carry(1, 700*time.Millisecond)
		s.throw(false)
	}},
	{name: "a bounce off a wall", play: func(s platScene) {
		s.grab(s.thrower)
		s.carry(-1, time.Second)
		s.throw(false)
	}},
	{name: "the thrower's own catch", play: func(s platScene) {
		s.grab(s.thrower)
		s.throw(true)
		s.Run(600 * time.Millisecond)
		s.grab(s.thrower)
		s.carry(1, 700*time.Millisecond)
		s.throw(false)
	}},
	{name: "a companion who is put down", companion: true, play: func(s platScene) {
		s.grab(s.thrower)
		s.carry(1, 700*time.Millisecond)
		s.thrower.tap(platInput{Drop: true}, platInput{})
	}},
	{name: "a companion who is thrown", companion: true, play: func(s platScene) {
		s.grab(s.thrower)
		s.carry(1, 700*time.Millisecond)
		s.throw(false)
	}},
	{name: "a rival's catch", misled: true, play: func(s platScene) {
		s.grab(s.thrower)
		s.throw(true)
		s.until("the throw", func() bool { return platThing(s.rival).Thrown() })
		s.grab(s.rival)
		s.until("the catch", func() bool { return platHero(s.rival).Holds != 0 })
	}},
	{name: "a rival's catch of a fast throw", misled: true, play: func(s platScene) {
		s.grab(s.thrower)
		s.thrower.hold(platInput{Run: -0.25})
		s.until("the walk", func() bool { return platHero(s.thrower).Pos.X < 9.2 })
		s.carry(0.125, 150*time.Millisecond)
		s.throw(false)
		s.until("the throw", func() bool { return platThing(s.rival).Thrown() })
		s.rival.tap(platInput{Grab: true}, platInput{})
		s.until("the catch", func() bool { return platHero(s.rival).Holds != 0 })
	}},
	{name: "a refused pickup", misled: true, play: func(s platScene) {
		s.rival.tap(platInput{Grab: true}, platInput{})
		s.Run(150 * time.Millisecond)
		s.thrower.tap(platInput{Grab: true}, platInput{Run: 1})
		s.until("the pickup", func() bool { return platHero(s.thrower).Holds != 0 })
		s.until("the refusal", func() bool { return platHero(s.thrower).Holds == 0 })
	}},
}

// platFilm records what a peer draws of the thing, from the last frame before the pickup.
func platFilm(p *platPeer, film *[]platFrame) {
	var (
		carrier                 authority.ID
		running                 bool
		snapshots               uint64
		pressed, silent, hungry float64
	)
	p.watch(func() {
		thing := platThing(p)
		moment := p.DrawnTick(thing.ID())
		if runs := platHero(p).Vel.X != 0; (thing.Carrier() != carrier || runs != running) && moment != p.DrawnTick(0) {
			carrier, running, pressed = thing.Carrier(), runs, moment
		}
		if silent, hungry = silent+p.frame, hungry-p.frame; p.Stats().Snapshots != snapshots || p.room.IsHost() {
			snapshots, silent = p.Stats().Snapshots, 0
		} else if silent > 6.5 && moment == p.DrawnTick(0) {
			hungry = 30
		}
		if len(*film) == 1 && thing.Carrier() == 0 {
			*film = nil
		}
		*film = append(*film, platFrame{thing.Pos, moment, p.frame, pressed, hungry > 0})
	})
}

// The first player is the host, unless that is headless.
var platWatchers = [...]string{"thrower", "onlooker", "first player"}

// tell plays the story, and adds what each of platWatchers drew to its verdict.
func (story platStory) tell(t *testing.T, setting stageSetting, verdicts *[len(platWatchers)]platVerdict) {
	level, path := platHall(60, 58, 56, 8.9, 10), platPath{}
	if level.Rocks = []motion.Vec2{{X: 9.4, Y: platformer.ThingRadius}}; story.companion {
		level.Rocks, level.Companions = nil, []motion.Vec2{{X: 6, Y: platformer.ThingRadius}}
		level.Starts[3].X = 14
	}
	rules := platformer.Rules(level)
	step := rules.Step
	rules.Step = func(w *platformer.World) {
		if w.IsHost() {
			path[w.Tick()-1] = stageFirst[platformer.Thing](w).Pos
		}
		step(w)
	}
	s := platScene{platStage: newStage(t, setting, rules)}
	first, onlooker := s.join(), s.join()
	s.rival, s.thrower = s.join(), s.join()
	s.Run(time.Second)

	var films [len(platWatchers)][]platFrame
	for i, p := range []*platPeer{s.thrower, onlooker, first} {
		platFilm(p, &films[i])
	}
	story.play(s)
	s.Run(time.Second)
	s.until("passing back", func() bool { return s.thrower.DrawnTick(platThing(s.thrower).ID()) == s.thrower.DrawnTick(0) })
	s.Run(time.Second)
	taken := films
	s.Run(100 * time.Millisecond) // for the host to get past all that was drawn
	for i, who := range platWatchers {
		if err := verdicts[i].judge(path, taken[i], story.misled && i == 0); err != nil {
			t.Errorf("%v: for the %s, %v", setting, who, err)
		}
	}
}

func TestEachDrawnStepOfAThrownThingIsNearItsRealStep(t *testing.T) {
	for _, story := range platStories {
		t.Run(story.name, func(t *testing.T) {
			t.Parallel()
			for _, setting := range []stageSetting{
				{link: stageSteady, fps: 30}, {link: stageSteady, fps: 144}, {link: stageLossy, fps: 60}, {link: stageLossy, fps: 60, headless: true},
			} {
				var verdicts [len(platWatchers)]platVerdict
				for setting.seed = range stageSeeds(2) {
					story.tell(t, setting, &verdicts)
				}
				for i, v := range verdicts {
					t.Logf("%q, %d fps, headless %v, %s: %v", setting.link, setting.fps, setting.headless, platWatchers[i], v)
					if (!story.misled || i > 0) && !(v.within.share() >= 0.99) {
						t.Errorf("too many of the %s's frames were guesses", platWatchers[i])
					}
				}
			}
		})
	}
}
