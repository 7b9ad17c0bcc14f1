package authority_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/tandemtest"
)

// In the parade each player signs its input, so one that reaches another player shows.
type (
	paradeKeys struct {
		Signed uint32
		Hop    authority.Press
	}
	paradeMarcher struct {
		authority.Entity
		Steps, Hops int
	}
	paradeWorld = authority.World[paradeKeys]
)

type parade struct {
	fatalf func(format string, args ...any)
	// diary has the runs of Join and Leave, and truth the marchers, on any host.
	diary []string
	truth map[tandem.PlayerID]paradeMarcher
}

type paradePeer struct {
	*tandem.Room
	client *tandemtest.Client
	game   *authority.Game[paradeKeys]
	hop    bool
}

func (p *parade) rules() authority.Rules[paradeKeys] {
	return authority.Rules[paradeKeys]{
		Types: []authority.Type{authority.Kind[paradeMarcher]{}},
		Join: func(w *paradeWorld, player tandem.PlayerID) {
			p.diary = append(p.diary, fmt.Sprint("join ", player))
			authority.Spawn(w, paradeMarcher{Entity: authority.Entity{Player: player}})
		},
		Leave: func(_ *paradeWorld, player tandem.PlayerID) { p.diary = append(p.diary, fmt.Sprint("leave ", player)) },
		Step: func(w *paradeWorld) {
			for m := range authority.Each[paradeMarcher](w) {
				keys := w.Input(m.Player)
				if signed := tandem.PlayerID(keys.Signed); signed == m.Player {
					m.Steps++
				} else if signed != 0 {
					p.fatalf("player %d is given the input of player %d", m.Player, signed)
				}
				if keys.Hop {
					m.Hops++
				}
				if w.IsHost() {
					p.truth[m.Player] = *m
				}
			}
		},
	}
}

func (p *parade) play(room *tandem.Room) *paradePeer {
	game, err := authority.Play(room, p.rules(), authority.Options{})
	if err != nil {
		p.fatalf("%v", err)
	}
	return &paradePeer{Room: room, game: game}
}

func (p *paradePeer) frame() error {
	for _, player := range p.Self().Players() {
		p.game.SetInput(player, paradeKeys{uint32(player.ID()), authority.Press(p.hop)})
	}
	p.hop = false
	return p.game.Update()
}

// drawn has the steps of each marcher that the peer draws.
func (p *paradePeer) drawn() map[tandem.PlayerID]int {
	steps := map[tandem.PlayerID]int{}
	for m := range authority.Each[paradeMarcher](p.game.Drawn()) {
		steps[m.Player] = m.Steps
	}
	return steps
}

func (p *paradePeer) drawsAllMarching() error {
	drawn := p.drawn()
	for _, player := range p.Players() {
		if drawn[player.ID()] == 0 || len(drawn) != len(p.Players()) {
			return fmt.Errorf("peer %d has %d players, and draws %v", p.Self().ID(), len(p.Players()), drawn)
		}
	}
	return nil
}

// startParade lets its peers, the host first, play until their clocks have settled.
func startParade(t *testing.T, peers ...tandem.RoomOptions) (*tandemtest.Sim, *parade, []*paradePeer) {
	sim := tandemtest.New(t, tandemtest.Options{Seed: 1, Link: "rtt=80ms"})
	p := &parade{fatalf: t.Fatalf, truth: map[tandem.PlayerID]paradeMarcher{}}
	var playing []*paradePeer
	for _, options := range peers {
		client := sim.Connect(tandem.Options{})
		room, err := client.JoinOrCreate("parade", options).Wait(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		peer := p.play(room)
		peer.client, playing = client, append(playing, peer)
		client.OnFrame(func() {
			if err := peer.frame(); err != nil {
				t.Fatal(err)
			}
		})
	}
	sim.Run(3 * time.Second)
	p.diary = nil
	return sim, p, playing
}

func TestPlayersDropInAndOutOnTheHostOnAClientAndOnASpectator(t *testing.T) {
	sim, p, peers := startParade(t, tandem.RoomOptions{}, tandem.RoomOptions{}, tandem.RoomOptions{Spectator: true})
	for _, peer := range peers {
		first, want := peer.Me(), []string(nil)
		added, err := peer.AddPlayer("").Wait(t.Context())
		want = append(want, fmt.Sprint("join ", added.ID()))
		if sim.Run(time.Second); first.Exists() {
			err = errors.Join(err, first.Leave().Wait(t.Context()))
			want = append(want, fmt.Sprint("leave ", first.ID()))
		}
		peer.hop = true
		sim.Run(time.Second)
		for _, viewer := range peers {
			err = errors.Join(err, viewer.drawsAllMarching())
		}
		if err != nil || !slices.Equal(p.diary, want) || p.truth[added.ID()].Hops != 1 {
			t.Fatalf("the rules ran %q, want %q; the newcomer is %+v; error: %v", p.diary, want, p.truth[added.ID()], err)
		}
		if own, hosts := peer.drawn()[added.ID()], p.truth[added.ID()].Steps; !peer.IsHost() && own <= hosts {
			t.Fatalf("the newcomer is not predicted: it is drawn at step %d, and the host is at %d", own, hosts)
		}
		p.diary = nil
	}
}

func TestOneWhoStaysLosesNoInputAndIsNeverCorrected(t *testing.T) {
	sim, p, peers := startParade(t, tandem.RoomOptions{}, tandem.RoomOptions{Players: []string{"Bo", "Bea"}})
	ada, couch := peers[0], peers[1]
	bo, bea, frames, hops := couch.Me(), couch.Self().Players()[1].ID(), 0, 0
	gap := func() int { return p.truth[ada.Me().ID()].Steps - p.truth[bea].Steps }
	gapBefore, last := gap(), couch.drawn()[bea]
	couch.client.OnFrame(func() {
		if frames++; frames%3 == 0 && frames < 100 {
			couch.hop, hops = true, hops+1
		}
		err := couch.frame()
		// A frame is a tick, give or take the one that a press brings forward.
		now := couch.drawn()[bea]
		if err != nil || now < last || now > last+2 {
			t.Fatalf("Bea is drawn at step %d and then %d; error: %v", last, now, err)
		}
		last = now
	})
	sim.After(300*time.Millisecond, func() { bo.Leave() })
	sim.After(600*time.Millisecond, func() { couch.AddPlayer("Ben") })
	sim.Run(3 * time.Second)
	if gap() != gapBefore || p.truth[bea].Hops != hops || len(p.diary) != 2 {
		t.Fatalf("Bea has lost %d steps, and made %d of %d hops; the rules ran %q", gap()-gapBefore, p.truth[bea].Hops, hops, p.diary)
	}
}

func TestUnderChaosNobodyIsGivenAnotherPlayersInput(t *testing.T) {
	const busy = 5 * time.Second
	options := tandemtest.ChaosOptions{Seeds: 20, Peers: 3, Duration: busy, Room: tandem.RoomOptions{MaxPlayers: 12, Grace: 3 * time.Second}}
	tandemtest.Chaos(t, options, func() tandemtest.Game {
		peers := map[*tandemtest.Bot]*paradePeer{}
		return tandemtest.Game{
			Bot: func(bot *tandemtest.Bot) func() {
				peer := (&parade{fatalf: bot.Fatalf, truth: map[tandem.PlayerID]paradeMarcher{}}).play(bot.Room)
				peers[bot] = peer
				return func() {
					switch roll, own := bot.Rand.IntN(40), peer.Self().Players(); {
					case peer.Time() > busy:
					case roll == 0:
						peer.AddPlayer("")
					case roll == 1:
						own[bot.Rand.IntN(len(own))].Leave()
					}
					peer.hop = bot.Rand.IntN(5) == 0
					if err := peer.frame(); err != nil && peer.Err() == nil {
						bot.Fatalf("%v", err)
					}
				}
			},
			AtEnd: func(bots []*tandemtest.Bot) (err error) {
				for _, bot := range bots {
					err = errors.Join(err, peers[bot].drawsAllMarching())
				}
				return err
			},
		}
	})
}
