package authority_test

import (
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/tandemtest"
)

// A field is a room whose rules a test gives. Its first peer is the host.
type field struct {
	*tandemtest.Sim
	t       *testing.T
	rules   authority.Rules[crowdInput]
	options authority.Options
	host    *fieldPeer
}

type fieldWorld = authority.World[crowdInput]

type fieldPeer struct {
	*tandemtest.Client
	room *tandem.Room
	game *authority.Game[crowdInput]
	// draw is called at the end of each frame.
	draw func()
	bad  []tandem.BadValue
}

// A fieldThing is known to a test by its number.
type fieldThing struct {
	authority.Entity
	Pos    motion.Vec3
	Number int
}

type fieldNoise struct{ Number int }

func newField(t *testing.T, rules authority.Rules[crowdInput], options authority.Options) *field {
	if rules.Step == nil {
		rules.Step = func(*fieldWorld) {}
	}
	f := &field{Sim: tandemtest.New(t, tandemtest.Options{Seed: 1}), t: t, rules: rules, options: options}
	f.host = f.enter("perfect", tandem.RoomOptions{})
	return f
}

func (f *field) join() *fieldPeer { return f.enter("rtt=60ms", tandem.RoomOptions{}) }

func (f *field) enter(link string, options tandem.RoomOptions) *fieldPeer {
	p := &fieldPeer{Client: f.ConnectOver(link, tandem.Options{}), draw: func() {}}
	var err error
	p.room, err = p.JoinOrCreate("field", options).Wait(f.t.Context())
	crowdCheck(f.t, err)
	tandem.On(p.room, func(e tandem.BadValue) { p.bad = append(p.bad, e) })
	p.game, err = authority.Play(p.room, f.rules, f.options)
	crowdCheck(f.t, err)
	p.OnFrame(func() {
		crowdCheck(f.t, p.game.Update())
		p.draw()
	})
	return p
}

// do changes the host's world, and lets the news settle.
func (f *field) do(change func(*fieldWorld)) {
	f.host.game.Do(change)
	f.Run(time.Second)
}

func (f *field) shows(what string, v authority.View, want ...int) {
	f.t.Helper()
	if got := fieldNumbers(v); !slices.Equal(got, want) {
		f.t.Errorf("%s has %v, want %v", what, got, want)
	}
}

// sees checks what a peer draws, and what the host's rules take it to see.
func (f *field) sees(what string, p *fieldPeer, want ...int) {
	f.t.Helper()
	f.shows(what+": the screen", p.game.Drawn(), want...)
	if !p.room.Me().Exists() {
		return
	}
	f.do(func(w *fieldWorld) {
		seen := w.SeenBy(p.room.Me().ID())
		f.shows(what+": SeenBy", seen, want...)
		for thing := range authority.Each[fieldThing](w) {
			if got := authority.Get[fieldThing](seen, thing.ID()) != nil; got != slices.Contains(want, thing.Number) {
				f.t.Errorf("%s: Get finds thing %d in SeenBy: %v", what, thing.Number, got)
			}
		}
	})
}

func fieldNumbers(v authority.View) (numbers []int) {
	for thing := range authority.Each[fieldThing](v) {
		numbers = append(numbers, thing.Number)
	}
	return numbers
}

// fieldThings spawns things along X, numbered from 0.
func fieldThings(xs ...float64) func(*fieldWorld) {
	return func(w *fieldWorld) {
		for i, x := range xs {
			authority.Spawn(w, fieldThing{Pos: motion.Vec3{X: x}, Number: i})
		}
	}
}

func fieldHero(w *fieldWorld, player tandem.PlayerID) {
	authority.Spawn(w, crowdHero{Entity: authority.Entity{Player: player}})
}

func fieldMove(number int, x float64) func(*fieldWorld) {
	return func(w *fieldWorld) {
		for thing := range authority.Each[fieldThing](w) {
			if thing.Number == number {
				thing.Pos.X = x
			}
		}
	}
}
