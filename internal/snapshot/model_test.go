package snapshot

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var mixedKinds = []Kind{{Width: 8}, {Width: 6, Hidden: []bool{2: true, 5: true}}, {Width: 1}, {Width: 40}}

// A story is a random world, sent over a random network, beside a model of what the peer has.
type story struct {
	*testing.T
	r *rand.Rand
	e *Encoder
	d *Decoder

	tick     int64
	things   []*thing
	listed   map[int64]map[ID][]int64 // what the peer should have had at each tick
	has      map[ID][]int64
	heard    map[ID]int64
	flying   []packet
	replaced bool // the decoder is not the first

	loss, delay, budget int
}

type thing struct {
	Entity
	speeds []int64
	seen   bool
}

type packet struct {
	due, tick int64
	ack       bool
	data      []byte
}

func (s *story) number() int64 {
	if s.r.IntN(8) == 0 {
		return []int64{0, math.MinInt64, math.MaxInt64, math.MinInt32}[s.r.IntN(4)]
	}
	return int64(s.r.Uint64()) >> s.r.IntN(64) >> s.r.IntN(32)
}

func (s *story) changeTheWorld() {
	s.things = slices.DeleteFunc(s.things, func(*thing) bool { return s.r.IntN(40) == 0 })
	for ordinal := range s.r.IntN(6) {
		kind := s.r.IntN(len(mixedKinds))
		width := mixedKinds[kind].Width
		t := &thing{Entity{idOf(kind, s.tick, s.r.IntN(2)*255<<16+ordinal), make([]int64, width), 1 + 9*s.r.Float32(), s.r.IntN(20) == 0}, make([]int64, width), true}
		for range s.r.IntN(width) {
			t.Row[s.r.IntN(width)] = s.number()
		}
		s.things = append(s.things, t)
	}
	slices.SortFunc(s.things, func(a, b *thing) int { return cmp.Compare(a.ID, b.ID) })
	for _, t := range s.things {
		switch field := s.r.IntN(len(t.Row)); s.r.IntN(30) {
		case 0:
			t.seen = !t.seen
		case 1:
			clear(t.speeds)
		case 2:
			t.Row[field] = s.number()
		case 3, 4:
			t.speeds[field] = s.number()
		}
		for field, speed := range t.speeds {
			t.Row[field] += speed
		}
	}
}

func (s *story) post(p packet) {
	for range 1 + s.r.IntN(20)/19 {
		if p.due = s.tick + int64(s.delay+s.r.IntN(1+min(s.delay, 6))); s.r.IntN(100) >= s.loss {
			s.flying = slices.Insert(s.flying, s.r.IntN(len(s.flying)+1), p)
		}
	}
}

func (s *story) snapshot() {
	var entities []Entity
	s.listed[s.tick] = map[ID][]int64{}
	for _, t := range s.things {
		if t.seen {
			row := slices.Clone(t.Row)
			if KindOf(t.ID) == 1 {
				row[2], row[5] = 0, 0
			}
			entities, s.listed[s.tick][t.ID] = append(entities, t.Entity), row
		}
	}
	parts, first := 0, 200+s.r.IntN(200)
	s.e.Encode(s.tick, entities, s.budget, first, 500, func(index int, part []byte) {
		if index != parts || len(part) > 500 || index == 0 && len(part) > first {
			s.Fatalf("part %d came as %d, with %d bytes", parts, index, len(part))
		}
		parts++
		s.post(packet{tick: s.tick, data: slices.Clone(part)})
	})
	flying := s.flying
	s.flying = nil
	for _, p := range flying {
		switch {
		case p.due > s.tick:
			s.flying = append(s.flying, p)
		case p.ack:
			must(s, s.e.Ack(p.data))
		default:
			s.decode(p)
			if s.r.IntN(3) == 0 {
				s.post(packet{ack: true, data: s.d.AppendAck(nil)})
			}
		}
	}
	s.post(packet{ack: true, data: s.d.AppendAck(nil)})
	s.tick += int64(3 + s.r.IntN(10)/9*s.r.IntN(9))
}

func (s *story) decode(p packet) {
	hear := func(id ID, row []int64) {
		if want := s.listed[p.tick][id]; !slices.Equal(row, want) || s.heard[id] >= p.tick {
			s.Fatalf("tick %d: %x is %v, want %v; last heard of at %d", p.tick, id, row, want, s.heard[id])
		}
		s.heard[id], s.has[id] = p.tick, slices.Clone(row)
	}
	err := s.d.Decode(p.tick, p.data, hear, func(id ID) { hear(id, nil); delete(s.has, id) })
	if !s.replaced || !errors.Is(err, ErrNoBaseline) {
		must(s, err)
	}
}

func TestThePeerSeesOnlyTheTruthAndInTheEndAllOfIt(t *testing.T) {
	for seed := range uint64(100) {
		s := &story{
			T: t, r: rand.New(rand.NewPCG(seed, 0)), e: NewEncoder(mixedKinds), d: NewDecoder(mixedKinds),
			tick:   []int64{1, 1<<31 - 300, 1<<32 - 300, 1<<33 - 300}[seed%4],
			listed: map[int64]map[ID][]int64{}, has: map[ID][]int64{}, heard: map[ID]int64{},
		}
		s.e.sent = []partNumber{0, 1<<16 - 100, 1<<32 - 100}[seed%3]
		for range 6 {
			s.loss, s.delay = []int{0, 2, 30, 70, 100}[s.r.IntN(5)], []int{0, 3, 9, 75}[s.r.IntN(4)]
			s.budget = []int{0, 30, 400, math.MaxInt}[s.r.IntN(4)]
			for range s.r.IntN(90) {
				if s.r.IntN(150) == 0 {
					s.e.Restart()
				} else if seed%2 == 0 && s.r.IntN(100) == 0 {
					// A new decoder cannot tell which parts the old one saw overtaken.
					s.flying = slices.DeleteFunc(s.flying, func(p packet) bool { return !p.ack && p.tick < s.d.tick })
					s.d, s.replaced = NewDecoder(mixedKinds), true
					clear(s.has)
					clear(s.heard)
				}
				s.changeTheWorld()
				s.snapshot()
			}
		}
		s.loss, s.delay, s.budget = 0, 0, 300
		for range 60 {
			s.snapshot()
		}
		last := slices.Max(slices.Collect(maps.Keys(s.listed)))
		if !maps.EqualFunc(s.has, s.listed[last], slices.Equal) {
			t.Fatalf("seed %d: the peer ends with %d entities, which are not the host's %d", seed, len(s.has), len(s.listed[last]))
		}
		if len(s.e.roster.gone) > 0 || len(s.e.base.known) != len(s.has) {
			t.Fatalf("seed %d: the encoder still holds entities that are gone", seed)
		}
	}
}
