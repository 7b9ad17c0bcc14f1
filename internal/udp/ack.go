package udp

// The body of an ack frame:
//
//	largest varint | delay varint | arrival u16 | mixed varint | run varint | bitmap
//
//	 ... not reported | run: all arrived | mixed: see the bitmap | largest
//
// The bitmap has a bit for each of the mixed packets, lowest number and lowest
// bit first. delay is how long ago largest arrived, and arrival is when, by the
// receiver's clock.

import (
	"encoding/binary"
	"math/bits"
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/wire"
)

type ack struct {
	largest, mixed, run uint64
	delay               time.Duration
	arrival             uint16
	bitmap              []byte
}

func (a *ack) parse(r *wire.Reader) {
	a.largest = r.Uint()
	a.delay = time.Duration(r.UintUpTo(uint64(maxAckDelay/ackDelayUnit))) * ackDelayUnit
	a.arrival = uint16(r.Byte()) | uint16(r.Byte())<<8
	span := min(a.largest, maxAckSpan)
	a.mixed = r.UintUpTo(span)
	a.run = r.UintUpTo(span - a.mixed)
	a.bitmap = r.Take((a.mixed + 7) / 8)
}

func (a *ack) lowest() uint64 { return a.largest - a.mixed - a.run }

// covers reports whether a number from lowest to largest has arrived.
func (a *ack) covers(number uint64) bool {
	i := number - (a.largest - a.mixed)
	return i >= a.mixed || a.bitmap[i/8]>>(i%8)&1 != 0
}

// stamp is a time as acks give it.
func stamp(t time.Duration) uint16 { return uint16(t / arrivalUnit) }

// An acker decides when an ack is due, and how far back it reaches.
type acker struct {
	// due is when an ack is worth a packet of its own.
	due       time.Duration
	largestAt time.Duration
	// Until expectsUntil, the ordered lane has promised more, and acks keep going.
	expectsUntil time.Duration
	// depths[i] is how far below the largest number the packets lie that were
	// news to the ack i acks ago; 0 is the coming one.
	depths [ackRepeats]uint16
	// prompt counts the packets since the last ack that asked for a prompt one.
	prompt uint8
	// rides is how many more packets the ack should ride on.
	rides uint8
}

// note takes in a packet, before it is added to the window.
func (k *acker) note(now time.Duration, seen *replayWindow, number uint64, frames frameSet) {
	if number >= seen.next {
		k.largestAt = now
		for i, depth := range k.depths {
			k.depths[i] = uint16(min(uint64(depth)+number+1-seen.next, maxAckSpan))
		}
	} else {
		k.depths[0] = max(k.depths[0], uint16(min(seen.next-1-number, maxAckSpan)))
	}
	if !frames.elicitsAck() {
		if frames.has(frameAside) {
			k.rides = max(k.rides, 1) // so that its sender still learns the round trip
		}
		return
	}
	k.rides = 2
	delay := lazyAckDelay
	if frames.isPrompt() {
		k.prompt = min(k.prompt+1, 2)
		delay = promptAckDelay
		if k.prompt == 2 || number != seen.next {
			delay = 0
		}
	}
	k.due = min(k.due, now+delay)
}

// expect takes in whether a piece of the ordered lane promised more.
func (k *acker) expect(now time.Duration, more, isNewest bool) {
	if !more {
		k.expectsUntil = now
	} else if isNewest {
		k.expectsUntil = now + maxCoast
	}
}

// appendAck adds an ack frame. At least one packet has been seen.
func (k *acker) appendAck(now time.Duration, p *builder, seen *replayWindow) {
	largest := seen.next - 1
	span := uint16(lazyAckSpan)
	if k.prompt > 0 {
		span = promptAckSpan
	}
	for _, depth := range k.depths {
		span = max(span, depth)
	}
	lowest := largest - min(largest, uint64(span))
	gap := lowest
	for ones := 64; ones == 64 && gap < largest; {
		ones = bits.TrailingZeros64(^seen.bitsFrom(gap))
		gap = min(gap+uint64(ones), largest)
	}

	body := p.begin()
	b := wire.AppendUint(p.b, largest)
	b = wire.AppendUint(b, uint64(min(max(now-k.largestAt, 0), maxAckDelay)/ackDelayUnit))
	b = binary.LittleEndian.AppendUint16(b, stamp(k.largestAt))
	b = wire.AppendUint(b, largest-gap)
	b = wire.AppendUint(b, gap-lowest)
	for n := gap; n < largest; n += 8 {
		b = append(b, byte(seen.bitsFrom(n)&(1<<min(largest-n, 8)-1)))
	}
	p.b = b
	p.end(frameAck, body)

	copy(k.depths[1:], k.depths[:])
	k.depths[0], k.due, k.prompt, k.rides = 0, lane.Never, 0, max(k.rides, 1)-1
	if now < k.expectsUntil {
		k.due = now + heartbeatInterval
	}
}
