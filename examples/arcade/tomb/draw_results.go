package tomb

import (
	"math"
	"strconv"

	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/examples/arcade/kit"
)

// drawResults stands each hero on a pile of what it brought out.
func (s *session) drawResults(c *kit.Canvas, r *round, now authority.Tick, heroes []*hero) {
	age := seconds(now - r.Ends)
	c.Push()
	defer c.Pop()
	c.Fade(min(age*3, 1))
	c.Box(kit.Ink.Faded(0.85), 0, 0, c.Width, c.Height, 0)
	c.Translate(c.Width/2, c.Height/2)
	fit := min(c.Height/470, c.Width/max(115*float64(len(heroes)), 480), 1.4)
	c.Scale(fit, fit)
	c.Glow(firelight.Faded(0.22), 0, 30, 300)
	c.Text(kit.Paper, kit.Font{Size: 32, Bold: true}, 0, -190, s.verdict(heroes))
	_, left := r.status(now)
	c.Text(kit.Haze, kit.Font{Size: 14}, 0, -156, "Round "+strconv.Itoa(r.Number)+"  ·  next tomb in "+kit.Clock(left))
	for i, h := range heroes {
		player, x := s.room.Player(h.Player), 110*(float64(i)-float64(len(heroes)-1)/2)
		pile := int(math.Ceil(16 * min(age, 1) * float64(h.Banked) / float64(max(heroes[0].Banked, 1))))
		for n := range pile {
			c.Box(kit.Gold.Mix(oldGold, 0.6*float64(n%2)), x-33+6*kit.Scatter(n+20*i), 110-10*float64(n), 60, 9, 4)
		}
		top := 120 - 10*float64(pile)
		c.Push()
		c.Translate(x, top)
		c.Scale(46, -46)
		if portrait := (scene{Canvas: c, seconds: age}); h.Fate == out {
			won := h.Banked > 0 && h.Banked == heroes[0].Banked
			portrait.hero(&hero{}, kit.Figure{Colour: kit.ColourOf(player), Reaching: won, Stretch: 0.07 * math.Sin(age*8+x)})
		} else {
			portrait.jellyfish(xy(0, 0.2), xy(0, 0), kit.ColourOf(player))
		}
		c.Pop()
		haul := [...]string{inside: "", out: strconv.Itoa(h.Banked), sunk: "sunk", late: "just in"}[min(h.Fate, late)]
		c.Text(kit.Gold, kit.Font{Size: 22, Bold: true}, x, top-76, haul)
		c.Box(kit.Dusk, x-48, 120, 96, 6, 3)
		c.Text(kit.ColourOf(player).Mix(kit.Paper, 0.5), kit.Font{Size: 15, Bold: true}, x, 144, kit.ShortName(player))
		c.Text(kit.Paper, kit.Font{Size: 14}, x, 166, strconv.Itoa(h.Points)+" points")
		if h.Gained > 0 {
			c.Text(kit.Leaf, kit.Font{Size: 15, Bold: true}, x, 187, "+"+strconv.Itoa(h.Gained))
		}
	}
}

func (s *session) verdict(heroes []*hero) string {
	switch {
	case len(heroes) == 0 || heroes[0].Banked == 0:
		return "The tomb keeps its gold"
	case len(heroes) > 1 && heroes[1].Banked == heroes[0].Banked:
		return "A tie!"
	}
	return kit.ShortName(s.room.Player(heroes[0].Player)) + " wins!"
}
