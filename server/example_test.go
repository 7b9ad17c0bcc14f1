package server_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/server"
)

// A client that has the server's key trusts no other server.
func ExampleStart() {
	srv, err := server.Start(server.Options{Listen: "127.0.0.1:0"})
	if err != nil {
		log.Fatal(err)
	}
	defer srv.Close()

	client := tandem.Connect(srv.Addr()+"#"+srv.Key(), tandem.Options{})
	defer client.Close()
	_, err = client.Create("park", tandem.RoomOptions{}).Wait(context.Background())
	fmt.Println(srv.Stats().Rooms, err)
	// Output: 1 <nil>
}

func ExampleHooks() {
	srv, err := server.Start(server.Options{Hooks: server.Hooks{
		CreateRoom: func(_ context.Context, room server.NewRoom) error {
			if strings.HasPrefix(room.Name, "official") {
				return fmt.Errorf("%s must choose another name", room.Creator.Name)
			}
			return nil
		},
	}})
	if err != nil {
		log.Fatal(err)
	}
	defer srv.Close()

	client := tandem.Connect("", tandem.Options{Name: "Ada", Network: srv.Network()})
	defer client.Close()
	_, err = client.Create("official cup", tandem.RoomOptions{}).Wait(context.Background())
	fmt.Println(errors.Is(err, tandem.ErrUnauthorized), err)
	// Output: true Ada must choose another name
}
