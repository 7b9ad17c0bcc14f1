package platformer

import "github.com/tandem/tandem/motion"

// A Level is what never changes in a game, and so is never sent.
type Level struct {
	// Solids must close the level in.
	Solids []Box
	// Starts are where heroes begin. There must be one at least.
	Starts            []motion.Vec2
	Rocks, Companions []motion.Vec2
	// Each of the Dens keeps one enemy in the level.
	Dens []motion.Vec2
	// The Chest begins with all of the game's Coins.
	Chest motion.Vec2
	Coins int
}

// A Box is a floor, a wall or a platform.
type Box struct{ Left, Bottom, Right, Top float64 }

// Hall is an empty level of some width, with its floor at zero and its chest in the middle.
func Hall(width float64) *Level {
	const height = 14
	return &Level{
		Solids: []Box{{-1, -1, width + 1, 0}, {-1, height, width + 1, height + 1}, {-1, 0, 0, height}, {width, 0, width + 1, height}},
		Starts: []motion.Vec2{{X: 2, Y: HeroRadius}, {X: width - 2, Y: HeroRadius}},
		Chest:  motion.Vec2{X: width / 2, Y: HeroRadius},
	}
}

// Meadow is the usual level.
func Meadow() *Level {
	l := Hall(32)
	l.Solids = append(l.Solids, Box{4, 1.6, 8, 2}, Box{24, 1.6, 28, 2}, Box{10, 3.4, 13, 3.8}, Box{19, 3.4, 22, 3.8})
	l.Starts = append(l.Starts, motion.Vec2{X: 6, Y: 2.5}, motion.Vec2{X: 26, Y: 2.5})
	l.Rocks = []motion.Vec2{{X: 4, Y: ThingRadius}, {X: 14, Y: ThingRadius}, {X: 28, Y: ThingRadius}}
	l.Companions = []motion.Vec2{{X: 18, Y: ThingRadius}}
	l.Dens = []motion.Vec2{{X: 11, Y: 5}, {X: 21, Y: 5}}
	l.Coins = 24
	return l
}
