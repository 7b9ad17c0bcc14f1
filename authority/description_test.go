package authority_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/tandemtest"
)

// otherBuild plays the yard's types, with what a change makes of them, and gives Update's last error.
func otherBuild[I any](p *yardPeer, change func(*authority.Rules[I])) *error {
	rules := authority.Rules[I]{Types: yardRules().Types, Step: func(*authority.World[I]) {}}
	change(&rules)
	game, err := authority.Play(p.room, rules, authority.Options{})
	if err == nil {
		p.OnFrame(func() { err = game.Update() })
	}
	return &err
}

func otherCoin[T any](p *yardPeer) *error {
	return otherBuild(p, func(r *authority.Rules[yardKeys]) { r.Types[1] = authority.Kind[T]{} })
}

func TestATypeThatCannotBeSentFailsInPlayAndNamesTheField(t *testing.T) {
	type (
		bag struct {
			authority.Entity
			Pocket struct{ Items []int }
		}
		sign struct {
			authority.Entity
			Pos motion.Vec2 `net:"step=none"`
		}
		stone struct{ Pos motion.Vec2 }
		shout struct{ Text string }
		keys  struct{ Target *yardHero }
	)
	p := newYard(t, tandemtest.Options{}).enter(tandem.RoomOptions{})
	for want, err := range map[string]*error{
		"bag.Pocket.Items":   otherCoin[bag](p),
		"sign.Pos":           otherCoin[sign](p),
		"stone is no entity": otherCoin[stone](p),
		"shout.Text":         otherBuild(p, func(r *authority.Rules[yardKeys]) { r.Types[5] = authority.Effect[shout]{} }),
		"keys.Target":        otherBuild(p, func(*authority.Rules[keys]) {}),
	} {
		if *err == nil || !strings.Contains((*err).Error(), want) {
			t.Errorf("want %q, got %v", want, *err)
		}
	}
}

func TestAPeerWithOtherRulesIsRefusedAndToldTheDifference(t *testing.T) {
	for want, play := range map[string]func(*yardPeer) *error{
		"yardCoin.Worth": func(p *yardPeer) *error {
			type yardCoin struct {
				authority.Entity
				Pos   motion.Vec2
				Worth int
			}
			return otherCoin[yardCoin](p)
		},
		`it has "yardCoin.Pos.X`: func(p *yardPeer) *error {
			type yardCoin struct{ authority.Entity }
			return otherCoin[yardCoin](p)
		},
		"yardCoin.Pos.X float64 step=0.5": func(p *yardPeer) *error {
			type yardCoin struct {
				authority.Entity
				Pos motion.Vec2 `net:"step=0.5"`
			}
			return otherCoin[yardCoin](p)
		},
		`it has "60 ticks a second" where this peer has "30 ticks a second"`: func(p *yardPeer) *error {
			return otherBuild(p, func(r *authority.Rules[yardKeys]) { r.TickRate = 30 })
		},
		`it has "effect yardSound" where this peer has "nothing more"`: func(p *yardPeer) *error {
			return otherBuild(p, func(r *authority.Rules[yardKeys]) { r.Types = r.Types[:5] })
		},
		`press" where this peer has "yardKeys.Jump bool`: func(p *yardPeer) *error {
			type yardKeys struct {
				Run                     float64 `net:"step=0.125,min=-1,max=1"`
				Jump                    bool
				Shove, Shoot, Grab, Aim authority.Press
			}
			return otherBuild(p, func(*authority.Rules[yardKeys]) {})
		},
	} {
		for _, appointed := range []bool{false, true} {
			y := newYard(t, tandemtest.Options{})
			ada, bo := y.two()
			lost, odd := y.watchTicks(), y.enter(y.room)
			if y.Run(time.Second / 2); appointed {
				ada.room.HandOver(ada.room.Peer(odd.room.Self().ID()))
				y.await("the odd one is host", time.Second, odd.room.IsHost)
			}
			err := play(odd)
			if y.Run(2 * time.Second); !errors.Is(*err, tandem.ErrWrongVersion) || !strings.Contains((*err).Error(), want) {
				t.Errorf("as host: %v; want %q, got %v", appointed, want, *err)
			}
			y.allPlay(ada, bo)
			yardWant(t, "peers, starts and ticks lost", [3]int{len(bo.room.Peers()), y.starts, lost()}, [3]int{2, 1, 0})
		}
	}
}
