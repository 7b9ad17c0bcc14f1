//go:build unix

package main

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/natstest"
)

// A deployment is three nodes on three NATS servers, each a process.
type deployment struct {
	nats  *natstest.Cluster
	nodes []*node
}

func (d *deployment) addresses() (all []string) {
	for _, n := range d.nodes {
		all = append(all, n.address)
	}
	return all
}

func TestThreeNodes(t *testing.T) {
	natstest.SkipUnlessAsked(t)
	d := &deployment{nats: natstest.Start(t, natstest.Options{Processes: true})}
	for range 3 {
		d.nodes = append(d.nodes, startNode(t, "--nats", d.nats.URL()))
	}
	t.Run("eight join or create at once", d.joinOrCreate)
	t.Run("deploys end no match", d.deploy)
	t.Run("a killed node's room exists once", d.crash)
	t.Run("a frozen node's copy is fenced", d.freeze)
	t.Run("behind a proxy", d.behindProxy)
}

func (d *deployment) joinOrCreate(t *testing.T) {
	for round := range 100 {
		c := &crowd{t: t}
		var joins []*tandem.RequestFor[*tandem.Room]
		for i := range 8 {
			c.walkers = append(c.walkers, &walker{client: tandem.Connect(d.nodes[i%3].address, tandem.Options{})})
			joins = append(joins, c.walkers[i].client.JoinOrCreate("arena", tandem.RoomOptions{}))
			c.walkers[i].client.Flush()
		}
		creators, codes := 0, map[string]bool{}
		for _, join := range joins {
			room := result(t, join)
			if codes[room.Code()] = true; room.Created() {
				creators++
			}
		}
		if creators != 1 || len(codes) != 1 {
			t.Fatalf("round %d: %d created, and there are the rooms %v", round, creators, codes)
		}
		for _, w := range c.walkers {
			if err := w.client.Room().Leave().Wait(within(t)); err != nil {
				t.Fatal(err)
			}
		}
		c.close()
	}
}

func (d *deployment) deploy(t *testing.T) {
	const clients, rooms = 400, 100
	c := gather(t, clients, clients/rooms, d.addresses()...)
	for i, n := range d.nodes {
		c.during(func() { n.stop(); n.start() })
		c.lostNothing(fmt.Sprint("restarting node ", i))
	}
	lister := connect(t, d.nodes[0].address, tandem.Options{})
	if page := result(t, lister.List(tandem.ListOptions{})); len(page.Rooms) != rooms || page.Next != 0 {
		t.Errorf("%d rooms are listed", len(page.Rooms))
	}

	leader := d.nats.Leader("tandem_directory")
	c.during(func() {
		d.nats.Kill(leader)
		d.nats.Leader("tandem_directory")
		d.nodes[0].stop()
		d.nodes[0].start()
	})
	c.lostNothing("killing the leader of NATS, and restarting a node")
	c.during(func() { d.nats.Start(leader) })

	c.close()
	listed := -1
	lister.WatchList(tandem.ListOptions{}, func(page tandem.Page, _ error) { listed = len(page.Rooms) })
	c.until("no dead room is listed", func() bool { lister.Poll(); return listed == 0 })
}

// found creates a room on a node, where it has been checkpointed with 3 steps.
func (d *deployment) found(t *testing.T, n *node, name string) *crowd {
	c := &crowd{t: t, resting: true, walkers: []*walker{{client: connect(t, n.address, tandem.Options{})}}}
	c.enter(c.walkers[0], result(t, c.walkers[0].client.Create(name, tandem.RoomOptions{AnyoneWrites: true})))
	steps.Set(c.walkers[0].room, 3)
	c.run(2 * time.Second)
	return c
}

func (d *deployment) crash(t *testing.T) {
	c := d.found(t, d.nodes[0], "r")
	d.nodes[0].kill()
	began := time.Now()
	second := result(t, connect(t, d.nodes[1].address, tandem.Options{}).JoinOrCreate("r", tandem.RoomOptions{}))
	t.Logf("the join took %v", time.Since(began))
	c.during(d.nodes[0].start)
	third := result(t, connect(t, d.nodes[0].address, tandem.Options{}).JoinOrCreate("r", tandem.RoomOptions{}))
	first := c.walkers[0].room
	c.until("the first sees the others", func() bool { return len(first.Peers()) == 3 })
	if second.Code() != first.Code() || third.Code() != first.Code() || steps.Get(third) != 3 || c.resets != 1 {
		t.Errorf("the codes are %s, %s and %s, with %d steps and %d resets", first.Code(), second.Code(), third.Code(), steps.Get(third), c.resets)
	}
}

func (d *deployment) freeze(t *testing.T) {
	frozen := d.nodes[2]
	c, knocker := d.found(t, frozen, "f"), connect(t, frozen.address, tandem.Options{})
	result(t, knocker.List(tandem.ListOptions{}))
	first := c.walkers[0]

	// The save and the join wait in the frozen node's socket.
	frozen.signal(syscall.SIGSTOP)
	stale, knock := first.room.Save("slot"), knocker.Join("f", tandem.RoomOptions{})
	first.client.Flush()
	knocker.Flush()
	other := connect(t, d.nodes[1].address, tandem.Options{})
	c.run(2500 * time.Millisecond)
	second := result(t, other.Join("f", tandem.RoomOptions{}))
	if err := steps.Set(second, 5).Wait(within(t)); err != nil {
		t.Fatal(err)
	}
	frozen.signal(syscall.SIGCONT)

	c.until("the first is in the new copy", func() bool { return steps.Get(first.room) == 5 && stale.Done() })
	if admitted := result(t, knock); steps.Get(admitted) != 5 {
		t.Error("the old copy admitted a player")
	}
	c.run(2 * time.Second)
	if saves := result(t, first.client.Saves()); stale.Err() == nil || len(saves) > 0 {
		t.Errorf("the old copy stored %v", saves)
	}
	if late := result(t, connect(t, frozen.address, tandem.Options{}).Join("f", tandem.RoomOptions{})); steps.Get(late) != 5 {
		t.Error("the woken node still has the old copy")
	}
}
