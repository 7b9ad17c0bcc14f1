//go:build unix

package main

import (
	"math/rand/v2"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/tandem/tandem"
)

func TestMatchesOutliveARestartAndACrashOfTheOnlyNode(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	c := gather(t, 8, 4, n.address)
	c.during(func() { n.stop(); n.start() })
	c.lostNothing("a restart")

	before := map[string]int{}
	for _, w := range c.walkers {
		before[w.room.Name()] = steps.Get(w.room)
	}
	c.run(2 * time.Second)
	c.during(func() { n.kill(); n.start() })
	c.until("all have been told", func() bool { return c.resets == len(c.walkers) })
	for _, w := range c.walkers {
		if got := steps.Get(w.room); got < before[w.room.Name()] || len(w.room.Peers()) != 4 {
			t.Errorf("%s had %d steps 2 s before the crash, and has %d, with %d peers", w.room.Name(), before[w.room.Name()], got, len(w.room.Peers()))
		}
	}
	c.run(500 * time.Millisecond)
	c.lost()
}

// TANDEM_KILLS sets how many.
func TestNoAcknowledgedSaveOrScoreIsLostToAKill(t *testing.T) {
	t.Parallel()
	kills, err := strconv.Atoi(os.Getenv("TANDEM_KILLS"))
	if err != nil {
		kills = 4
	}
	var (
		n                       = startNode(t)
		player                  = tandem.Options{Identity: tandem.NewIdentity()}
		board                   = tandem.Leaderboard[int]("laps", tandem.HigherWins)
		lap                     = tandem.RoomProperty[int]("lap")
		ballast                 = tandem.RoomProperty[[]byte]("ballast")
		random                  = rand.New(rand.NewPCG(1, 2))
		next, saved, scored, ok int
	)
	for kill := 0; ; kill++ {
		client, options := tandem.Connect(n.address, player), tandem.RoomOptions{}
		if saved > 0 {
			options.Load = "slot"
		}
		room := result(t, client.Create("", options))
		best := result(t, board.Top(client, 0, 1)).Scores
		if lap.Get(room) < saved || scored > 0 && (len(best) == 0 || best[0].Value < scored) {
			t.Fatalf("kill %d: lap %d was saved and %d scored, but there are %d and %v", kill, saved, scored, lap.Get(room), best)
		}
		if kill == kills {
			client.Close()
			t.Logf("%d writes were acknowledged across %d kills", ok, kills)
			return
		}
		ballast.Set(room, make([]byte, random.IntN(60_000)))
		var write func()
		write = func() {
			next++
			this := next
			lap.Set(room, this)
			room.Save("slot").Then(func(err error) {
				if err == nil {
					saved, ok = this, ok+1
				}
			})
			board.Submit(client, this, nil).Then(func(_ tandem.Standing[int], err error) {
				if err == nil {
					scored, ok = this, ok+1
					write()
				}
			})
		}
		write()
		for enough := ok + 1 + random.IntN(40); ok < enough && client.Err() == nil; client.Flush() {
			<-client.Ready()
			client.Poll()
		}
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
		n.kill()
		client.Poll()
		go client.Close() // it waits for a server that has gone
		n.start()
	}
}
