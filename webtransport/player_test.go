package webtransport_test

import (
	"bytes"
	"context"
	"fmt"
	"hash/crc32"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/server"
	"github.com/tandem/tandem/webtransport"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	position = tandem.Stream[int]("dog")
	parcel   = tandem.Message[[]byte]("parcel")
	flyer    = tandem.Message[[]byte]("flyer", tandem.Unreliable)
)

func pattern(size int) []byte { return bytes.Repeat([]byte("parcels"), size/7+1)[:size] }

func start(t *testing.T, options server.Options) *server.Server {
	t.Helper()
	if options.Listen = "127.0.0.1:0"; options.WebTransport == nil {
		options.WebTransport = webtransport.New(webtransport.Options{})
	}
	srv, err := server.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(srv.Close)
	return srv
}

func patience(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	t.Cleanup(cancel)
	return ctx
}

// roomOf gives each test a room of its own.
func roomOf(t *testing.T) string { return fmt.Sprint(crc32.ChecksumIEEE([]byte(t.Name()))) }

// A player is a native client that keeps, by sender, what came last.
type player struct {
	t                          *testing.T
	client                     *tandem.Client
	room                       *tandem.Room
	dog                        tandem.Object
	positions, parcels, flyers map[string]int
}

func connect(t *testing.T, address string, network tandem.Network, name string) (*tandem.Client, *tandem.Room, error) {
	client := tandem.Connect(address, tandem.Options{Name: name, Network: network})
	t.Cleanup(client.Close)
	room, err := client.JoinOrCreate(roomOf(t), tandem.RoomOptions{}).Wait(patience(t))
	return client, room, err
}

func join(t *testing.T, address string, network tandem.Network, name string) *player {
	t.Helper()
	p := &player{t: t, positions: map[string]int{}, parcels: map[string]int{}, flyers: map[string]int{}}
	var err error
	if p.client, p.room, err = connect(t, address, network, name); err != nil {
		t.Fatal(err)
	}
	keep := func(sizes map[string]int) func(tandem.Peer, []byte) {
		return func(from tandem.Peer, got []byte) {
			if sizes[from.Name()] = len(got); !bytes.Equal(got, pattern(len(got))) {
				t.Error("a message was changed on its way")
			}
		}
	}
	position.Handle(p.room, func(dog tandem.Object, x int) { p.positions[dog.Owner().Name()] = x })
	parcel.Handle(p.room, keep(p.parcels))
	flyer.Handle(p.room, keep(p.flyers))
	if p.dog, err = p.room.Spawn("dog", tandem.SpawnOptions{}).Wait(patience(t)); err != nil {
		t.Fatal(err)
	}
	return p
}

// say sends one of each kind, and heard reports whether all have come.
func (p *player) say(x int) {
	_ = position.Set(p.dog, x)
	flyer.Send(p.room, tandem.Others, pattern(10_000))
	parcel.Send(p.room, tandem.Others, pattern(200_000))
	p.client.Flush()
}

func (p *player) heard(name string, x int) bool {
	return p.positions[name] == x && p.parcels[name] == 200_000 && p.flyers[name] == 10_000
}

func (p *player) until(done func() bool) {
	p.t.Helper()
	ctx := patience(p.t)
	for p.client.Poll(); !done(); p.client.Poll() {
		select {
		case <-p.client.Ready():
		case <-ctx.Done():
			p.t.Fatalf("it did not happen; seen are %v, %v and %v, and the error is %v", p.positions, p.parcels, p.flyers, p.client.Err())
		}
	}
}
