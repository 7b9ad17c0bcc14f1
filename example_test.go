package tandem_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/server"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

// A server in the same process needs no socket, which is also how a game plays
// offline.
func Example() {
	ctx := context.Background()
	srv := must(server.Start(server.Options{}))
	defer srv.Close()
	client := tandem.Connect("", tandem.Options{Name: "Ada", Network: srv.Network()})
	defer client.Close()

	chat := tandem.Message[string]("chat")
	room := must(client.JoinOrCreate("park", tandem.RoomOptions{}).Wait(ctx))
	tandem.On(room, func(e tandem.PlayerJoined) { fmt.Println(e.Player.Name(), "is in the", room.Name()) })
	chat.Handle(room, func(from tandem.Peer, line string) { fmt.Println(from.Name(), "says", line) })

	// A game would call client.Poll each frame instead.
	if err := chat.Send(room, tandem.All, "hello").Wait(ctx); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Ada is in the park
	// Ada says hello
}

func ExamplePlayer_Claim() {
	ctx := context.Background()
	srv := must(server.Start(server.Options{}))
	defer srv.Close()

	for _, name := range []string{"Ada", "Bo"} {
		client := tandem.Connect("", tandem.Options{Name: name, Network: srv.Network()})
		defer client.Close()
		room := must(client.QuickJoin(tandem.RoomOptions{}).Wait(ctx))
		err := room.Me().Claim("orb").Wait(ctx)
		winner, _ := room.Claimant("orb")
		fmt.Printf("%s: too late: %t, winner: %s\n", name, errors.Is(err, tandem.ErrTaken), winner.Name())
	}
	// Output:
	// Ada: too late: false, winner: Ada
	// Bo: too late: true, winner: Ada
}

// A purchase takes the gold and gives the sword, or does neither.
func ExampleRoom_Update() {
	ctx := context.Background()
	srv := must(server.Start(server.Options{}))
	defer srv.Close()
	client := tandem.Connect("", tandem.Options{Network: srv.Network()})
	defer client.Close()

	gold, swords := tandem.PlayerCounter("gold", 0, 999), tandem.PlayerCounter("swords", 0, 9)
	room := must(client.Create("shop", tandem.RoomOptions{}).Wait(ctx))
	me := room.Me()
	gold.Set(me, 50)
	for range 2 {
		err := room.Update(func() {
			swords.Add(me, 1)
			gold.Add(me, -30)
		}).Wait(ctx)
		fmt.Println(gold.Get(me), swords.Get(me), err)
	}
	// Output:
	// 20 1 <nil>
	// 20 1 counter "gold" would be -10, but must be from 0 to 999
}

// A game loop never waits: it asks, polls once a frame, and hears the answer in a later one.
func ExampleClient_Poll() {
	srv := must(server.Start(server.Options{}))
	defer srv.Close()
	client := tandem.Connect("", tandem.Options{Name: "Ada", Network: srv.Network()})
	defer client.Close()

	joining := client.QuickJoin(tandem.RoomOptions{})
	for range time.Tick(time.Second / 60) {
		if client.Poll(); joining.Done() {
			break
		}
	}
	room, err := joining.Result()
	fmt.Println(room.Me().Name(), room.IsHost(), err)
	// Output: Ada true <nil>
}

// A late joiner gets each object with its stream's last value.
func ExampleStream() {
	ctx := context.Background()
	srv := must(server.Start(server.Options{}))
	defer srv.Close()
	position := tandem.Stream[[2]float32]("kart")

	ada := tandem.Connect("", tandem.Options{Name: "Ada", Network: srv.Network()})
	defer ada.Close()
	track := must(ada.Create("track", tandem.RoomOptions{}).Wait(ctx))
	must(track.Spawn("kart", tandem.SpawnOptions{With: []tandem.Initial{position.With([2]float32{3, 4})}}).Wait(ctx))

	bo := tandem.Connect("", tandem.Options{Name: "Bo", Network: srv.Network()})
	defer bo.Close()
	for kart := range must(bo.Join("track", tandem.RoomOptions{}).Wait(ctx)).Objects() {
		at, _ := position.Get(kart)
		fmt.Println(kart.Owner().Name(), "is at", at)
	}
	// Output: Ada is at [3 4]
}

func ExampleClient_List() {
	ctx := context.Background()
	srv := must(server.Start(server.Options{}))
	defer srv.Close()
	level := tandem.RoomProperty[int]("level", tandem.Listed)

	var client *tandem.Client
	for number, name := range []string{"meadow", "cave", "volcano"} {
		client = tandem.Connect("", tandem.Options{Network: srv.Network()})
		defer client.Close()
		must(client.Create(name, tandem.RoomOptions{With: []tandem.Initial{level.With(number + 1)}}).Wait(ctx))
	}
	page := must(client.List(tandem.ListOptions{Filter: []tandem.Condition{tandem.Between(level, 2, 9)}}).Wait(ctx))
	for _, listing := range page.Rooms {
		number, _ := tandem.FromListing(level, listing)
		fmt.Printf("%s: level %d, %d of %d players\n", listing.Name, number, listing.Players, listing.MaxPlayers)
	}
	// Output:
	// cave: level 2, 1 of 8 players
	// volcano: level 3, 1 of 8 players
}

func ExampleRoom_Save() {
	ctx := context.Background()
	srv := must(server.Start(server.Options{}))
	defer srv.Close()
	// A game keeps the identity between runs, with LoadIdentity.
	client := tandem.Connect("", tandem.Options{Identity: tandem.NewIdentity(), Network: srv.Network()})
	defer client.Close()
	level := tandem.RoomProperty[string]("level")

	today := must(client.Create("", tandem.RoomOptions{}).Wait(ctx))
	level.Set(today, "cave")
	if err := today.Save("campaign").Wait(ctx); err != nil {
		log.Fatal(err)
	}
	today.Leave()

	tomorrow := must(client.Create("", tandem.RoomOptions{Load: "campaign"}).Wait(ctx))
	fmt.Println(level.Get(tomorrow))
	// Output: cave
}

func ExampleLeaderboard() {
	ctx := context.Background()
	srv := must(server.Start(server.Options{}))
	defer srv.Close()
	client := tandem.Connect("", tandem.Options{Name: "Ada", Network: srv.Network()})
	defer client.Close()

	laps := tandem.Leaderboard[time.Duration]("lap/meadow", tandem.LowerWins)
	for _, lap := range []time.Duration{61 * time.Second, 64 * time.Second} {
		standing := must(laps.Submit(client, lap, nil).Wait(ctx))
		fmt.Println(standing.Improved, standing.Best.Value, standing.Best.Rank)
	}
	// Output:
	// true 1m1s 1
	// false 1m1s 1
}
