package badlink

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/netsim"
	"github.com/tandem/tandem/server"
	"github.com/tandem/tandem/tandemtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestALinkDelaysCutsAndMendsARunningClient(t *testing.T) {
	srv, err := server.Start(server.Options{Listen: "127.0.0.1:0"})
	must(t, err)
	t.Cleanup(srv.Close)
	count := tandem.RoomCounter("count", 0, 99)
	for name, options := range map[string]tandem.Options{
		"udp": {Transport: tandem.UDPOnly}, "websocket": {Transport: tandem.WebSocketOnly}, "offline": {Network: srv.Network()},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			client := tandem.Connect(srv.Addr(), options)
			defer client.Close()
			room, err := client.Create("", tandem.RoomOptions{}).Wait(ctx)
			must(t, err)
			add := func() error {
				_, err := count.Add(room, 1).Wait(ctx)
				return err
			}

			must(t, Set(client, "rtt=200ms"))
			must(t, add()) // a socket's reader may have been waiting since before
			asked := time.Now()
			if must(t, add()); time.Since(asked) < 200*time.Millisecond {
				t.Errorf("an answer came after %v", time.Since(asked))
			}

			must(t, Set(client, "loss=100%"))
			cut := count.Add(room, 1)
			briefly, stop := context.WithTimeout(ctx, 500*time.Millisecond)
			defer stop()
			if _, err := cut.Wait(briefly); !errors.Is(err, context.DeadlineExceeded) {
				t.Fatalf("a request over a cut link gave %v", err)
			}

			must(t, Set(client, ""))
			if sum, err := cut.Wait(ctx); sum != 3 {
				t.Errorf("the third addition gave %d, %v", sum, err)
			}
		})
	}
}

func TestABadLinkOrASimulatedClientIsRefused(t *testing.T) {
	client := tandemtest.New(t, tandemtest.Options{}).Connect(tandem.Options{}).Client
	for link, want := range map[string]string{"mobil": "use a preset", "mobile": "SetLink"} {
		if err := Set(client, link); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", link, err)
		}
	}
}

func TestPacketsAreLostWhereMessagesAreResent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		link, err := netsim.Parse("rtt=100ms,loss=20%")
		must(t, err)
		d, start := newDetour(link, 1), time.Now()
		arrived, resent := make(chan time.Duration, 1000), 0
		for range cap(arrived) {
			d.Carry(lane.Up, []byte("a packet"), func([]byte) { arrived <- time.Since(start) })
			if delay, through := d.Delay(lane.Down, 10); !through || delay%(100*time.Millisecond) != 50*time.Millisecond {
				t.Fatalf("a message takes %v, and is through: %v", delay, through)
			} else if delay > 50*time.Millisecond {
				resent++
			}
		}
		time.Sleep(time.Second)
		if lost := cap(arrived) - len(arrived); lost < 150 || lost > 250 || resent < 150 || resent > 250 {
			t.Errorf("of 1000 each, %d packets were lost and %d messages resent", lost, resent)
		}
		if first := <-arrived; first != 50*time.Millisecond {
			t.Errorf("a packet took %v", first)
		}
	})
}
