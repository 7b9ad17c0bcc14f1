package race

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tandem/tandem/examples/arcade/kit"
)

// draw lists the best times in a box as wide as the round's leaders have.
func (l *leaderboard) draw(c *kit.Canvas, x, y float64) {
	scores := slices.Concat(l.top.Scores, l.mine)
	footer := fmt.Sprintf("%d runners", l.top.Total)
	switch {
	case l.failed:
		footer = "Not available now"
	case !l.read:
		footer = "Loading…"
	case l.top.Total == 0:
		footer = "No times yet"
	case l.top.Total == 1:
		footer = "1 runner"
	}
	c.Box(kit.Ink.Faded(0.6), x, y, 190, 54+21*float64(len(scores)), 10)
	c.Text(kit.Gold, kit.Font{Size: 13, Align: kit.Left, Bold: true}, x+12, y+17, "Best of all time")
	for i, score := range scores {
		row, ink := y+38+21*float64(i), kit.Haze
		if score.Mine {
			ink = kit.Paper
		}
		c.Text(ink, kit.Font{Size: 13, Align: kit.Left, Bold: score.Mine}, x+12, row, strconv.Itoa(score.Rank)+"  "+kit.Shorten(score.Name))
		c.Text(ink, kit.Font{Size: 13, Align: kit.Right, Bold: true}, x+178, row, stopwatch(score.Value))
	}
	c.Text(kit.Haze, kit.Font{Size: 11, Align: kit.Left}, x+12, y+39+21*float64(len(scores)), footer)
}
