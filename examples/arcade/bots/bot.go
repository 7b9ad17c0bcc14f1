// Package bots keeps the arcade's rooms company. Its clients run on the frames that they are given,
// in the launcher, inside a page or in the simulator.
package bots

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/examples/arcade/kit"
)

// Options say what bots play, and how they reach the server.
type Options struct {
	Game  *kit.Game
	Brief bool
	Rand  *rand.Rand
	// Connect starts a client.
	Connect func(options tandem.Options) *tandem.Client
	// Failed is told when a game ends with an error of its own.
	Failed func(err error)
}

// A bot is one client's stay in one room.
type bot struct {
	options Options
	client  *tandem.Client
	room    *tandem.Room
	party   *kit.Party
	session kit.Session
	err     error
}

func newBot(options Options, who tandem.Options, join func(*tandem.Client) *tandem.RequestFor[*tandem.Room]) *bot {
	b := &bot{options: options, client: options.Connect(who)}
	join(b.client).Then(func(room *tandem.Room, err error) {
		if b.err = err; err == nil {
			sofa, _ := couch.New(couch.Options{}) // the defaults are never wrong
			b.room, b.party = room, kit.NewParty(sofa, room)
			b.session, b.err = options.Game.Start(room, kit.Setup{Rand: options.Rand, Store: kit.Memory{}, Unranked: true, Brief: options.Brief})
		}
	})
	return b
}

// play runs a frame, and reports whether the stay goes on.
func (b *bot) play(elapsed time.Duration) bool {
	started := b.room != nil
	if b.client.Poll(); started && b.err == nil {
		b.err = b.frame(elapsed)
	}
	if b.err == nil {
		return true
	}
	if b.room != nil && b.room.Err() == nil {
		b.options.Failed(fmt.Errorf("a bot's game of %s ended: %w", b.options.Game.Title, b.err))
	}
	b.client.Close()
	return false
}

func (b *bot) frame(elapsed time.Duration) error {
	if err := b.room.Err(); err != nil {
		return err
	}
	defer b.client.Flush()
	_ = b.party.Sync() // it fails only for a player who drops in
	return kit.Autoplay(b.room, b.session, elapsed)
}
