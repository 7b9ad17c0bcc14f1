package udp

import (
	"time"

	"github.com/tandem/tandem/internal/lane"
)

// Version is the protocol version. It is in the first packet and in the Noise
// prologue.
const Version = 1

// The first byte of a packet. Its top two bits are zero, which QUIC's never are.
const (
	kindToServer = 0x00
	kindToClient = 0x01
	kindHello    = 0x20
	kindRefusal  = 0x21
	kindCookie   = 0x22
	kindWelcome  = 0x23
)

// The types of frame.
const (
	framePadding = iota
	frameAck
	framePing
	frameHurry
	frameDatagram
	frameFragment
	frameOrdered
	frameCredit
	frameChallenge
	frameResponse
	frameClose
	frameAside
)

// Sizes on the wire, in bytes.
const (
	helloSize       = lane.MaxPacket
	keySize         = 32
	tagSize         = 16
	attemptSize     = 8
	cookieSize      = 4 + 16
	challengeSize   = 8
	toServerHeader  = 1 + 4 + 2
	toClientHeader  = 1 + 2
	frameHeader     = 2
	frameLengthBits = 11
	ipv4Overhead    = 20 + 8
	ipv6Overhead    = 40 + 8
)

// The handshake.
const (
	magic          = "tandem"
	cookieLifetime = 10 * time.Second
	// An acceptor remembers a handshake for as long as its cookie could be replayed.
	handshakeLifetime = cookieLifetime
	expiryGranularity = 100 * time.Millisecond

	firstHelloInterval = 200 * time.Millisecond
	maxHelloInterval   = 400 * time.Millisecond
	silentDialTimeout  = 5 * time.Second
	dialTimeout        = 15 * time.Second
)

// A connection's life.
const (
	keyPhaseBits      = 22 // a key seals 2^22 packets
	replayWindowSize  = 1024
	idleTimeout       = 15 * time.Second
	keepAliveInterval = time.Second
	challengeInterval = 100 * time.Millisecond
	closeCopies       = 3
)

// Acks.
const (
	lazyAckDelay   = 125 * time.Millisecond
	promptAckDelay = 5 * time.Millisecond
	ackDelayUnit   = 16 * time.Microsecond
	maxAckDelay    = time.Minute
	arrivalUnit    = 256 * time.Microsecond
	// maxAckSpan leaves lane.MinFreshRoom beside the largest ack.
	maxAckSpan    = 896
	lazyAckSpan   = 32
	promptAckSpan = 256
	ackRepeats    = 4 // a packet is reported in at least this many acks
)

// Loss detection. The first two are RFC 9002's kPacketThreshold and kGranularity.
const (
	packetThreshold       = 3
	granularity           = time.Millisecond
	maxPresumedReordering = 25 * time.Millisecond // before any has been seen
	maxReordering         = 250 * time.Millisecond
	maxProbeInterval      = time.Second // doubled for the longest round trips
	maxInitialRTT         = time.Second
	// maxTracked is far enough below 2^15 for two bytes to name a packet.
	maxTracked = 8192
)

// Congestion control.
const (
	minWindow = 3 * lane.MaxPacket
	maxWindow = 2 << 20
	// The first window carries initialRate bytes a second, whatever the round trip.
	initialRate = 150_000
	// maxRate keeps the burst of one timer tick within a default socket buffer.
	maxRate    = 40_000_000
	burstBytes = 10 * lane.MaxPacket
	// The spacing of a transfer's first trainBytes shows the link's rate. A shaper
	// may let a burst through faster, so no more than maxFirstRate is believed.
	trainBytes   = 6.5 * lane.MaxPacket
	maxFirstRate = 2_500_000

	pacingGain      = 2
	searchGain      = 2.5
	maxGain         = 3
	minRoundPackets = 32

	queueTarget    = 50 * time.Millisecond
	minQueueTarget = 4 * time.Millisecond
	floorPeriod    = 5 * time.Second
	cautiousRounds = 8
	// A buffer that has overflowed may hold only a few packets.
	cautiousBurstBytes = 2 * lane.MaxPacket
	cautiousPacingGain = 1.25
	// maxChance is the most loss that is ever put down to chance.
	maxChance     = 0.25
	drainInterval = 4 * time.Second

	// A receiver that expects more repeats its ack each heartbeatInterval. A sender
	// whose news is older than coastGrace carries on without, for up to maxCoast.
	heartbeatInterval = 25 * time.Millisecond
	coastGrace        = heartbeatInterval + 10*time.Millisecond
	maxCoast          = 2 * time.Second
	ratePeriod        = 100 * time.Millisecond

	// Fresh data may pass a full window by reserveBytes, at reserveRate a second.
	reserveBytes = 16 << 10
	reserveRate  = 12_000
)

// The lanes.
const (
	orderedWindow = 1 << 20
	// A client that has read widenAfter widens its window, so that a snapshot does
	// not stop when its acks do. A server, with thousands of readers, never does.
	maxClientWindow = 4 << 20
	widenAfter      = 4 << 10
	creditStep      = orderedWindow / 16
	maxEarlyPieces  = 2048
	maxIdleBuffer   = 512
	minOrderedPiece = 32

	fragmentSize        = 1000
	maxFragments        = (lane.MaxDatagram + fragmentSize - 1) / fragmentSize
	datagramQueueBytes  = 256 << 10
	datagramOverhead    = 32 // charged against the bounds, so that empty ones count
	datagramLifetime    = 250 * time.Millisecond
	reassemblyBytes     = 256 << 10
	reassemblyDatagrams = 64
	reassemblyLifetime  = 3 * time.Second

	// maxLead is how far one kind of data may get ahead of another that waits.
	maxLead = 4 * lane.MaxPacket
)
