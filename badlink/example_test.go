package badlink_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/badlink"
	"github.com/tandem/tandem/server"
)

// A debug menu makes a game on this machine feel like one on a phone.
func Example() {
	srv, err := server.Start(server.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer srv.Close()
	client := tandem.Connect("", tandem.Options{Network: srv.Network()})
	defer client.Close()

	if err := badlink.Set(client, "rtt=60ms"); err != nil {
		log.Fatal(err)
	}
	room, err := client.Create("den", tandem.RoomOptions{}).Wait(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(room.Name())
	// Output: den
}
