package match_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/tandemtest"
)

// Three players race on two levels, in the simulator.
func Example() {
	sim := tandemtest.New(nil, tandemtest.Options{Seed: 1})
	play := func(name string, laps map[string]time.Duration) *match.Match[time.Duration] {
		client := sim.Connect(tandem.Options{Name: name})
		room, err := client.JoinOrCreate("cup", tandem.RoomOptions{}).Wait(context.Background())
		if err != nil {
			log.Fatal(err)
		}
		race, err := match.New[time.Duration](room, match.Options{
			Levels: []string{"dunes", "docks"}, MinPlayers: 3, LowerWins: true,
		})
		if err != nil {
			log.Fatal(err)
		}
		race.OnPhase(func(now match.State) {
			switch now.Phase {
			case match.Lobby, match.Loading:
				race.Ready()
			case match.Playing:
				race.Report(room.Me(), laps[now.Level])
			}
		})
		client.OnFrame(race.Tick)
		return race
	}
	race := play("Ada", map[string]time.Duration{"dunes": 41 * time.Second, "docks": 58 * time.Second})
	play("Bo", map[string]time.Duration{"dunes": 41 * time.Second, "docks": 52 * time.Second})
	play("Cy", map[string]time.Duration{"dunes": 47 * time.Second, "docks": 55 * time.Second})

	race.OnPhase(func(now match.State) {
		if now.Phase == match.Results {
			fmt.Println("round", now.Round, "on", now.Level)
			for _, line := range race.Standings() {
				fmt.Printf("%d. %s %v +%d = %d\n", line.Rank, line.Player.Name(), line.Result, line.Gained, line.Points)
			}
		}
	})
	sim.Run(7 * time.Minute)
	// Output:
	// round 1 on dunes
	// 1. Ada 41s +10 = 10
	// 1. Bo 41s +10 = 10
	// 3. Cy 47s +6 = 6
	// round 2 on docks
	// 1. Bo 52s +10 = 20
	// 2. Cy 55s +8 = 14
	// 3. Ada 58s +6 = 16
}
