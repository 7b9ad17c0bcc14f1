package load

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/trace"
)

// A value starts with the time at which it was written. A pose then has seven
// 32-bit floats.
const (
	stampSize = 4
	poseSize  = stampSize + 7*4
)

var avatar = tandem.Stream[[]byte]("avatar")

// A player is one client and what it has heard.
type player struct {
	client *tandem.Client
	room   *tandem.Room
	object tandem.Object
	value  []byte
	// phase is where its frames fall.
	phase time.Duration
	heard []tally

	trace  *trace.Trace
	cursor *trace.Cursor
	offset time.Duration

	// before is the link's counters when measuring began, and used what was added
	// to them until it ended.
	before, used tandem.Stats
	metering     meterState
}

type meterState uint8

const (
	notStarted meterState = iota
	started
	stopped
)

// join returns the player even with an error, so that it can be closed.
func (r *run) join(ctx context.Context, network tandem.Network, index int, room string) (p *player, err error) {
	p = &player{value: make([]byte, r.Size), phase: rand.N(frame)}
	if len(r.Traces) > 0 {
		p.trace = r.Traces[index%len(r.Traces)]
		p.value, p.cursor, p.offset = make([]byte, poseSize), p.trace.Cursor(), rand.N(p.trace.Duration())
	}
	p.client = tandem.Connect(r.Address, tandem.Options{Transport: tandem.UDPOnly, App: "tandem-bench", Name: fmt.Sprint("bot ", index+1), Network: network})
	options := tandem.RoomOptions{MaxPlayers: r.RoomSize, SendRate: r.Rate, Hidden: true}
	if p.room, err = p.client.JoinOrCreate(room, options).Wait(ctx); err != nil {
		return p, err
	}
	p.object, err = p.room.Spawn("avatar", tandem.SpawnOptions{With: []tandem.Initial{avatar.With(p.value)}}).Wait(ctx)
	return p, err
}

func (p *player) close() {
	if p != nil {
		p.client.Close()
	}
}

func (p *player) write(now time.Duration) error {
	binary.LittleEndian.PutUint32(p.value, uint32(now.Microseconds()))
	if p.trace != nil {
		pose := p.cursor.At((now + p.offset) % p.trace.Duration())
		numbers := p.value[:stampSize]
		for _, part := range [][]float64{pose.Position[:], pose.Rotation[:]} {
			for _, number := range part {
				numbers = binary.LittleEndian.AppendUint32(numbers, math.Float32bits(float32(number)))
			}
		}
	}
	return avatar.Set(p.object, p.value)
}

func writtenAt(value []byte) time.Duration {
	return time.Duration(binary.LittleEndian.Uint32(value)) * time.Microsecond
}

// meter reads the link's counters at both ends of the measured time.
func (p *player) meter(now, from, duration time.Duration) {
	switch {
	case from == 0:
	case p.metering == notStarted:
		p.before, p.metering = p.client.Stats(), started
	case p.metering == started && now >= from+duration:
		s := p.client.Stats()
		s.BytesSent -= p.before.BytesSent
		s.BytesReceived -= p.before.BytesReceived
		s.PacketsSent -= p.before.PacketsSent
		s.PacketsReceived -= p.before.PacketsReceived
		p.used, p.metering = s, stopped
	}
}

func (p *player) tallyOf(sender tandem.ObjectID) *tally {
	for i := range p.heard {
		if p.heard[i].sender == sender {
			return &p.heard[i]
		}
	}
	p.heard = append(p.heard, tally{sender: sender})
	return &p.heard[len(p.heard)-1]
}

// A tally counts what one player got from another.
//
// Updates count by when they were written, and what is expected follows from the
// rate alone, so one that a slow sender never sent is missed too. The window has
// the run's length. Its edges lie halfway between two of the sender's updates, so
// that chance moves none across them.
type tally struct {
	sender tandem.ObjectID
	end    time.Duration
	count  int
}

func (t *tally) add(c *Config, from, written time.Duration) (counted bool) {
	if from == 0 || written < from {
		return false
	}
	if t.end == 0 {
		t.end = min(written, from+c.period()+frame) - c.period()/2 + time.Duration(c.updates())*c.period()
	}
	if written >= t.end || t.count == c.updates() {
		return false
	}
	t.count++
	return true
}
