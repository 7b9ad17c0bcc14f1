package snapshot

import (
	"errors"
	"slices"
	"testing"
)

// underway returns a pair that has exchanged a few snapshots, and the next part.
func underway(t testing.TB) (*pair, []byte) {
	p := newPair(t, 8)
	for range 3 {
		p.move().send()
	}
	p.move().entities[1].Row[0]++
	p.entities = slices.Delete(p.entities, 4, 5)
	p.entities[6].ID++
	return p, p.encode()[0]
}

func FuzzDecode(f *testing.F) {
	_, part := underway(f)
	f.Add(part)
	f.Add(newPair(f, 3).encode()[0])
	f.Fuzz(func(t *testing.T, part []byte) {
		p, _ := underway(t)
		calls := 0
		err := p.d.Decode(p.tick, part, func(id ID, row []int64) {
			if calls++; len(row) != wanderer[KindOf(id)].Width {
				t.Fatalf("%x has a row of %d", id, len(row))
			}
		}, func(ID) { calls++ })
		if err != nil && calls > 0 {
			t.Fatalf("%d calls before %v", calls, err)
		}
		// Whatever was accepted must also fold, and leave the baseline in order.
		for _, r := range p.d.backlog.records {
			p.d.base.fold(wanderer, r)
		}
		for i := 1; i < len(p.d.base.known); i++ {
			if p.d.base.known[i-1].id >= p.d.base.known[i].id {
				t.Fatal("the baseline is out of order")
			}
		}
		p.d.AppendAck(nil)
	})
}

func FuzzAck(f *testing.F) {
	f.Add([]byte{version << 4, 4})
	f.Add([]byte{version << 4, 4, 0, 1, 1, 1})
	f.Add([]byte{version<<4 | flagStranded, 4})
	f.Fuzz(func(t *testing.T, ack []byte) {
		p, _ := underway(t)
		if err := p.e.Ack(ack); err != nil && !errors.Is(err, ErrMalformed) {
			t.Fatal(err)
		}
		// A false ack may strand the decoder, but true ones then put it right.
		if err := p.decode(p.encode()[0]); !errors.Is(err, ErrNoBaseline) {
			must(t, err)
		}
		must(t, p.e.Ack(p.d.AppendAck(nil)))
		clear(p.has)
		p.send()
		p.expectAll()
	})
}

func TestAPartOfTheWrongLengthOrVersionIsRefused(t *testing.T) {
	p, part := underway(t)
	for _, bad := range [][]byte{nil, part[:3], part[:len(part)/2], append(slices.Clone(part), 0), append([]byte{2 << 4}, part[1:]...)} {
		if err := p.decode(bad); !errors.Is(err, ErrMalformed) {
			t.Errorf("% x gave %v", bad, err)
		}
	}
	must(t, p.decode(part))
	p.expectAll()
}
