package lane

import "time"

// A Way is one direction of a client's traffic.
type Way int

// The ways.
const (
	Up Way = iota
	Down
)

// A Detour is a simulated link in real time, which a client's traffic takes before
// the real one. Any goroutine may use it.
type Detour interface {
	// Carry has deliver called with a copy of the packet each time that it arrives,
	// if it does, from another goroutine.
	Carry(way Way, packet []byte, deliver func(packet []byte))
	// Delay is how long a message on a reliable socket takes, with its resends. If it
	// is not through by then, ask again.
	Delay(way Way, bytes int) (delay time.Duration, through bool)
}
