package couch

import (
	"math"

	"github.com/tandem/tandem/motion"
)

// Split tiles a screen with one viewport for each of 1 to 8 players, in reading order from
// screen.Min, with a gap between them. A last row that has fewer has wider ones.
func Split(screen Rect, players int, gap float64) []Rect {
	players = min(max(players, 1), MaxPlayers)
	size := screen.Size()
	rows := bestRows(size, players)
	views := make([]Rect, 0, players)
	for row := range rows {
		columns := (players - len(views) + rows - row - 1) / (rows - row)
		top, bottom := share(size.Y, gap, row, rows)
		for column := range columns {
			left, right := share(size.X, gap, column, columns)
			views = append(views, Rect{screen.Min.Add(motion.Vec2{X: left, Y: top}), screen.Min.Add(motion.Vec2{X: right, Y: bottom})})
		}
	}
	return views
}

// bestRows gives the viewports into which the largest 4:3 picture fits.
func bestRows(size motion.Vec2, players int) int {
	best, largest := 1, 0.0
	for rows := 1; rows <= players; rows++ {
		columns := math.Ceil(float64(players) / float64(rows))
		if picture := min(size.X/columns/4, size.Y/float64(rows)/3); picture > largest {
			best, largest = rows, picture
		}
	}
	return best
}

// share is part i of n equal parts of a length.
func share(length, gap float64, i, n int) (from, to float64) {
	gap = min(max(gap, 0), length/float64(n))
	step := (length + gap) / float64(n)
	return step * float64(i), step*float64(i+1) - gap
}
