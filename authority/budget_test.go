package authority_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/tandemtest"
)

// A budgetMote circles its home at 2 m/s, and carries the tick that it is of.
type budgetMote struct {
	authority.Entity
	Pos    motion.Vec3
	Tick   authority.Tick
	Number int
}

type budgetBoss struct{ budgetMote }

const budgetRange, budgetStep = 100, 2.0 / 60

func (m *budgetMote) move(tick authority.Tick, count int) {
	radius := 2 + float64(m.Number%7)
	x, z := math.Sincos(float64(tick)*budgetStep/radius + float64(m.Number))
	m.Tick, m.Pos = tick, motion.Vec3{X: x * radius, Y: 0.9 * budgetRange * float64(m.Number) / float64(count), Z: z * radius}
}

// budgetRules has motes from near to far, all in range, and one boss among the furthest.
func budgetRules(count int) authority.Rules[crowdInput] {
	return authority.Rules[crowdInput]{
		Types: []authority.Type{
			authority.Kind[crowdHero]{}, authority.Kind[budgetMote]{Range: budgetRange}, authority.Kind[budgetBoss]{Range: budgetRange, Priority: 50},
		},
		Join: fieldHero,
		Start: func(w *fieldWorld) {
			for i := range count {
				authority.Spawn(w, budgetMote{Number: i})
			}
			authority.Spawn(w, budgetBoss{budgetMote{Number: count}})
		},
		Step: func(w *fieldWorld) {
			for m := range authority.Each[budgetMote](w) {
				m.move(w.Tick(), count)
			}
			for b := range authority.Each[budgetBoss](w) {
				b.move(w.Tick(), count)
			}
		},
	}
}

// A budgetWatch sums up a peer's frames. Ages are in ticks behind what it draws.
type budgetWatch struct {
	near, far, boss, oldest float64
	// jerky is the share of steps that are under a third of the true one, or over three times that.
	jerky, kilobytes float64
}

func (f *field) watch(p *fieldPeer, count int, d time.Duration) (w budgetWatch) {
	last, frames, before := make([]motion.Vec3, count), 0.0, p.Stats().BytesReceived
	p.draw = func() {
		now := p.game.DrawnTick(0)
		for m := range authority.Each[budgetMote](p.game.Drawn()) {
			age := now - float64(m.Tick)
			if w.oldest = max(w.oldest, age); m.Number < count/10 {
				w.near += age / float64(count/10)
			} else if m.Number >= count-count/10 {
				w.far += age / float64(count/10)
			}
			if step := m.Pos.Sub(last[m.Number]).Len() / budgetStep; frames > 0 && (step < 1.0/3 || step > 3) {
				w.jerky += 1 / float64(count)
			}
			last[m.Number] = m.Pos
		}
		for b := range authority.Each[budgetBoss](p.game.Drawn()) {
			w.boss += now - float64(b.Tick)
		}
		frames++
	}
	f.Run(d)
	p.draw = func() {}
	w.near, w.far, w.boss, w.jerky = w.near/frames, w.far/frames, w.boss/frames, w.jerky/frames
	w.kilobytes = float64(p.Stats().BytesReceived-before) / 1024 / d.Seconds()
	return w
}

func (p *fieldPeer) motes() (count int) {
	for range authority.Each[budgetMote](p.game.Drawn()) {
		count++
	}
	return count
}

func TestALargeWorldUnderASmallBudgetDegradesGently(t *testing.T) {
	const count = 1000
	f := newField(t, budgetRules(count), authority.Options{Budget: 5 << 10})
	ada := f.join()
	f.Run(6 * time.Second)
	w := f.watch(ada, count, 5*time.Second)
	t.Logf("%+v", w)
	switch {
	case f.host.game.Stats().LeftOut == 0 || w.kilobytes > 7:
		t.Error("the budget does not bind")
	case ada.motes() != count || w.oldest > 60:
		t.Error("some starve")
	case w.near > w.far*0.6 || w.boss > 3:
		t.Error("what matters is no fresher than the rest")
	case w.jerky > 0.02:
		t.Error("they move in jerks")
	}
}

func TestALateJoinerGetsAllOfALargeWorld(t *testing.T) {
	const count = 10_000
	for link, within := range map[string]time.Duration{"rtt=60ms": 2 * time.Second, "mobile": 3 * time.Second, "rtt=60ms,rate=400kbit": 10 * time.Second} {
		t.Run(link, func(t *testing.T) {
			rules := budgetRules(count)
			rules.TickRate = 20
			f := newField(t, rules, authority.Options{})
			f.Run(time.Second)
			ada := f.enter(link, tandem.RoomOptions{})
			start := f.Now()
			for ada.motes() < count && f.Now() < start+within {
				f.Run(100 * time.Millisecond)
			}
			if t.Logf("%d after %v", ada.motes(), f.Now()-start); ada.motes() < count {
				t.Error("that is not all")
			}
		})
	}
}

func TestALinkThatCarriesLessThanTheBudgetIsNotFlooded(t *testing.T) {
	const count = 2000
	f := newField(t, budgetRules(count), authority.Options{})
	ada := f.enter("rtt=60ms,rate=240kbit", tandem.RoomOptions{})
	f.Run(6 * time.Second)
	before := ada.game.Stats()
	narrow := f.watch(ada, count, 8*time.Second)
	after := ada.game.Stats()
	t.Logf("%+v; %d snapshots, drawn %v behind", narrow, after.Snapshots-before.Snapshots, after.Delay)
	if ada.motes() != count || narrow.oldest > 90 || narrow.kilobytes < 18 || after.Snapshots-before.Snapshots < 155 {
		t.Error("the picture collapses")
	}

	ada.SetLink("rtt=60ms")
	f.Run(6 * time.Second)
	if wide := f.watch(ada, count, time.Second); wide.oldest > 6 {
		t.Errorf("it does not recover: %+v", wide)
	}
}

func TestALinkThatOnlyLosesOrDelaysKeepsItsBudget(t *testing.T) {
	for _, c := range []struct {
		first, then string
		settling    time.Duration
	}{
		{"mobile", "mobile", 2 * time.Second},
		{"rtt=150ms,jitter=40ms,loss=10%", "rtt=150ms,jitter=40ms,loss=10%", 5 * time.Second},
		{"rtt=60ms", "rtt=300ms", 15 * time.Second},
	} {
		f := newField(t, budgetRules(1000), authority.Options{})
		ada := f.enter(c.first, tandem.RoomOptions{})
		f.Run(time.Second)
		ada.SetLink(c.then)
		f.Run(c.settling)
		before := f.host.game.Stats().LeftOut
		if f.Run(5 * time.Second); f.host.game.Stats().LeftOut > before {
			t.Errorf("%+v: %d updates were left out", c, f.host.game.Stats().LeftOut-before)
		}
	}
}

type budgetWide struct {
	authority.Entity
	Numbers [256]int64
}

func (e *budgetWide) fill(tick int64) {
	dice := rand.New(rand.NewPCG(uint64(tick), uint64(e.ID())))
	for i := range e.Numbers {
		e.Numbers[i] = int64(dice.Uint64())
	}
	e.Numbers[0] = tick
}

func budgetWideRules(count int) authority.Rules[crowdInput] {
	return authority.Rules[crowdInput]{
		Types: []authority.Type{authority.Kind[budgetWide]{}},
		Start: func(w *fieldWorld) {
			for range count {
				authority.Spawn(w, budgetWide{})
			}
		},
		Step: func(w *fieldWorld) {
			for e := range authority.Each[budgetWide](w) {
				e.fill(int64(w.Tick()))
			}
		},
	}
}

func TestTheWidestEntityArrivesWholeThoughItFillsSeveralPackets(t *testing.T) {
	rules := budgetWideRules(3)
	rules.Join = func(w *fieldWorld, player tandem.PlayerID) {
		authority.Spawn(w, budgetWide{Entity: authority.Entity{Player: player}})
	}
	f := newField(t, rules, authority.Options{})
	ada := f.enter("rtt=60ms,loss=2%", tandem.RoomOptions{})
	f.Run(5 * time.Second)
	count := 0
	for e := range authority.Each[budgetWide](ada.game.Drawn()) {
		want := *e
		want.fill(e.Numbers[0])
		if count++; *e != want || ada.game.DrawnTick(e.ID())-float64(e.Numbers[0]) > 30 {
			t.Errorf("entity %d is of tick %d at %.0f; whole: %v", count, e.Numbers[0], ada.game.DrawnTick(e.ID()), *e == want)
		}
	}
	if count != 5 || len(ada.bad) > 0 || ada.game.Stats().Corrections > 1 {
		t.Errorf("Ada draws %d, after %d corrections and %v", count, ada.game.Stats().Corrections, ada.bad)
	}
}

func TestAHandOverPastItsLimitIsReportedAndTheGameGoesOn(t *testing.T) {
	f := &field{Sim: tandemtest.New(t, tandemtest.Options{Limits: map[string]int{"hand_over_bytes": 4000}}), t: t, rules: budgetWideRules(2)}
	host, ada := f.join(), f.join()
	f.Run(2 * time.Second)
	if len(host.bad) == 0 || !errors.Is(host.bad[0].Err, tandem.ErrTooLarge) || ada.game.Stats().Snapshots < 30 {
		t.Errorf("the host was told %v, and Ada had %d snapshots", host.bad, ada.game.Stats().Snapshots)
	}
}
