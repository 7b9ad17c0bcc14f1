//go:build unix

package main

import (
	"syscall"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/natstest"
)

func TestSIGTERMWhileNATSIsAway(t *testing.T) {
	natstest.SkipUnlessAsked(t)
	t.Parallel()
	nats := natstest.Start(t, natstest.Options{Servers: 1, Processes: true})
	patient, hasty := startNode(t, "--nats", nats.URL()), startNode(t, "--nats", nats.URL(), "--drain-timeout", "2s")
	c := gather(t, 16, 2, patient.address, hasty.address)

	c.during(func() {
		nats.Kill(0)
		patient.signal(syscall.SIGTERM)
		time.Sleep(6 * time.Second)
		nats.Start(0)
		if err := patient.cmd.Wait(); err != nil {
			t.Errorf("the node ended with %v: %s", err, &patient.errors)
		}
	})
	c.lostNothing("a drain that waited for NATS")

	c.run(2 * time.Second)
	c.during(func() {
		nats.Kill(0)
		hasty.stop()
		nats.Start(0)
		hasty.start()
	})
	c.until("all have been told of a crash", func() bool { return c.resets == len(c.walkers) })
	c.lost()
	for _, w := range c.walkers {
		if len(w.room.Peers()) != 2 || steps.Get(w.room) == 0 {
			t.Errorf("%s has %d peers and %d steps", w.room.Name(), len(w.room.Peers()), steps.Get(w.room))
		}
	}
}
