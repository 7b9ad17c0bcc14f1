// Runners race for a coin.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/tandem/tandem"
)

func main() {
	address := flag.String("server", "localhost:7777", "the server's address")
	name := flag.String("name", "Ada", "your name")
	flag.Parse()

	client := tandem.Connect(*address, tandem.Options{App: "coins", Name: *name})
	room, err := client.QuickJoin(tandem.RoomOptions{MaxPlayers: 4}).Wait(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	game := newGame(room)
	for range time.Tick(time.Second / 60) {
		if client.Poll(); room.Err() != nil {
			log.Fatal(room.Err())
		}
		game.step()
		client.Flush()
		fmt.Printf("\r%-79s", game.draw())
	}
}
