package authority

import (
	"slices"

	"github.com/tandem/tandem/internal/rangecode"
)

// A trail is the ticks of an entity that lie before a snapshot's. Carried and thrown things have
// one, since a line between two snapshots would cut the corner of a throw or a bounce.

const (
	// A trail reaches back so many snapshots, to outlast lost ones, and at most so many ticks.
	trailSnapshots, mostTrailTicks = 4, 31
	// trailBytes is about the most that one snapshot's trails take.
	trailBytes, mostTrails = 400, 32
)

// A trailCoder writes or reads trails, each as its difference from the snapshot's row.
type trailCoder struct {
	coder            rangecode.Coder
	more, wide       rangecode.Bit
	varies           [2]rangecode.Bit
	high, low, ticks rangecode.Int
	// bends is by whether the field's last one was zero.
	bends [2]rangecode.Int
	last  ID
}

// number codes any integer, with a model for the usual ones.
func (t *trailCoder) number(model *rangecode.Int, n int64) int64 {
	if !t.wide.Code(&t.coder, n > rangecode.MostInt || n < -rangecode.MostInt) {
		return model.Code(&t.coder, n)
	}
	return t.high.Code(&t.coder, n>>32)<<32 + t.low.Code(&t.coder, n&(1<<32-1))
}

func (t *trailCoder) id(id ID) ID {
	t.last += ID(t.number(&t.low, int64(id-t.last)))
	return t.last
}

// rows codes the differences of so many ticks, the latest first, by their second differences.
func (t *trailCoder) rows(k *kind, differences []int64) {
	for field := range k.width {
		varies := false
		for i := field; i < len(differences); i += k.width {
			varies = varies || differences[i] != 0
		}
		if !t.varies[bit(field < headerFields)].Code(&t.coder, varies) {
			continue
		}
		var value, step, bend int64
		for i := field; i < len(differences); i += k.width {
			bend = t.number(&t.bends[bit(bend == 0)], differences[i]-value-step)
			step += bend
			value += step
			differences[i] = value
		}
	}
}

func newTrailWriter(b []byte) trailCoder { return trailCoder{coder: rangecode.NewWriter(b)} }

func (t *trailCoder) write(k *kind, id ID, differences []int64) {
	t.more.Code(&t.coder, true)
	t.id(id)
	t.ticks.Code(&t.coder, int64(len(differences)/k.width))
	t.rows(k, differences)
}

func (t *trailCoder) finish() []byte {
	t.more.Code(&t.coder, false)
	return t.coder.Finish()
}

// appendTrails writes the trails of as many of the entities as fit, back to a tick.
func (h *keep) appendTrails(b []byte, ids []ID, oldest int64) []byte {
	if len(ids) == 0 {
		return b
	}
	t := newTrailWriter(b)
	var differences []int64
	for _, id := range ids[:min(len(ids), mostTrails)] {
		if written := t.coder; len(written.Finish()) > trailBytes {
			break
		}
		k, newest := h.kind(id), h.history.newest().row(id)
		differences = differences[:0]
		for back := 1; back < h.history.len() && back <= mostTrailTicks; back++ {
			f := h.history.back(back)
			row := f.row(id)
			if f.tick != h.tick-int64(back) || f.tick < oldest || row == nil {
				break
			}
			for field, n := range row {
				differences = append(differences, (n-newest[field])*int64(bit(!k.hidden[field])))
			}
		}
		t.write(k, id, differences)
	}
	return t.finish()
}

// readTrails calls take with each entity's differences, the latest tick's first.
func (c *catalogue) readTrails(data []byte, take func(id ID, differences []int64)) {
	t := trailCoder{coder: rangecode.NewReader(data)}
	var differences []int64
	for range mostTrails {
		if !t.more.Code(&t.coder, false) {
			return
		}
		id := t.id(0)
		k, ticks := c.kind(id), t.ticks.Code(&t.coder, 0)
		if k == nil || ticks < 0 || ticks > mostTrailTicks {
			return
		}
		differences = slices.Grow(differences[:0], int(ticks)*k.width)[:int(ticks)*k.width]
		clear(differences)
		if t.rows(k, differences); t.coder.Overrun() {
			return
		}
		take(id, differences)
	}
}
