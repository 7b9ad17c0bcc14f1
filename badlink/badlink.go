// Package badlink puts a simulated link between a running client and its server, for a game's
// debug menu. It works over every transport, and with a server in the same process. It is a
// package of its own so that a game that does not want it does not carry it.
package badlink

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/bridge"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/netsim"
)

const (
	// mostPackets can be on their way at once. More are dropped.
	mostPackets = 8192
	// A message on a reliable socket goes in segments, each resent a round trip after it is lost.
	segmentBytes, mostResends, leastResendPause = 1400, 8, 5 * time.Millisecond
)

// Set delays, reorders and drops the client's traffic from now on, on top of what its real
// network does. The link is written as for --link, such as "mobile" or "rtt=100ms,loss=5%";
// "" or "perfect" ends it. What is on its way keeps its fate. After an error nothing has changed.
func Set(client *tandem.Client, link string) error {
	parsed, err := netsim.Parse(link)
	if err != nil {
		return err
	}
	var way lane.Detour
	if link = strings.TrimSpace(link); link != "" && !strings.EqualFold(link, "perfect") {
		way = newDetour(parsed, rand.Uint64())
	}
	if !bridge.SetDetour(client, way) {
		return errors.New("this client is in the simulator; use tandemtest's Client.SetLink")
	}
	return nil
}

type detour struct {
	start       time.Time
	resendPause time.Duration

	mu      sync.Mutex
	paths   [2]*netsim.Path
	flying  netsim.Queue[func()]
	timer   *time.Timer
	landing bool
}

func newDetour(link netsim.Link, seed uint64) *detour {
	d := &detour{start: time.Now(), resendPause: max(link.RoundTrip(), leastResendPause)}
	d.paths[lane.Up], d.paths[lane.Down] = link.Up(seed), link.Down(seed+1)
	d.timer = time.AfterFunc(lane.Never, d.land)
	d.timer.Stop()
	return d
}

func (d *detour) Carry(way lane.Way, packet []byte, deliver func([]byte)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, at := range d.paths[way].Send(time.Since(d.start), len(packet)) {
		if d.flying.Len() < mostPackets {
			late := bytes.Clone(packet)
			d.flying.Push(at, func() { deliver(late) })
		}
	}
	if next, found := d.flying.Next(); found && !d.landing {
		d.timer.Reset(next - time.Since(d.start))
	}
}

// land delivers what is due. One goroutine at a time does so, which keeps the link's order.
func (d *detour) land() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.landing {
		return
	}
	d.landing = true
	for next, found := d.flying.Next(); found; next, found = d.flying.Next() {
		if wait := next - time.Since(d.start); wait > 0 {
			d.timer.Reset(wait)
			break
		}
		_, deliver := d.flying.Pop()
		d.mu.Unlock()
		deliver()
		d.mu.Lock()
	}
	d.landing = false
}

func (d *detour) Delay(way lane.Way, size int) (delay time.Duration, through bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Since(d.start)
	for resends, left := 0, max(size, 1); left > 0; {
		stalled := time.Duration(resends) * d.resendPause
		if arrivals := d.paths[way].Send(now, min(left, segmentBytes)); len(arrivals) > 0 {
			delay, left, resends = max(delay, arrivals[0]-now+stalled), left-segmentBytes, 0
		} else if resends++; resends > mostResends {
			return stalled, false
		}
	}
	return delay, true
}
