package protocol

import (
	"time"

	"github.com/tandem/tandem/internal/wire"
)

// The small frames that ride on other packets. All fields are varints, and times
// are microseconds.
//
//	Ping  the client's clock, its Status
//	Pong  that clock, the server's when the ping came, how long it was held
//	Seen  how many ordered frames the sender has taken

// A Status is what a client's game is doing.
type Status uint8

// The parts of a Status.
const (
	// Stalled is a game that has not polled for too long.
	Stalled Status = 1 << iota
	Paused
)

// How long a host may be silent or not poll, and how long in a declared pause. A
// peer that is silent for Patience is away.
const (
	Patience       = 3 * time.Second
	PausedPatience = 10 * time.Second
)

// Patience is the time that goes with the status.
func (s Status) Patience() time.Duration {
	if s&Paused != 0 {
		return PausedPatience
	}
	return Patience
}

// LongestSeen is the most that AppendSeen adds.
const LongestSeen = 2 + 8

// AppendSeen appends a Seen frame.
func AppendSeen(b []byte, count uint64) []byte { return appendNumbers(b, TypeSeen, count) }

// ReadSeen decodes a Seen frame. One that is malformed confirms nothing.
func ReadSeen(body []byte) uint64 {
	r := wire.NewReader(body)
	return r.Uint()
}

// A Pong is a reading of the server's clock.
type Pong struct {
	// Pinged is on the client's clock, the others are on the server's.
	Pinged, Received, Sent time.Duration
}

// LongestClockFrame is the most that AppendPing and AppendPong add.
const LongestClockFrame = 2 + 3*8

// AppendPing appends a Ping frame.
func AppendPing(b []byte, now time.Duration, status Status) []byte {
	return appendNumbers(b, TypePing, micros(now), uint64(status))
}

// AppendPong appends a Pong frame.
func AppendPong(b []byte, p Pong) []byte {
	return appendNumbers(b, TypePong, micros(p.Pinged), micros(p.Received), micros(p.Sent-p.Received))
}

func micros(d time.Duration) uint64 { return uint64(d.Microseconds()) }

func appendNumbers(b []byte, t Type, numbers ...uint64) []byte {
	b = append(b, byte(t), 0)
	at := len(b) - 1
	for _, number := range numbers {
		b = wire.AppendUint(b, number)
	}
	return wire.SetLength(b, at)
}

// ReadPing decodes a Ping frame.
func ReadPing(body []byte) (time.Duration, Status, error) {
	r := wire.NewReader(body)
	return readTime(&r), Status(r.Uint()), r.Err()
}

// ReadPong decodes a Pong frame.
func ReadPong(body []byte) (Pong, error) {
	r := wire.NewReader(body)
	p := Pong{Pinged: readTime(&r), Received: readTime(&r)}
	p.Sent = p.Received + readTime(&r)
	return p, r.Err()
}

// Half the largest number, so that two times can be added.
func readTime(r *wire.Reader) time.Duration {
	return time.Duration(r.UintUpTo(largestNumber/2)) * time.Microsecond
}
