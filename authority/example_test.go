package authority_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/server"
)

// A server in the same process makes an offline game, whose only peer is its host.
func ExamplePlay() {
	type Input struct{ Fire bool }
	type Gunner struct {
		authority.Entity
		Ammo int
	}
	type Bang struct{ Left int }
	rules := authority.Rules[Input]{
		Types: []authority.Type{authority.Kind[Gunner]{}, authority.Effect[Bang]{}},
		Join: func(w *authority.World[Input], player tandem.PlayerID) {
			authority.Spawn(w, Gunner{Entity: authority.Entity{Player: player}, Ammo: 2})
		},
		Step: func(w *authority.World[Input]) {
			for gunner := range authority.Each[Gunner](w) {
				if w.Input(gunner.Player).Fire && gunner.Ammo > 0 {
					gunner.Ammo--
					w.Emit(Bang{gunner.Ammo})
				}
			}
		},
	}

	srv, err := server.Start(server.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer srv.Close()
	client := tandem.Connect("", tandem.Options{Network: srv.Network()})
	defer client.Close()
	room, err := client.JoinOrCreate("range", tandem.RoomOptions{}).Wait(context.Background())
	if err != nil {
		panic(err)
	}
	game, err := authority.Play(room, rules, authority.Options{})
	if err != nil {
		panic(err)
	}

	empty := false
	authority.On(game, func(bang Bang) {
		fmt.Println("bang,", bang.Left, "left")
		empty = bang.Left == 0
	})
	for frames := time.Tick(time.Second / 60); !empty; <-frames {
		client.Poll()
		game.SetInput(room.Me(), Input{Fire: true})
		if err := game.Update(); err != nil {
			panic(err)
		}
		client.Flush()
	}
	// Output:
	// bang, 1 left
	// bang, 0 left
}

func ExampleSyncTest() {
	type Input struct{ Fire bool }
	type Gunner struct {
		authority.Entity
		Shots int
	}
	shots := 0 // a mistake: no rewind takes this back
	rules := authority.Rules[Input]{
		Types: []authority.Type{authority.Kind[Gunner]{}},
		Join: func(w *authority.World[Input], player tandem.PlayerID) {
			authority.Spawn(w, Gunner{Entity: authority.Entity{Player: player}})
		},
		Step: func(w *authority.World[Input]) {
			for gunner := range authority.Each[Gunner](w) {
				if w.Input(gunner.Player).Fire {
					shots++
					gunner.Shots = shots
				}
			}
		},
	}
	err := authority.SyncTest(rules, authority.SyncOptions{}, func(authority.Tick, tandem.PlayerID, *rand.Rand) Input {
		return Input{Fire: true}
	})
	fmt.Println("the rules replay:", err == nil)
	// Output: the rules replay: false
}
