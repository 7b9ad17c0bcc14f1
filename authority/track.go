package authority

import (
	"math"
	"slices"
)

// A track is one entity's rows at some ticks, in order.
type track struct {
	ticks []int64
	rows  []int64
	width int
}

func (t *track) row(i int) []int64 { return t.rows[i*t.width : (i+1)*t.width] }

// upTo is the index of the last row at or before a tick, or -1.
func (t *track) upTo(tick int64) int {
	i, found := slices.BinarySearch(t.ticks, tick)
	if found {
		return i
	}
	return i - 1
}

// exactly is the row of a tick, or nil.
func (t *track) exactly(tick int64) []int64 {
	if i := t.upTo(tick); i >= 0 && t.ticks[i] == tick {
		return t.row(i)
	}
	return nil
}

func (t *track) put(tick int64, row []int64) {
	t.width = len(row)
	if i := t.upTo(tick); i >= 0 && t.ticks[i] == tick {
		copy(t.row(i), row)
	} else {
		t.ticks, t.rows = slices.Insert(t.ticks, i+1, tick), slices.Insert(t.rows, (i+1)*t.width, row...)
	}
}

// prolong is put for an entity that may be at rest, which takes two rows however long it lasts.
func (t *track) prolong(tick int64, row []int64) {
	if n := len(t.ticks); n >= 2 && tick > t.ticks[n-1] && slices.Equal(t.row(n-1), row) && slices.Equal(t.row(n-2), row) {
		t.ticks[n-1] = tick
	} else {
		t.put(tick, row)
	}
}

func (t *track) cut(from, to int) {
	if from < to {
		t.ticks, t.rows = slices.Delete(t.ticks, from, to), slices.Delete(t.rows, from*t.width, to*t.width)
	}
}

func (t *track) clear()                        { t.cut(0, len(t.ticks)) }
func (t *track) dropAfter(tick int64)          { t.cut(t.upTo(tick)+1, len(t.ticks)) }
func (t *track) dropBetween(after, upTo int64) { t.cut(t.upTo(after)+1, t.upTo(upTo)+1) }

// forget drops what no moment from a tick on needs, if that is worth the copying.
func (t *track) forget(tick int64) {
	// Wide rows go sooner: a track keeps the room that it once needed.
	const mostRows, mostNumbers = 8, 256
	batch := min(mostRows, max(2, mostNumbers/max(t.width, 1)))
	if len(t.ticks) > batch && t.ticks[batch] <= tick {
		t.cut(0, t.upTo(tick)-1)
	}
}

// at is the entity at a moment. Past its last row it carries on for up to beyond ticks, or for
// as long as between its last two rows. The track must not be empty.
func (t *track) at(moment, beyond float64) span {
	i := max(t.upTo(int64(math.Floor(moment))), 0)
	if last := len(t.ticks) - 1; i == last {
		i = max(last-1, 0)
		if beyond > 0 {
			beyond = max(beyond, float64(t.ticks[last]-t.ticks[i]))
		}
		return t.between(i, last, min(moment, float64(t.ticks[last])+beyond))
	}
	return t.between(i, i+1, moment)
}

func (t *track) between(i, j int, moment float64) span {
	return spanAt(moment, t.ticks[i], t.ticks[j], t.row(i), t.row(j))
}

// seen is the entity as a sight showed it, even if later rows have come since.
func (t *track) seen(s sight, beyond float64) span {
	j := t.upTo(s.to)
	if moment := s.moment(); moment <= float64(s.to) || j <= 0 || t.ticks[j] != s.to {
		return t.at(moment, beyond)
	}
	return t.between(j-1, j, s.moment())
}
