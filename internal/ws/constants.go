// Package ws is the WebSocket transport's logic: a lane.Link over a pipe of binary
// messages, and the handshake before it. It does no I/O and reads no clock.
// docs/protocol-websocket.md is its specification. WebTransport is the same link with
// a bypass for the unreliable lane.
package ws

import "time"

// Name is what statistics call this transport.
const Name = "websocket"

// The subprotocols. Their names carry the protocol's version.
const (
	Plain = family + "v1.plain"
	Noise = family + "v1.noise"

	family = "tandem."
)

// The first byte of a message.
const (
	kindOrdered = iota
	kindDatagram
	kindPing
	kindAck
	kindClose
	kindBusy
	kindOpen
	kindStatement
)

// Sizes, in bytes.
const (
	// MaxMessage is Noise's limit, and holds for both subprotocols.
	MaxMessage = 65535
	// MaxGreeting holds any message of the handshake.
	MaxGreeting = 1024

	tagSize    = 16
	maxPayload = MaxMessage - 1 - tagSize
	// framing is about what WebSocket adds to a message.
	framing = 4
)

// A connection's life.
const (
	// AnswerTimeout ends a dial that nothing answers. As a fallback it starts 1 s
	// late, and so gives up when UDP does.
	AnswerTimeout = 4 * time.Second
	// HandshakeTimeout ends one that was answered and does not finish.
	HandshakeTimeout = 10 * time.Second
	// BusyPause is how long a client waits after a busy server's refusal.
	BusyPause = 400 * time.Millisecond

	messagesPerKey    = 1 << 20
	idleTimeout       = 15 * time.Second
	keepAliveInterval = time.Second
)

// Acks.
const (
	lazyAckDelay   = 100 * time.Millisecond
	promptAckDelay = 5 * time.Millisecond
	maxAckDelay    = time.Minute
	// ackBytes are acknowledged at once, so that the smallest window keeps moving.
	ackBytes = minWindow / 2
)

// What may be in flight.
const (
	minWindow     = 4 << 10
	initialWindow = 16 << 10
	maxWindow     = 2 << 20
	maxTracked    = 4096
	// Fresh data may pass a full window by reserveBytes.
	reserveBytes = 2 << 10
	queueTarget  = 50 * time.Millisecond
	// A pipe is stalled when an ack is this much later than it should be.
	stallGrace = 200 * time.Millisecond
	guessedRTT = 200 * time.Millisecond
)

// The bypass.
const (
	// MaxPacket is the largest datagram that every browser sends.
	MaxPacket = 1024
	// Numbers up to this leave lane.MinFreshRoom beside the header.
	maxPacketNumber = 1<<49 - 1
	// ackedPackets is how many before the newest an ack tells of.
	ackedPackets       = 32
	probeSlack         = 15 * time.Millisecond
	mostProbeDoublings = 6
	// lossMemory is about how many packets the share of lost ones is taken over.
	lossMemory = 64
)

// The lanes.
const (
	orderedWindow = 1 << 20
	creditStep    = orderedWindow / 16
	// A lane's turn is from minTurn to maxTurn bytes, by the window.
	minTurn  = 1 << 10
	maxTurn  = 16 << 10
	maxBatch = 64 << 10

	datagramQueueBytes = 256 << 10
	datagramOverhead   = 32 // charged against the bounds, so that empty ones count
	datagramLifetime   = 250 * time.Millisecond
	// maxIdleBuffer is the most that an empty buffer keeps.
	maxIdleBuffer = 4 << 10
)
