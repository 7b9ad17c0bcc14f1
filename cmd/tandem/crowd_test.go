//go:build unix

package main

import (
	"context"
	"fmt"
	"net"
	"syscall"
	"testing"
	"time"

	"github.com/tandem/tandem"
)

// A node is tandem serve on one port and folder, which can be started again.
type node struct {
	*process
	listen, address string
	args            []string
}

func freePort(t *testing.T) string {
	for {
		tcp, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		udp, err := net.ListenPacket("udp", tcp.Addr().String())
		if tcp.Close(); err == nil {
			udp.Close()
			return tcp.Addr().String()
		}
	}
}

func startNode(t *testing.T, args ...string) *node { return startNodeOn(t, freePort(t), args...) }

func startNodeOn(t *testing.T, listen string, args ...string) *node {
	n := &node{process: &process{t: t}, listen: listen, args: append([]string{"serve", "--listen", listen, "--data", t.TempDir()}, args...)}
	n.start()
	return n
}

func (n *node) start() {
	n.process = spawn(n.t, nil, n.args...)
	n.address = n.expect("")
}

func (n *node) signal(signal syscall.Signal) {
	if err := n.cmd.Process.Signal(signal); err != nil {
		n.t.Error(err)
	}
}

func (n *node) stop() {
	if n.signal(syscall.SIGTERM); n.cmd.Wait() != nil {
		n.t.Errorf("the node ended with %v: %s", n.cmd.ProcessState, &n.errors)
	}
}

func (n *node) kill() {
	n.signal(syscall.SIGKILL)
	_ = n.cmd.Wait()
}

func connect(t *testing.T, address string, options tandem.Options) *tandem.Client {
	c := tandem.Connect(address, options)
	t.Cleanup(c.Close)
	return c
}

func within(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 40*time.Second)
	t.Cleanup(cancel)
	return ctx
}

func result[T any](t *testing.T, request *tandem.RequestFor[T]) T {
	t.Helper()
	v, err := request.Wait(within(t))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

var (
	steps = tandem.RoomCounter("steps", 0, 1<<30)
	place = tandem.Stream[int]("walker")
)

// A crowd is real clients that play in rooms: each streams in every frame, and adds to its
// room's counter a few times a second.
type crowd struct {
	t       *testing.T
	walkers []*walker
	// acknowledged has, by room, the additions that were.
	acknowledged map[string]int
	open, frame  int
	resting      bool
	// longest is the longest that a client went without a stream value or waited for an answer.
	longest time.Duration
	resets  int
	// troubles is all that a restart must not cause.
	troubles []string
}

type walker struct {
	client  *tandem.Client
	room    *tandem.Room
	object  tandem.Object
	heardAt time.Time
}

func gather(t *testing.T, clients, roomSize int, addresses ...string) *crowd {
	c := &crowd{t: t, acknowledged: map[string]int{}, resting: true}
	t.Cleanup(c.close)
	for i := range clients {
		w := &walker{client: tandem.Connect(addresses[i%len(addresses)], tandem.Options{})}
		c.walkers = append(c.walkers, w)
		c.open++
		w.client.JoinOrCreate(fmt.Sprint("room ", i/roomSize), tandem.RoomOptions{AnyoneWrites: true}).Then(func(room *tandem.Room, err error) {
			if err != nil {
				t.Fatalf("client %d did not get in: %v", i, err)
			}
			c.enter(w, room)
		})
		if i%roomSize == 0 {
			c.play()
		}
	}
	c.until("all are in", func() bool { return c.open == 0 })
	c.resting = false
	c.run(time.Second)
	c.longest, c.troubles = 0, nil
	return c
}

func (c *crowd) enter(w *walker, room *tandem.Room) {
	w.room = room
	room.Spawn("walker", tandem.SpawnOptions{}).Then(func(object tandem.Object, _ error) { w.object, c.open = object, c.open-1 })
	place.Handle(room, func(tandem.Object, int) {
		if !w.heardAt.IsZero() {
			c.longest = max(c.longest, time.Since(w.heardAt))
		}
		w.heardAt = time.Now()
	})
	tandem.On(room, func(e tandem.Event) {
		switch e := e.(type) {
		case tandem.Reset:
			if e.Crashed {
				c.resets++
			}
			c.troubles = append(c.troubles, "a reset")
		case tandem.Closed:
			if e.Err != nil { // else it is one of many that close at once
				c.troubles = append(c.troubles, fmt.Sprint("closed: ", e.Err))
			}
		case tandem.PeerLeft:
			c.troubles = append(c.troubles, "a peer left")
		}
	})
}

func (c *crowd) play() {
	c.frame++
	for i, w := range c.walkers {
		if w.client.Poll(); !w.object.Exists() || c.resting {
			continue
		}
		if _ = place.Set(w.object, c.frame); (c.frame+i)%8 == 0 {
			asked := time.Now()
			c.open++
			steps.Add(w.room, 1).Then(func(_ int, err error) {
				if c.open, c.longest = c.open-1, max(c.longest, time.Since(asked)); err == nil {
					c.acknowledged[w.room.Name()]++
				} else {
					c.troubles = append(c.troubles, err.Error())
				}
			})
		}
		w.client.Flush()
	}
	time.Sleep(25 * time.Millisecond)
}

func (c *crowd) until(what string, done func() bool) {
	c.t.Helper()
	for ctx := within(c.t); !done(); c.play() {
		if ctx.Err() != nil {
			c.t.Fatalf("it never came to be that %s; there were %q", what, c.troubles[:min(len(c.troubles), 5)])
		}
	}
}

func (c *crowd) run(d time.Duration) {
	end := time.Now().Add(d)
	c.until("the time is up", func() bool { return time.Now().After(end) })
}

// during plays while f runs.
func (c *crowd) during(f func()) {
	done := make(chan struct{}, 1)
	go func() {
		defer func() { done <- struct{}{} }()
		f()
	}()
	c.until("the operator is done", func() bool { return len(done) > 0 })
}

// lost waits until all is answered, and returns the most that a room's counter is behind.
func (c *crowd) lost() (most int) {
	c.t.Helper()
	c.resting = true
	c.until("all is answered", func() bool { return c.open == 0 })
	for _, w := range c.walkers {
		c.open++
		w.room.Update(func() {}).Then(func(error) { c.open-- })
	}
	c.until("all have caught up", func() bool { return c.open == 0 })
	for _, w := range c.walkers {
		w.heardAt = time.Time{}
		if behind := c.acknowledged[w.room.Name()] - steps.Get(w.room); behind < 0 && c.resets == 0 {
			c.t.Fatalf("%s counts %d steps that nobody was told of", w.room.Name(), -behind)
		} else {
			most = max(most, behind)
		}
	}
	c.resting = false
	return most
}

func (c *crowd) lostNothing(to string) {
	c.t.Helper()
	c.run(time.Second)
	if lost := c.lost(); lost > 0 || len(c.troubles) > 0 {
		c.t.Fatalf("%s lost %d steps in a room, with %q", to, lost, c.troubles[:min(len(c.troubles), 5)])
	}
	c.t.Logf("%s: the longest pause was %v", to, c.longest.Round(time.Millisecond))
	c.longest = 0
}

func (c *crowd) close() {
	done := make(chan struct{})
	for _, w := range c.walkers {
		go func() {
			w.client.Close()
			done <- struct{}{}
		}()
	}
	for range c.walkers {
		<-done
	}
	c.walkers = nil
}
