package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/badlink"
)

var (
	position = tandem.Stream[[]byte]("avatar")
	outfit   = tandem.PlayerProperty[string]("outfit")
	coins    = tandem.RoomProperty[int]("coins")
	addCoin  = tandem.Message[int]("add a coin")
	chat     = tandem.Message[string]("chat")
	laps     = tandem.Leaderboard[int]("laps", tandem.HigherWins)
)

// A crowd is clients who come, play for a while, and go.
type crowd struct {
	address string
	size    int

	mu       sync.Mutex
	outcomes map[string]int
}

const failed = "failed: "

func (c *crowd) count(what string, err error) {
	var refusal *tandem.Error
	switch {
	case errors.Is(err, context.Canceled):
		return
	case errors.As(err, &refusal):
		// Rooms fill and hosts change by themselves.
		if what += ", " + string(refusal.Code); !slices.Contains([]tandem.Code{tandem.ErrRoomFull, tandem.ErrNotHost}, refusal.Code) {
			what = failed + what
		}
	case err != nil:
		what = failed + what + ", " + err.Error()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.outcomes[what]++
}

func (c *crowd) report() {
	for _, what := range slices.Sorted(maps.Keys(c.outcomes)) {
		fmt.Printf("%9d %s\n", c.outcomes[what], what)
	}
}

func (c *crowd) judge() error {
	if slices.ContainsFunc(slices.Collect(maps.Keys(c.outcomes)), func(what string) bool { return strings.HasPrefix(what, failed) }) {
		return errors.New("some clients failed")
	}
	return nil
}

func (c *crowd) churn(ctx context.Context, seat int) {
	for sleep(ctx, rand.N(30*time.Second)); ctx.Err() == nil; {
		c.visit(ctx, seat)
	}
}

// visit is one client's life. Only regulars save and score, so that what is rightly stored has a bound.
func (c *crowd) visit(ctx context.Context, seat int) {
	options, regular := tandem.Options{App: "soak", Name: fmt.Sprint("bot ", rand.Int32())}, seat%4 == 0
	if regular {
		options.Identity = fmt.Sprint("the identity of regular ", seat)
	}
	if seat%5 == 0 {
		options.Transport = tandem.WebSocketOnly
	}
	client := tandem.Connect(c.address, options)
	defer client.Close()

	joining := client.QuickJoin
	if rand.IntN(2) == 0 {
		// The names change each minute, so that rooms end.
		name := fmt.Sprint(time.Now().Unix()/60, "/", rand.IntN(c.size/8+1))
		joining = func(o tandem.RoomOptions) *tandem.RequestFor[*tandem.Room] { return client.JoinOrCreate(name, o) }
	}
	room, err := joining(tandem.RoomOptions{}).Wait(ctx)
	if c.count("joined", err); err != nil {
		sleep(ctx, time.Second)
		return
	}
	addCoin.Handle(room, func(_ tandem.Peer, n int) { coins.Set(room, coins.Get(room)+n) })
	avatar, _ := room.Spawn("avatar", tandem.SpawnOptions{}).Wait(ctx)
	if rand.IntN(20) == 0 {
		client.WatchList(tandem.ListOptions{PageSize: 10}, func(tandem.Page, error) {})
	}
	for until := time.Now().Add(10*time.Second + rand.N(50*time.Second)); time.Now().Before(until) && sleep(ctx, 250*time.Millisecond); {
		if client.Poll(); room.Err() != nil {
			c.count("stayed", room.Err())
			return
		}
		_ = position.Set(avatar, make([]byte, 32))
		c.act(client, room, regular)
		client.Flush()
	}
	if rand.IntN(5) == 0 {
		c.count("vanished", badlink.Set(client, "loss=100%"))
	}
}

func (c *crowd) act(client *tandem.Client, room *tandem.Room, regular bool) {
	answered := func(what string, err error) {
		// A client that closes gives up its open requests.
		if !errors.Is(client.Err(), tandem.ErrClosed) {
			c.count(what, err)
		}
	}
	switch roll := rand.IntN(200); {
	case roll < 3:
		chat.Send(room, tandem.All, "hello")
	case roll < 6:
		outfit.Set(room.Me(), fmt.Sprint(rand.Int()))
	case roll < 9:
		addCoin.Send(room, tandem.Host, 1)
	case roll < 11:
		room.Me().Claim(fmt.Sprint("seat/", rand.IntN(20)), tandem.Held)
	case roll < 13:
		room.Spawn("crate", tandem.SpawnOptions{PerRound: true, Keep: true})
	case roll == 13 && room.IsHost():
		room.NextRound()
	case roll == 14:
		client.Reconnect()
		c.count("resumed", nil)
	case roll == 15 && regular:
		laps.Submit(client, int(time.Now().Unix()), make([]byte, 2048)).Then(func(_ tandem.Standing[int], err error) { answered("scored", err) })
	case roll < 20 && regular && room.Created() && room.IsHost():
		room.Save("slot").Then(func(err error) { answered("saved", err) })
	}
}
