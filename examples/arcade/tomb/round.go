package tomb

import (
	"slices"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
)

// A pace is how long the parts of a round last.
type pace struct{ countdown, shut, open, filling, results authority.Tick }

func paceOf(brief bool) pace {
	if brief {
		return pace{second, 4 * second, 3 * second, 4 * second, 2 * second}
	}
	return pace{3 * second, 20 * second, 35 * second, 26 * second, 7 * second}
}

// notice is how far ahead the host sets a tick that it could not foresee, so that clients hear of it in time.
const notice = second * 3 / 4

var pointsByRank = [...]int{10, 8, 6, 5, 4, 3, 2, 1}

// The round is an entity like the coins and the heroes' points, so when a crash takes the world
// half a second back, they all go back together. Its phases are ticks set in advance, which lets
// a client that predicts ahead of the host change phase in the same tick.
type round struct {
	authority.Entity
	Number int
	Level  levelID
	// Idle is set while there is nobody to play.
	Idle bool
	// Play Starts, the door Opens, the tomb Floods, play Ends, and the Next round is laid out.
	// The last two are zero while anybody is inside.
	Starts, Opens, Floods, Ends, Next authority.Tick
	// Filling is the ticks that the flood takes to reach the roof.
	Filling authority.Tick
	// Withdrawn are the banked coins of players who have left the room.
	Withdrawn int `net:"host"`
}

func roundIn(v authority.View) *round {
	for r := range authority.Each[round](v) {
		return r
	}
	return nil
}

func (r *round) over(now authority.Tick) bool    { return r.Ends != 0 && now >= r.Ends }
func (r *round) running(now authority.Tick) bool { return !r.Idle && now >= r.Starts && !r.over(now) }

// water is the height of the flood, which waits level with the lowest floor. It gushes in, and slows as it nears the roof.
func (r *round) water(now authority.Tick) float64 {
	share := min(max(float64(now-r.Floods)/float64(max(r.Filling, 1)), 0), 1)
	return 1 + (levelHeight-2)*share*(1.8-0.8*share)
}

func (r *round) step(w *world, p pace) {
	now, heroes := w.Tick(), slices.Collect(authority.Each[hero](w.SeenBy(0)))
	anybody := func(f fate) bool { return slices.ContainsFunc(heroes, func(h *hero) bool { return h.Fate == f }) }
	switch {
	case len(heroes) == 0:
		r.Idle = true
	case r.Idle || now == r.Next:
		r.begin(w, p, heroes)
	case now == r.Ends:
		award(heroes)
	case r.Ends == 0:
		if anybody(out) {
			r.Floods = min(r.Floods, now+notice)
		}
		if !anybody(inside) {
			r.Ends, r.Next = now+notice, now+notice+p.results
		}
	}
}

func (r *round) begin(w *world, p pace, heroes []*hero) {
	starts := w.Tick() + p.countdown
	*r = round{
		Entity: r.Entity, Number: r.Number + 1, Level: levelID(r.Number % len(levels)),
		Starts: starts, Opens: starts + p.shut, Floods: starts + p.shut + p.open, Filling: p.filling,
	}
	removeAll[coin](w)
	removeAll[thing](w)
	removeAll[enemy](w)
	r.Level.furnish(w)
	for i, h := range heroes {
		*h = r.newHero(h.Entity, i, h.Points)
		w.Teleport(h)
	}
}

func removeAll[T any, P interface {
	*T
	authority.AnyEntity
}](w *world) {
	for _, e := range slices.Collect(authority.Each[T](w.SeenBy(0))) {
		w.Remove(P(e))
	}
}

// award ranks those who got out with something. Equal hauls share a rank.
func award(heroes []*hero) {
	for _, h := range heroes {
		richer := 0
		for _, other := range heroes {
			if other.Banked > h.Banked {
				richer++
			}
		}
		if h.Banked > 0 && richer < len(pointsByRank) {
			h.Gained = pointsByRank[richer]
			h.Points += h.Gained
		}
	}
}

func (r *round) newHero(e authority.Entity, seat, points int) hero {
	// A stride of three spreads a few players to both sides of the door, and still uses each of the eight starts.
	starts := r.Level.plan().starts
	return hero{Entity: e, body: body{Pos: starts[(3*seat+r.Number)%len(starts)], Level: r.Level, Grounded: true}, Points: points}
}

// join lets a latecomer in at once, unless the round is already decided.
func join(w *world, player tandem.PlayerID) {
	r := roundIn(w.SeenBy(0))
	seat := len(slices.Collect(authority.Each[hero](w.SeenBy(0))))
	h := r.newHero(authority.Entity{Player: player}, seat, 0)
	if r.Ends != 0 {
		h.Fate = late
	}
	authority.Spawn(w, h)
}

func leave(w *world, player tandem.PlayerID) {
	if h := heroOf(w.SeenBy(0), player); h != nil {
		h.drop(w)
		h.spill(w, h.Coins)
		roundIn(w.SeenBy(0)).Withdrawn += h.Banked
	}
}
