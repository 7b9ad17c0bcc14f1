package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/internal/snapshot/workload"
	"github.com/tandem/tandem/tandemtest"
)

const (
	// greeting is the most that a client may take to get its first snapshot.
	greeting      = 500 * time.Millisecond
	leastDuration = 5 * time.Second
)

// A result is what came of one run.
type result struct {
	// kilobytes is what the client received in a second, from its first snapshot on.
	kilobytes float64
	// exact is the share of objects, over all frames, that were drawn as the host has them.
	exact              float64
	snapshots, leftOut uint64
}

// check reports a run whose bytes do not count.
func (r result) check(link link, duration time.Duration) error {
	switch due := float64((duration - greeting) / workload.Interval); {
	case r.leftOut > 0:
		return fmt.Errorf("the budget left %d updates out", r.leftOut)
	case float64(r.snapshots) < due*link.leastExact:
		return fmt.Errorf("only %d of %.0f snapshots came", r.snapshots, due)
	case !(r.exact >= link.leastExact):
		return fmt.Errorf("only %.4f%% of what the client drew was as the host has it", 100*r.exact)
	}
	return nil
}

// fatal ends the program if the simulator is misused.
type fatal struct{ *log.Logger }

func (fatal) Helper() {}

func play(w *workload.Workload, link link, seed uint64, duration time.Duration) (result, error) {
	sim, s := tandemtest.New(fatal{log.Default()}, tandemtest.Options{Seed: seed}), newScene(w)
	var problem error
	enter := func(link string, draw func(*authority.Game[input])) (*tandemtest.Client, *authority.Game[input], error) {
		client := sim.ConnectOver(link, tandem.Options{})
		room, err := client.JoinOrCreate("snapshots", tandem.RoomOptions{}).Wait(context.Background())
		if err != nil {
			return nil, nil, err
		}
		game, err := authority.Play(room, s.rules(), authority.Options{})
		client.OnFrame(func() {
			if err := game.Update(); err != nil {
				problem = err
			}
			draw(game)
		})
		return client, game, err
	}
	_, host, err := enter("perfect", func(*authority.Game[input]) {})
	if err != nil {
		return result{}, err
	}
	client, game, err := enter(link.figures, s.compare)
	if err != nil {
		return result{}, err
	}
	before := client.Stats().BytesReceived
	if !sim.Until(greeting, func() bool { return game.Stats().Snapshots > 0 }) {
		return result{}, errors.New("no snapshot came")
	}
	sim.Run(duration)
	return result{
		kilobytes: float64(client.Stats().BytesReceived-before) / 1000 / duration.Seconds(),
		exact:     float64(s.exact) / float64(s.compared),
		snapshots: game.Stats().Snapshots, leftOut: host.Stats().LeftOut,
	}, problem
}
