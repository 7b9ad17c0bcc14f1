package ghost

import (
	"slices"
	"time"

	"github.com/tandem/tandem/internal/rangecode"
)

// A body writes or reads the range-coded part of a file. Either way it builds the run
// anew in to, and foretells each value from that alone. A reader's from is empty.
// Lists grow as they are read, so a count that is only claimed takes no memory.
type body struct {
	coder    rangecode.Coder
	from, to *Run
	counts   rangecode.Int
	bad      bool
}

func (b *body) ok() bool { return !b.bad && !b.coder.Overrun() }

// within returns v if it is in range. If not, the body is bad.
func (b *body) within(v, least, most int64) int64 {
	if v < least || v > most {
		b.bad = true
		return least
	}
	return v
}

func (b *body) count(n, least, most int) int {
	return int(b.within(b.counts.Code(&b.coder, int64(n)), int64(least), int64(most)))
}

// frame codes the next frame of a list, given the one before or -1.
func (b *body) frame(gaps *rangecode.Int, frame, before int) int {
	gap := gaps.Code(&b.coder, int64(frame-before))
	return int(b.within(int64(before)+gap, int64(before)+1, int64(len(b.to.Times))-1))
}

func (b *body) code() {
	for _, part := range []func(){b.times, b.teleports, b.animations, b.notes, b.columns} {
		if b.ok() {
			part()
		}
	}
}

func (b *body) times() {
	c, to := &b.coder, b.to
	frames := b.count(len(b.from.Times), 1, MostFrames)
	to.period = time.Duration(b.within(b.counts.Code(c, int64(b.from.period)), 1, int64(MostDuration)))
	to.grain = time.Duration(b.count(int(b.from.grain), 1, int(coarsestGrain)))
	var periodModel, restModel rangecode.Int
	var grainModel rangecode.Panel
	var guesses [rangecode.Guesses]int64
	to.Times = append(to.Times, 0)
	for i := 1; i < frames && b.ok(); i++ {
		before := to.Times[i-1]
		p, g, r := to.split(item(b.from.Times, i) - before)
		periods := b.within(1+periodModel.Code(c, int64(p)-1), 0, int64(MostDuration/to.period)+1)
		grains, _ := grainModel.Code(c, int64(g), &guesses, 0)
		grains = b.within(grains, -int64(to.period/to.grain)-1, int64(to.period/to.grain)+1)
		t := int64(before) + periods*int64(to.period) + grains*int64(to.grain) + restModel.Code(c, int64(r))
		to.Times = append(to.Times, time.Duration(b.within(t, int64(before)+1, int64(MostDuration))))
		// The next gap may be the usual one, make up for late frames, or repeat a recent one.
		copy(guesses[3:], guesses[2:])
		guesses[2] = grains << rangecode.Fraction
		guesses[1] = guesses[1]*7/8 - guesses[2]
	}
}

func (b *body) teleports() {
	var gaps rangecode.Int
	frame := -1
	for i, n := 0, b.count(len(b.from.Teleports), 0, len(b.to.Times)); i < n && b.ok(); i++ {
		frame = b.frame(&gaps, item(b.from.Teleports, i), frame)
		b.to.Teleports = append(b.to.Teleports, frame)
	}
}

func (b *body) animations() {
	var gaps, ids, speeds, starts, slips rangecode.Int
	c, last := &b.coder, Animation{Frame: -1}
	for i, n := 0, b.count(len(b.from.Animations), 0, len(b.to.Times)); i < n && b.ok(); i++ {
		a := item(b.from.Animations, i)
		if a.Frame = b.frame(&gaps, a.Frame, last.Frame); !b.ok() {
			return
		}
		a.ID = b.within(last.ID+ids.Code(c, a.ID-last.ID), 0, mostAnimation)
		a.Speed = b.within(last.Speed+speeds.Code(c, a.Speed-last.Speed), -mostSpeed, mostSpeed)
		model, expected := &starts, int64(0)
		if a.ID == last.ID {
			model, expected = &slips, last.millisAfter(b.to.Times[a.Frame]-item(b.to.Times, last.Frame))
		}
		a.Millis = b.within(expected+model.Code(c, a.Millis-expected), -mostSteps, mostSteps)
		b.to.Animations, last = append(b.to.Animations, a), a
	}
}

func (b *body) notes() {
	var gaps, lengths rangecode.Int
	var same [mostNote]rangecode.Bit
	var digits [256]rangecode.Bit // a binary tree, from 1
	var data, before [mostNote]byte
	c, frame, room := &b.coder, -1, int64(MostData)
	for i, n := 0, b.count(len(b.from.Notes), 0, len(b.to.Times)); i < n && b.ok(); i++ {
		note, last := item(b.from.Notes, i), len(lastOf(b.to.Notes).Data)
		frame = b.frame(&gaps, note.Frame, frame)
		length := b.within(int64(last)+lengths.Code(c, int64(len(note.Data)-last)), 0, min(mostNote, room))
		room -= length
		copy(data[:], note.Data)
		for at := range length {
			if same[at].Code(c, data[at] == before[at]) {
				continue
			}
			node := 1
			for place := 7; place >= 0; place-- {
				one := digits[node].Code(c, data[at]>>place&1 == 1)
				if node *= 2; one {
					node++
				}
			}
			before[at] = byte(node)
		}
		b.to.Notes = append(b.to.Notes, Note{frame, string(before[:length])})
	}
}

// columns codes one column after another. Those of a group share what they learn, and
// a surprise in one warns the next.
func (b *body) columns() {
	for _, group := range [][2]int{{Position, Rotation}, {Rotation, Numbers}, {Numbers, Columns}} {
		panel, surprises := new(rangecode.Panel), make([]uint8, len(b.to.Times))
		for index := group[0]; index < group[1] && b.ok(); index++ {
			b.column(index, panel, surprises)
		}
	}
}

func (b *body) column(index int, panel *rangecode.Panel, surprises []uint8) {
	from, g := b.from.Columns[index], guesser{times: b.to.Times}
	changes := b.count(min(len(from)-1, 1), 0, 1) == 1
	g.add(b.within(b.counts.Code(&b.coder, item(from, 0)), -mostSteps, mostSteps))
	var guesses [rangecode.Guesses]int64
	for frame := 1; changes && frame < len(b.to.Times) && b.ok(); frame++ {
		g.guess(&guesses)
		if index == Numbers-1 {
			guesses[len(guesses)-1] = lastOfUnit(b.to.Columns[Rotation:index], frame, guesses[0])
		}
		value, surprise := panel.Code(&b.coder, item(from, frame), &guesses, int(surprises[frame]))
		surprises[frame] = uint8(surprise)
		g.add(b.within(value, -mostSteps, mostSteps))
		if _, teleports := slices.BinarySearch(b.to.Teleports, frame); teleports {
			g.start = frame
		}
	}
	b.to.Columns[index] = g.values
}
