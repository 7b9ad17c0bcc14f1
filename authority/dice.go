package authority

// dice count the numbers that have been drawn in a tick.
type dice struct {
	tick  int64
	drawn uint64
}

// A diceSource makes each number from the seed, the tick, the entity whose turn it is and a
// count. So a client that steps one entity gets the numbers that the host gets for it.
type diceSource struct{ world *world }

func (s diceSource) Uint64() uint64 {
	w := s.world
	d, id := &w.dice, ID(0)
	if w.turn != nil {
		d, id = &w.turn.dice, w.turn.id
	}
	if d.tick != w.tick {
		*d = dice{tick: w.tick}
	}
	d.drawn++
	return scramble(scramble(scramble(w.seed+uint64(w.tick))+uint64(id)) + d.drawn)
}

// scramble is SplitMix64's output function.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
