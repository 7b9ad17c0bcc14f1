package tandem_test

import (
	"context"
	"errors"
	"fmt"
	"log"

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
