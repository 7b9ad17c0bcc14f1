// Hello runs a server and two players in one process, and prints what each sees.
package main

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/server"
)

var (
	Chat     = tandem.Message[string]("chat")
	Position = tandem.Stream[int]("dog")
)

func main() {
	srv := must(server.Start(server.Options{Listen: "127.0.0.1:0"}))
	defer srv.Close()
	ada, adasRoom := join(srv.Addr(), "Ada")
	defer ada.Close()
	bo, bosRoom := join(srv.Addr(), "Bo")
	defer bo.Close()

	dog := must(adasRoom.Spawn("dog", tandem.SpawnOptions{}).Wait(context.Background()))
	Chat.Send(bosRoom, tandem.Others, "race you to the bone!")
	for frame := range 30 {
		ada.Poll()
		bo.Poll()
		if frame <= 12 {
			_ = Position.Set(dog, frame) // written each frame, sent 20 times a second
		}
		if frame == 20 { // both ask at once, and the server picks one
			adasRoom.Me().Claim("bone")
			bosRoom.Me().Claim("bone")
		}
		time.Sleep(time.Second / 60)
	}
}

func join(address, name string) (*tandem.Client, *tandem.Room) {
	client := tandem.Connect(address, tandem.Options{App: "hello", Name: name})
	room := must(client.JoinOrCreate("park", tandem.RoomOptions{}).Wait(context.Background()))
	sees := func(what ...any) { fmt.Println(append([]any{name + " sees:"}, what...)...) }

	tandem.On(room, func(e tandem.PlayerJoined) { sees(e.Player.Name(), "is in the", room.Name()) })
	tandem.On(room, func(e tandem.Claimed) { sees(e.Player.Name(), "gets the", e.Key) })
	Chat.Handle(room, func(from tandem.Peer, line string) { sees(from.Name(), "says", line) })
	Position.Handle(room, func(dog tandem.Object, x int) { sees(dog.Owner().Name()+"'s dog is at", x) })
	return client, room
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}
