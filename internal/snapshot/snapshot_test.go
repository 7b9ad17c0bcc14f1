package snapshot

import (
	"errors"
	"slices"
	"testing"

	"github.com/tandem/tandem/internal/snapshot/workload"
)

// A pair is an encoder and a decoder on a perfect link, with a wandering world.
type pair struct {
	testing.TB
	e        *Encoder
	d        *Decoder
	world    *workload.Workload
	entities []Entity
	tick     int64
	budget   int
	has      map[ID][]int64
	heard    map[ID]int64
}

var wanderer = []Kind{{Width: headerFields + 7}}

func newPair(t testing.TB, objects int) *pair {
	world := workload.Wander(objects, 1)
	return &pair{t, NewEncoder(wanderer), NewDecoder(wanderer), world, place(nil, world), 0, 1 << 30, map[ID][]int64{}, map[ID]int64{}}
}

func (p *pair) move() *pair {
	p.world.Step()
	place(p.entities, p.world)
	return p
}

func (p *pair) encode() (parts [][]byte) {
	p.tick += 3
	p.e.Encode(p.tick, p.entities, p.budget, 1000, 1100, func(_ int, part []byte) { parts = append(parts, slices.Clone(part)) })
	return parts
}

func (p *pair) decode(part []byte) error {
	return p.d.Decode(p.tick, part, func(id ID, row []int64) {
		p.has[id], p.heard[id] = append(p.has[id][:0], row...), p.tick
	}, func(id ID) { delete(p.has, id) })
}

// send delivers one snapshot and its ack, and returns its bytes.
func (p *pair) send() (bytes int) {
	for _, part := range p.encode() {
		bytes += len(part)
		must(p, p.decode(part))
	}
	must(p, p.e.Ack(p.d.AppendAck(nil)))
	return bytes
}

func (p *pair) expectAll() {
	p.Helper()
	for _, entity := range p.entities {
		if !slices.Equal(p.has[entity.ID], entity.Row) || p.heard[entity.ID] != p.tick {
			p.Fatalf("%x is %v as of %d, want %v as of %d", entity.ID, p.has[entity.ID], p.heard[entity.ID], entity.Row, p.tick)
		}
	}
	if len(p.has) != len(p.entities) {
		p.Fatalf("the peer has %d entities, want %d", len(p.has), len(p.entities))
	}
}

func TestRestingEntitiesAreVouchedForAtNextToNoCost(t *testing.T) {
	p := newPair(t, 2000)
	for range 5 {
		p.move().send()
	}
	for range 80 {
		p.send()
	}
	if bytes := p.send(); bytes > 16 {
		t.Errorf("2,000 resting entities take %d bytes", bytes)
	}
	p.expectAll()
}

func TestAMoveShowsAfterIdlingForHalfOfEveryRange(t *testing.T) {
	p := newPair(t, 3)
	for _, idle := range []int64{1 << 7, 1 << 15, 1 << 31, 1 << 32, 1 << 40} {
		for range 1<<15 + 1 {
			p.send()
		}
		p.tick += idle
		p.move().send()
		p.expectAll()
	}
}

func TestALostPartCostsOnlyItsOwnEntities(t *testing.T) {
	p := newPair(t, 1000)
	p.send()
	parts := p.move().encode()
	for _, part := range slices.Backward(parts[1:]) {
		must(t, p.decode(part))
	}
	if first, last := p.entities[0].ID, p.entities[999].ID; p.heard[first] == p.tick || p.heard[last] != p.tick {
		t.Errorf("without the first of %d parts, the ends are as of ticks %d and %d", len(parts), p.heard[first], p.heard[last])
	}
	must(t, p.e.Ack(p.d.AppendAck(nil)))
	p.move().send()
	p.expectAll()
}

func TestAFrozenPeerCostsBoundedMemoryAndRecoversAtOnce(t *testing.T) {
	p := newPair(t, 300)
	p.send()
	for range 400 {
		p.move().encode()
	}
	if n := p.e.backlog.snapshots(); n > maxBacklogSnapshots {
		t.Errorf("the encoder holds %d snapshots", n)
	}
	p.entities = p.entities[10:]
	p.send()
	p.expectAll()
}

func TestAPeerThatNeverAcknowledgesGathersFewDepartures(t *testing.T) {
	p := newPair(t, 10)
	for range 1000 {
		for i := range p.entities {
			p.entities[i].ID = idOf(0, p.tick, i)
		}
		p.encode()
	}
	if n := len(p.e.roster.gone); n > 2*maxUnheardGone {
		t.Errorf("the encoder holds %d departures", n)
	}
}

func TestTheBudgetIsSharedByPriorityAndNothingStarves(t *testing.T) {
	p := newPair(t, 2000)
	p.budget = 1500
	for i := range p.entities {
		p.entities[i].Priority = float32(1 + i%2*3)
	}
	hero := &p.entities[1999]
	hero.Must = true
	var updates [2]int
	total := 0
	for step := range 400 {
		parts, bytes := p.move().encode(), 0
		for index, part := range parts {
			bytes += len(part)
			if must(t, p.decode(part)); index == 0 && p.heard[hero.ID] != p.tick {
				t.Fatal("the first part lacks the entity that must be there")
			}
		}
		must(t, p.e.Ack(p.d.AppendAck(nil)))
		if total += bytes; bytes > p.budget+80 {
			t.Fatalf("snapshot %d has %d bytes", step, bytes)
		}
		for i, entity := range p.entities {
			if age := (p.tick - p.heard[entity.ID]) / 3; age == 0 {
				updates[i%2]++
			} else if step > 150 && age > 50 {
				t.Fatalf("snapshot %d: entity %d has waited for %d", step, i, age)
			}
		}
	}
	if ratio := float64(updates[1]) / float64(updates[0]); ratio < 3 || ratio > 5 {
		t.Errorf("four times the priority got %.1f times the updates", ratio)
	}
	if total < 400*p.budget*9/10 {
		t.Errorf("only %d bytes of the budget were used", total/400)
	}
	if want := 400*2000 - updates[0] - updates[1]; p.e.LeftOut() != uint64(want) {
		t.Errorf("LeftOut is %d, want %d", p.e.LeftOut(), want)
	}
	for _, counted := range [][]uint64{p.e.BytesByKind(), p.d.BytesByKind()} {
		if n := int(counted[0]); n > total || n < total*9/10 {
			t.Errorf("%d bytes were counted of %d", n, total)
		}
	}
}

func TestARecordingIsJoinedAtAKeyframeAndFollowedThroughOne(t *testing.T) {
	follower := newPair(t, 300)
	joiner := newPair(t, 0)
	for step := range 20 {
		if follower.move(); step == 10 {
			follower.e.Restart()
		}
		all := follower.entities
		follower.entities = all[step:]
		parts := follower.encode()
		follower.e.AckAll()
		joiner.tick, joiner.entities = follower.tick, follower.entities
		for _, part := range parts {
			must(t, follower.decode(part))
			if step >= 10 {
				must(t, joiner.decode(part))
			} else if step >= 5 && !errors.Is(joiner.decode(part), ErrNoBaseline) {
				t.Fatal("a part in mid-stream did not give ErrNoBaseline")
			}
		}
		if follower.expectAll(); step >= 10 {
			joiner.expectAll()
		}
		follower.entities = all
	}
}

func TestAFreshDecoderRecoversThroughOneAck(t *testing.T) {
	p := newPair(t, 50)
	p.send()
	p.d = NewDecoder(wanderer)
	if err := p.decode(p.move().encode()[0]); !errors.Is(err, ErrNoBaseline) {
		t.Fatalf("got %v", err)
	}
	must(t, p.e.Ack(p.d.AppendAck(nil)))
	p.move().send()
	p.expectAll()
}

func TestAPeerHasAtMostMaxEntities(t *testing.T) {
	p := newPair(t, 0)
	for i := range MaxEntities + 10 {
		p.entities = append(p.entities, Entity{ID: idOf(0, int64(i), 0), Row: make([]int64, 12), Priority: 1})
	}
	for range 3 {
		p.send()
	}
	p.entities = p.entities[:MaxEntities]
	p.expectAll()
}

func TestTheSteadyStateAllocatesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("counts allocations")
	}
	c := newCrowd(1, 2000, 700)
	for range 2000 {
		c.snapshot(t)
	}
	if n := testing.AllocsPerRun(200, func() { c.snapshot(t) }); n != 0 {
		t.Errorf("a snapshot allocates %v times", n)
	}
}
