package tandemtest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
)

var (
	pose     = tandem.Stream[[]byte]("avatar")
	everyone = tandem.RoomOptions{AnyoneWrites: true}
)

// A peer is a client in a room.
type peer struct {
	*Client
	room *tandem.Room
}

func (s *Sim) enter(link string, options tandem.RoomOptions) peer {
	s.t.Helper()
	c := s.ConnectOver(link, tandem.Options{Name: "bot"})
	return peer{c, await(s, c.JoinOrCreate("arena", options))}
}

func await[R any](s *Sim, request *tandem.RequestFor[R]) R {
	s.t.Helper()
	result, err := request.Wait(context.Background())
	if err != nil {
		s.t.Fatalf("at %v: %v", s.Now(), err)
	}
	return result
}

func (s *Sim) succeed(request *tandem.Request) {
	s.t.Helper()
	if err := request.Wait(context.Background()); err != nil {
		s.t.Fatalf("at %v: %v", s.Now(), err)
	}
}

// stream has the peer write 32 bytes every frame.
func (p peer) stream() tandem.Object {
	object := await(p.sim, p.room.Spawn("avatar", tandem.SpawnOptions{}))
	value := make([]byte, 32)
	p.OnFrame(func() {
		value[0]++
		if err := pose.Set(object, value); err != nil {
			p.sim.t.Fatalf("%v", err)
		}
	})
	return object
}

// roomOrigin is the server's clock at room time zero, from a peer on a perfect link.
func (s *Sim) roomOrigin(perfect peer) time.Duration {
	return s.world.Server.Now() - perfect.room.Time()
}

func quantile[N time.Duration | float64](values []N, q float64) N {
	sorted := slices.Sorted(slices.Values(values))
	return sorted[int(q*float64(len(sorted)-1))]
}

// sharedLink is the path of a recorded link that is kept beside the repository.
func sharedLink(t testing.TB, name string) string {
	path := filepath.Join("..", "..", "shared", "data", "links", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the recorded link %s is not here", name)
	}
	return path
}

func figures(rtt time.Duration, more string) string { return fmt.Sprintf("rtt=%v,%s", rtt, more) }
