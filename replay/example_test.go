package replay_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/replay"
	"github.com/tandem/tandem/tandemtest"
)

// A client records its room, and the recording plays through the same events.
func Example() {
	sim := tandemtest.New(nil, tandemtest.Options{})
	room, err := sim.Connect(tandem.Options{Name: "Ada"}).Create("den", tandem.RoomOptions{}).Wait(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	recorder, err := replay.Record(room, &file)
	if err != nil {
		log.Fatal(err)
	}
	room.Me().Claim("the key")
	sim.Run(time.Second)
	if err := recorder.Close(); err != nil {
		log.Fatal(err)
	}

	played, err := replay.Read(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		log.Fatal(err)
	}
	defer played.Close()
	tandem.On(played.Room(), func(e tandem.Claimed) { fmt.Println(e.Player.Name(), "won", e.Key) })
	for !played.Ended() {
		played.Advance(time.Second / 60)
	}
	// Output: Ada won the key
}
