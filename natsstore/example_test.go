package natsstore_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/natsstore"
	"github.com/tandem/tandem/server"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

// Scores outlive the server that took them.
func ExampleOpen() {
	ctx := context.Background()
	data := must(os.MkdirTemp("", "tandem-data"))
	defer os.RemoveAll(data)

	coins := tandem.Leaderboard[int]("coins", tandem.HigherWins)
	serveOnePlayer := func(name string, score int) {
		kept := must(natsstore.Open(ctx, natsstore.Options{Data: data}))
		defer kept.Close()
		srv := must(server.Start(server.Options{Data: data, Store: kept}))
		defer srv.Close()

		client := tandem.Connect("", tandem.Options{Name: name, Network: srv.Network()})
		defer client.Close()
		standing := must(coins.Submit(client, score, nil).Wait(ctx))
		fmt.Println(name, "is", standing.Best.Rank, "of", standing.Total)
	}
	serveOnePlayer("Ada", 90)
	serveOnePlayer("Bo", 70)
	// Output:
	// Ada is 1 of 1
	// Bo is 2 of 2
}
