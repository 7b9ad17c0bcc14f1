package tomb

import (
	"math"
	"math/rand/v2"

	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

// A sight is what a bot goes by: what its player's screen is drawn from.
type sight struct {
	authority.View
	round *round
	me    *hero
	now   authority.Tick
}

// A bot plays one round.
type bot struct {
	random *rand.Rand
	// greed is the share of the door's open time that it spends on loot, and taste varies what it goes for.
	greed float64
	taste int

	goal    motion.Vec2
	leaving bool
	// move is the one under way, which began at a height.
	move   move
	height float64
	// It looks for a goal again at the tick rethinks, and does not use its hands until handsFree.
	rethinks, handsFree authority.Tick
	// It dawdles until the tick wakes, as people do.
	wakes, jumped authority.Tick
}

func newBot(random *rand.Rand) *bot {
	return &bot{random: random, greed: 0.15 + 0.6*random.Float64(), taste: random.IntN(1 << 20)}
}

func (b *bot) play(s sight) kit.Controls {
	var in input
	if s.me.Fate == inside {
		in = b.explore(s)
	} else {
		in = hunt(s)
	}
	grab := bool(in.Grab)
	return kit.Controls{Move: in.Move, A: kit.Button{Down: in.Rise, Pressed: bool(in.Jump)}, B: kit.Button{Down: grab, Pressed: grab}}
}

func (b *bot) explore(s sight) input {
	a := s.me.Level.atlas()
	here, found := a.under(s.me.Pos)
	if found && s.me.Grounded && s.now >= b.rethinks {
		b.rethinks = s.now + second/4
		if b.choose(s, a, here); !b.leaving && b.random.IntN(6) == 0 {
			b.wakes = s.now + second/2
		}
	}
	in := b.move.steer(s.me, b.height)
	if found && s.me.Grounded && s.now > b.jumped+2 {
		if in = b.setOut(s, a, here); in.Jump {
			b.jumped = s.now
		}
	}
	if b.leaving && s.me.atDoor() {
		in.Move.Y = 1
	} else if s.now >= b.handsFree && b.wantsHands(s) {
		in.Grab, b.handsFree = true, s.now+second/2+authority.Tick(b.random.IntN(second))
	}
	return in
}

// choose sets the goal: the loot that is worth most for its distance, until it is time to go.
func (b *bot) choose(s sight, a *atlas, here spot) {
	r := s.round
	door, _ := a.under(a.plan.door)
	walk := authority.Tick(a.ticks[here][door])
	if s.now < r.Floods {
		b.leaving = b.leaving || s.me.Coins > 0 && s.now+walk > r.Opens+authority.Tick(b.greed*float64(r.Floods-r.Opens))
	} else { // the greedy stay until the water is at their heels
		b.leaving = b.leaving || r.water(s.now+second) > s.me.Pos.Y || float64(s.now+walk-r.Floods) > 0.8*b.greed*float64(r.Filling)
	}
	b.goal = a.plan.door
	if b.leaving {
		return
	}
	best := 0.0
	consider := func(place motion.Vec2, worth int) {
		if to, found := a.under(place); found && place.Y-a.places[to].Y < 3.5 && a.places[to].Y >= r.water(s.now+second) {
			liking := 0.5 + kit.Scatter(b.taste+int(to)/6)
			if value := liking * math.Sqrt(float64(worth)) / float64(a.ticks[here][to]+20); value > best {
				b.goal, best = place, value
			}
		}
	}
	for c := range authority.Each[coin](s.View) {
		consider(c.Pos, c.Worth)
	}
	for t := range authority.Each[thing](s.View) {
		if s.me.Holds == 0 && t.Carrier() == 0 {
			consider(t.Pos, t.Worth)
		}
	}
	for e := range authority.Each[enemy](s.View) {
		consider(e.Pos, 1)
	}
	for rival := range authority.Each[hero](s.View) {
		if rival != s.me && rival.exposed() {
			consider(rival.Pos, rival.Coins/20)
		}
	}
}

// setOut starts the next move towards the goal.
func (b *bot) setOut(s sight, a *atlas, here spot) input {
	b.height, b.move = s.me.Pos.Y, move{column: b.goal.X, jump: b.goal.Y > s.me.Pos.Y+0.9}
	if to, found := a.under(b.goal); found && to != here {
		b.move = a.next(here, to)
	}
	// Moves were tried from the middle of a spot.
	middle := a.places[here].X
	if s.now < b.wakes || (b.move.jump || b.move.drop) && math.Abs(s.me.Pos.X+s.me.Vel.X*0.04-middle) > 0.25 {
		b.move = move{column: middle}
	}
	in := b.move.steer(s.me, b.height)
	in.Jump = authority.Press(b.move.jump)
	for e := range authority.Near[enemy](s.View, s.me.Pos.Vec3(), 1.7) {
		if math.Abs(e.Pos.Y-s.me.Pos.Y) < 0.7 && !b.leaving {
			in.Jump, b.move = true, move{column: e.Pos.X + 1.2*float64(e.Heading)}
		}
	}
	return in
}

// wantsHands picks up whatever is near, breaks pots, keeps the idol, and throws rocks at whoever is ahead.
func (b *bot) wantsHands(s sight) bool {
	held := authority.Get[thing](s.View, s.me.Holds)
	if held == nil {
		for t := range authority.Near[thing](s.View, s.me.Pos.Vec3(), grabReach-0.2) {
			if t.Carrier() == 0 && !t.Live {
				return true
			}
		}
		return false
	}
	for rival := range authority.Near[hero](s.View, s.me.Pos.Add(xy(4*s.me.facing(), 0)).Vec3(), 3) {
		if held.Shape != idol && rival.exposed() && rival.Coins > 0 && math.Abs(rival.Pos.Y-s.me.Pos.Y) < 1 {
			return true
		}
	}
	return held.Shape == pot && !b.leaving && s.now > b.handsFree+second
}

// hunt swims at the nearest hero who is still inside.
func hunt(s sight) (in input) {
	nearest := math.Inf(1)
	for prey := range authority.Each[hero](s.View) {
		gap := prey.Pos.Add(prey.Vel.Scale(0.2)).Sub(s.me.Pos)
		if far := max(gap.Len(), 0.1); prey.Fate == inside && far < nearest {
			nearest, in = far, input{Move: gap.Scale(1 / far), Jump: far < 6 && s.me.Winded == 0}
		}
	}
	return in
}
