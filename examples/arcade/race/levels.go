package race

// courses are the levels, and then a sprint over the first part of each, for brief rounds.
var courses = withSprints(dunes(), glacier(), canopy(), rooftops())

// Rolling hills, which pay for a slide, and ramps that spend the speed.
func dunes() *course {
	return begin(course{name: "Amber Dunes", hint: "Slide down the hills, and run up them", look: &desert, grip: 1}).
		hill(14, -4).hill(11, 2).hill(16, -6).flat(2).ramp(6, 1.6).
		gap(6, -2).hill(14, -2).flat(4).half().flat(6).put(thorns).flat(5).
		hill(12, 3).hill(18, -8).hill(12, 3).hill(16, -6).ramp(7, 2.4).
		gap(8, -4).hill(18, -4).flat(9).put(thorns).flat(7).
		hill(12, 3).flat(3).hill(20, -10).flat(2).ramp(8, 3).
		gap(9, -5).hill(22, -4).flat(10).end()
}

// A long way down on ice, under arches and off ski jumps.
func glacier() *course {
	return begin(course{name: "Aurora Glacier", hint: "Stay low under the ice, and fly off the jumps", look: &arctic, grip: 0.25}).
		hill(20, -7).flat(3).put(arch).flat(3).hill(20, -6).ramp(7, 1.5).
		gap(9, -4).hill(22, -6).flat(3).half().flat(9).put(arch).flat(4).put(arch).flat(4).
		hill(16, 5).flat(4).hill(26, -12).ramp(8, 2.2).
		gap(11, -7).hill(30, -8).flat(12).put(thorns).flat(22).put(arch).flat(4).
		hill(18, 4).hill(28, -13).ramp(9, 3).
		gap(12, -8).hill(34, -9).flat(10).put(arch).flat(8).end()
}

// A climb over floating islands, by mushrooms and warm air.
func canopy() *course {
	return begin(course{name: "Firefly Canopy", hint: "Bounce on the mushrooms, and ride the warm air", look: &forest, grip: 1}).
		flat(4).island(3.5, 1).flat(8).put(spring).
		island(4, 5.5).flat(9).hill(9, -2).flat(4).half().flat(5).
		wind(10, 5.5).island(10, 4).flat(11).put(thorns).flat(5).
		island(4, 1).flat(7).put(spring).island(5, 5).flat(7).hill(13, -5).ramp(5, 1.4).
		wind(14, 6.5).island(14, 5).flat(16).island(4, -1).flat(8).put(spring).
		island(5, 5).flat(14).end()
}

// Flat roofs with no hills to help: the speed comes from pads, and one mistake loses it.
func rooftops() *course {
	return begin(course{name: "Lantern Rooftops", hint: "Hit every pad, and keep its speed", look: &city, grip: 1}).
		flat(5).gap(3.5, -1).flat(6).put(boost).flat(9).
		gap(9, 0).flat(17).put(arch).flat(5).half().flat(8).
		gap(4, 1).flat(12).put(boost).flat(6).ramp(5, 1.2).
		gap(12, 1).flat(20).put(thorns).flat(12).
		gap(5, -3).flat(14).put(arch).flat(3).put(boost).flat(8).put(spring).
		gap(13, 5).flat(24).gap(4, -2).flat(10).hill(12, -4).put(boost).ramp(6, 1.8).
		gap(14, -2).flat(24).end()
}

func withSprints(levels ...*course) []*course {
	for _, level := range levels {
		sprint := *level
		sprint.name, sprint.finish = level.name+" Sprint", level.halfway
		levels = append(levels, &sprint)
	}
	return levels
}

// rotation names the courses that a room plays.
func rotation(brief bool) (names []string) {
	for _, c := range courses {
		if sprint := c.finish == c.halfway; sprint == brief {
			names = append(names, c.name)
		}
	}
	return names
}
