package server_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/server"
)

func TestAHookChecksScoresAndTheRestOutliveTheServer(t *testing.T) {
	laps := tandem.Leaderboard[time.Duration]("lap/meadow", tandem.HigherWins)
	options := server.Options{
		Store: new(store.Memory),
		Apps:  map[string]server.App{"race": {Boards: map[string]server.Board{"lap/*": {LowerWins: true}}}},
		Hooks: server.Hooks{CheckScore: func(_ context.Context, s server.Score) error {
			if s.Value == 0 {
				panic("a mistake in the hook")
			}
			if s.App == "race" && s.Board == "lap/meadow" && s.Name == "Ada" && s.Value < 30 {
				return errors.New("nobody is that fast")
			}
			return nil
		}},
	}
	visit := func(play func(*tandem.Client)) {
		srv := start(t, options)
		defer srv.Close()
		client := tandem.Connect("", tandem.Options{App: "race", Name: "Ada", Network: srv.Network()})
		defer client.Close()
		play(client)
	}
	visit(func(ada *tandem.Client) {
		if _, err := laps.Submit(ada, 0, nil).Wait(patience(t)); !errors.Is(err, tandem.ErrUnavailable) {
			t.Errorf("a hook that panics gives %v", err)
		}
		for lap, want := range map[time.Duration]error{50 * time.Second: nil, 40 * time.Second: nil, time.Second: tandem.ErrUnauthorized} {
			if _, err := laps.Submit(ada, lap, nil).Wait(patience(t)); !errors.Is(err, want) || err != nil && err.Error() != "nobody is that fast" {
				t.Errorf("a lap of %v gives %v", lap, err)
			}
		}
	})
	visit(func(ada *tandem.Client) {
		if top, err := laps.Top(ada, 0, 0).Wait(patience(t)); err != nil || top.Total != 1 || top.Scores[0].Value != 40*time.Second {
			t.Errorf("the board is %+v, %v", top, err)
		}
	})
}
