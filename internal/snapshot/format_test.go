package snapshot

import (
	"hash/crc32"
	"testing"
)

// Recordings hold parts, and peers differ in architecture. Any change to a guess or
// to the odds changes these bytes, and needs a new version.
func TestTheBytesOfThisVersionNeverChange(t *testing.T) {
	p, sum := newPair(t, 0), crc32.NewIEEE()
	for step := range int64(300) {
		p.entities = nil
		for i := step / 4; i < step/4+40; i++ {
			row := []int64{i << 50, step / 30, step * i, step * step * i / 7, step * step * step / (i + 1), step % 9 << i, min(step, 5*i), 0, 0, 0, 0, -1}
			p.entities = append(p.entities, Entity{ID: idOf(0, i/3, int(i%3)), Row: row, Priority: 1})
		}
		p.tick += step % 7 / 6 * (step % 50)
		for _, part := range p.encode() {
			sum.Write(part)
			must(t, p.decode(part))
		}
		if p.expectAll(); step%3 != 0 {
			must(t, p.e.Ack(p.d.AppendAck(nil)))
		}
	}
	if got, want := sum.Sum32(), uint32(0xc4bd9321); got != want {
		t.Errorf("the parts' checksum is %#x, want %#x", got, want)
	}
}
