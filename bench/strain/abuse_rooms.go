package main

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/limits"
)

// wrongCode has the shape of a join code, or it would not count as a guess.
const wrongCode = "XXXXXX"

var (
	usual = limits.Defaults()
	blob  = tandem.Message[[]byte]("blob")
	puff  = tandem.Message[[]byte]("puff", tandem.Unreliable)
)

// inRoom has a new client join or create a room, and do something there.
func (o *offender) inRoom(ctx context.Context, name string, do func(*tandem.Client, *tandem.Room)) {
	client := tandem.Connect(o.address, tandem.Options{App: "offender"})
	defer client.Close()
	room, err := client.JoinOrCreate(name, tandem.RoomOptions{MaxPlayers: 100}).Wait(ctx)
	if o.note(err); err == nil {
		do(client, room)
	}
}

// exceedRates has a host and a guest each offer ten times a peer's requests and bytes.
func exceedRates(ctx context.Context, o *offender) {
	const framesASecond = 50
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() {
			o.inRoom(ctx, "rates", func(client *tandem.Client, room *tandem.Room) {
				share := make([]byte, 10*usual[limits.PeerByteRate]/framesASecond/40)
				for tick := time.Tick(time.Second / framesASecond); ctx.Err() == nil; <-tick {
					for range 10 * usual[limits.PeerRequestRate] / framesASecond {
						outfit.Set(room.Me(), "hat").Then(o.note)
					}
					for range 20 {
						blob.Send(room, tandem.Others, share).Then(o.note)
						puff.Send(room, tandem.Others, share).Then(o.note)
					}
					client.Poll()
				}
			})
		})
	}
	both.Wait()
}

// exceedSizes mostly meets the client's own checks. The server's are the same code, and are fuzzed behind the encryption.
func exceedSizes(ctx context.Context, o *offender) {
	tenfold := func(l limits.Limit) []byte { return make([]byte, 10*usual[l]) }
	o.inRoom(ctx, "sizes", func(client *tandem.Client, room *tandem.Room) {
		avatar, _ := room.Spawn("avatar", tandem.SpawnOptions{}).Wait(ctx)
		for sleep(ctx, 100*time.Millisecond) {
			o.note(room.Me().Claim(strings.Repeat("x", 10*usual[limits.NameLength])).Wait(ctx))
			o.note(tandem.RoomProperty[[]byte]("file").Set(room, tenfold(limits.PropertyBytes)).Wait(ctx))
			o.note(tandem.RoomProperty[[]byte]("banner", tandem.Listed).Set(room, tenfold(limits.ListingBytes)).Wait(ctx))
			o.note(blob.Send(room, tandem.All, tenfold(limits.MessageBytes)).Wait(ctx))
			o.note(puff.Send(room, tandem.All, tenfold(limits.UnreliableBytes)).Wait(ctx))
			o.note(position.Set(avatar, tenfold(limits.StreamBytes)))
			o.note(room.SetMaxPlayers(10 * usual[limits.RoomPlayers]).Wait(ctx))
			o.note(room.WatchZones(numbered(10 * usual[limits.PeerZones])...).Wait(ctx))
			o.note(room.Update(func() {
				for range 10 * usual[limits.UpdateChanges] {
					coins.Set(room, 1)
				}
			}).Wait(ctx))
			o.note(laps.Submit(client, 1, tenfold(limits.GhostBytes)).Err())
			for range 10 * usual[limits.PeerPlayers] {
				room.AddPlayer("").Then(func(_ tandem.Player, err error) { o.note(err) })
			}
		}
	})
}

func numbered(count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprint(i))
	}
	return names
}

// exceedCounts has a client for each thing that is counted, which asks for more of it until the time is up.
func exceedCounts(ctx context.Context, o *offender) {
	inBatches := func(room *tandem.Room, first int, ask func(key string)) error {
		return room.Update(func() {
			for i := range 1000 {
				ask(fmt.Sprint(first*1000 + i))
			}
		}).Wait(ctx)
	}
	var all sync.WaitGroup
	for i, more := range []func(client *tandem.Client, room *tandem.Room, n int) error{
		func(_ *tandem.Client, room *tandem.Room, n int) error {
			return inBatches(room, n, func(string) { room.Spawn("crate", tandem.SpawnOptions{}) })
		},
		func(_ *tandem.Client, room *tandem.Room, n int) error {
			return inBatches(room, n, func(key string) { room.Me().Claim(key) })
		},
		func(_ *tandem.Client, room *tandem.Room, n int) error { return hoard(ctx, room, n) },
		func(client *tandem.Client, room *tandem.Room, n int) error {
			client.WatchList(tandem.ListOptions{}, func(_ tandem.Page, err error) { o.note(err) })
			for _, slot := range numbered(10 * usual[limits.StoreRequests]) {
				room.Save(fmt.Sprint(n, "/", slot)).Then(o.note)
			}
			return coins.Set(room, n).Wait(ctx)
		},
		func(client *tandem.Client, room *tandem.Room, _ int) error {
			room.Leave()
			_, err := client.Join(wrongCode, tandem.RoomOptions{}).Wait(ctx)
			return err
		},
	} {
		all.Go(func() {
			o.inRoom(ctx, fmt.Sprint("counts ", i), func(client *tandem.Client, room *tandem.Room) {
				for n := 0; sleep(ctx, 10*time.Millisecond); n++ {
					o.note(more(client, room, n))
				}
			})
		})
	}
	all.Wait()
}

func hoard(ctx context.Context, room *tandem.Room, n int) error {
	return tandem.RoomProperty[[]byte](fmt.Sprint(n)).Set(room, make([]byte, usual[limits.PropertyBytes])).Wait(ctx)
}

// fillRooms has one address's worth of clients each try for a room at its limit, which would take twice the memory that there is.
func fillRooms(ctx context.Context, o *offender) {
	var all sync.WaitGroup
	for i := 0; i < usual[limits.AddressSessions] && sleep(ctx, 20*time.Millisecond); i++ {
		all.Go(func() {
			o.inRoom(ctx, fmt.Sprint("hoard ", i), func(_ *tandem.Client, room *tandem.Room) {
				for n, pause := 0, time.Duration(0); sleep(ctx, pause); n++ {
					err := hoard(ctx, room, n)
					if o.note(err); err != nil {
						pause = time.Second
					}
				}
			})
		})
	}
	all.Wait()
}

// joinAndStopReading has 99 clients join a room at its limit that keeps changing, and never poll.
func joinAndStopReading(ctx context.Context, o *offender) {
	o.inRoom(ctx, "deaf", func(_ *tandem.Client, room *tandem.Room) {
		filled := 0
		for hoard(ctx, room, filled) == nil {
			filled++
		}
		var all sync.WaitGroup
		for n := 0; filled > 0 && sleep(ctx, 50*time.Millisecond); n++ {
			if o.note(hoard(ctx, room, n%filled)); n < 99 {
				all.Go(func() { o.inRoom(ctx, "deaf", func(*tandem.Client, *tandem.Room) { <-ctx.Done() }) })
			}
		}
		all.Wait()
	})
}
