package server_test

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/server"
)

func TestPeersOnRealSocketsGoDirect(t *testing.T) {
	const peers = 3
	address := listening(t, server.Options{}).Addr()
	var playing sync.WaitGroup
	var satisfied atomic.Int32
	for range peers {
		client := tandem.Connect(address, tandem.Options{DirectPaths: true})
		t.Cleanup(client.Close)
		room, err := client.JoinOrCreate("near", tandem.RoomOptions{DirectPaths: true}).Wait(patience(t))
		if err != nil {
			t.Fatal(err)
		}
		dog, err := room.Spawn("dog", tandem.SpawnOptions{}).Wait(patience(t))
		if err != nil {
			t.Fatal(err)
		}
		playing.Go(func() {
			step, heard := 0, 0
			position.Handle(room, func(tandem.Object, int) {
				if client.Stats().DirectPeers == 0 {
					return
				}
				if heard++; heard == 20 {
					satisfied.Add(1)
				}
			})
			pollUntil(t, client, func() bool {
				step++
				if err := position.Set(dog, step); err != nil {
					t.Error(err)
				}
				return t.Failed() || satisfied.Load() == peers
			})
		})
	}
	playing.Wait()
}
