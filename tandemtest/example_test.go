package tandemtest_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/tandemtest"
)

// The host's game crashes, and the other player takes over. A test passes its t in place of nil.
func Example() {
	sim := tandemtest.New(nil, tandemtest.Options{Seed: 1, Link: "rtt=80ms"})
	ada, bo := sim.Connect(tandem.Options{Name: "Ada"}), sim.Connect(tandem.Options{Name: "Bo"})
	_, err := ada.Create("den", tandem.RoomOptions{}).Wait(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	room, err := bo.Join("den", tandem.RoomOptions{}).Wait(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(room.Host().Name())
	ada.Kill()
	sim.Run(5 * time.Second)
	fmt.Println(room.Host().Name())
	// Output:
	// Ada
	// Bo
}
