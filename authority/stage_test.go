package authority_test

import (
	"cmp"
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/tandemtest"
)

const stageLossy, stageSteady = "rtt=150ms,jitter=20ms,loss=5%", "rtt=150ms"

// A stageSetting is the conditions that a game is played in.
type stageSetting struct {
	seed uint64
	link string
	fps  int
	// headless has a host with no player, on a perfect link.
	headless bool
	// stepped calls Step in place of Update, and uneven leaves frames out at random.
	stepped, uneven bool
	options         authority.Options
}

func (s stageSetting) String() string {
	return fmt.Sprintf("seed %d, %q, %d fps, headless %v, stepped %v", s.seed, s.link, cmp.Or(s.fps, 60), s.headless, s.stepped)
}

// A stage is one room in the simulator, whose players' screens a test watches frame by frame.
type stage[I any] struct {
	*tandemtest.Sim
	stageSetting
	t     *testing.T
	rules authority.Rules[I]
	host  *stagePeer[I]
}

type stagePeer[I any] struct {
	*authority.Game[I]
	client *tandemtest.Client
	room   *tandem.Room
	me     tandem.PlayerID
	// play gives a local player's input, and the watchers look at each frame once it is drawn.
	play     func(tandem.PlayerID) I
	watchers []func()
	// frame is how long the last one took, in ticks.
	frame float64
}

func newStage[I any](t *testing.T, setting stageSetting, rules authority.Rules[I]) *stage[I] {
	sim := tandemtest.New(t, tandemtest.Options{Seed: setting.seed, Link: setting.link, FrameRate: setting.fps, HostKeys: map[string]string{"demo": "secret"}})
	s := &stage[I]{Sim: sim, stageSetting: setting, t: t, rules: rules}
	if setting.headless {
		s.enter(sim.ConnectOver("", tandem.Options{HostKey: "secret"}), tandem.RoomOptions{Headless: true})
	}
	return s
}

// join adds a peer, with one player unless several are named, and waits until it is in the game.
func (s *stage[I]) join(players ...string) *stagePeer[I] {
	p := s.enter(s.Connect(tandem.Options{}), tandem.RoomOptions{Players: players})
	if !s.Until(5*time.Second, func() bool { return p.Stats().Ticks > 0 }) {
		s.t.Fatalf("%v: the game does not start", s.stageSetting)
	}
	return p
}

func (s *stage[I]) enter(client *tandemtest.Client, options tandem.RoomOptions) *stagePeer[I] {
	room, err := client.JoinOrCreate("stage", options).Wait(s.t.Context())
	if err != nil {
		s.t.Fatal(err)
	}
	p := &stagePeer[I]{client: client, room: room, me: room.Me().ID()}
	if p.Game, err = authority.Play(room, s.rules, s.options); err != nil {
		s.t.Fatal(err)
	}
	if s.host == nil {
		s.host = p
	}
	update, last := p.Update, s.Now()
	if s.stepped {
		update = p.Step
	}
	client.OnFrame(func() {
		p.frame, last = (s.Now()-last).Seconds()*60, s.Now()
		for _, player := range room.Self().Players() {
			if p.play != nil {
				p.SetInput(player, p.play(player.ID()))
			}
		}
		if err := update(); err != nil {
			s.t.Fatal(err)
		}
		for _, watch := range p.watchers {
			watch()
		}
		if s.uneven {
			client.Stall(time.Duration(s.Rand().Int64N(int64(35 * time.Millisecond))))
		}
	})
	return p
}

func (p *stagePeer[I]) watch(f func()) { p.watchers = append(p.watchers, f) }

// hold keeps up one input, and tap gives another for a frame first.
func (p *stagePeer[I]) hold(input I) { p.tap(input, input) }

func (p *stagePeer[I]) tap(input, then I) {
	p.play = func(tandem.PlayerID) (now I) {
		now, input = input, then
		return now
	}
}

// stageFirst is the oldest entity of a type in a view, or nil.
func stageFirst[T any](v authority.View) *T {
	for entity := range authority.Each[T](v) {
		return entity
	}
	return nil
}

// A stageTally counts how many of some things went well.
type stageTally struct{ good, all int }

func (t *stageTally) add(good bool) {
	if t.all++; good {
		t.good++
	}
}

func (t stageTally) share() float64 { return float64(t.good) / float64(t.all) }

func (t stageTally) String() string {
	return fmt.Sprintf("%d of %d (%.2f%%)", t.good, t.all, 100*t.share())
}

var stageEffort = flag.Uint64("effort", 1, "multiplies the seeds that the tests of prediction and drawing try")

func stageSeeds(usual uint64) uint64 { return usual * *stageEffort }
