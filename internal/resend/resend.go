// Package resend lets the ordered lane outlive a link. Each end counts the frames
// that it has taken and tells the other, which keeps the rest to send again.
package resend

import (
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/protocol"
)

const (
	// A count rides on a ping or a pong. It is worth a packet only when the other
	// end holds PromptBytes for it, or when there has been none for longestSilence.
	PromptBytes    = 128 << 10
	longestSilence = 1500 * time.Millisecond
	// frameOverhead is what keeping a frame costs beside its bytes.
	frameOverhead = 32
)

// A Log is the frames that were sent and that the other end may not have.
type Log struct {
	frames [][]byte
	first  uint64
	bytes  int
}

// LogFrom returns an empty log that count frames came before.
func LogFrom(count uint64) Log { return Log{first: count} }

// Frames are those in the log. Appending to them changes nothing here.
func (l *Log) Frames() [][]byte { return l.frames[:len(l.frames):len(l.frames)] }

// Add keeps a frame.
func (l *Log) Add(frame []byte) {
	l.frames, l.bytes = append(l.frames, frame), l.bytes+len(frame)+frameOverhead
}

// Bytes is the memory that the log holds.
func (l *Log) Bytes() int { return l.bytes }

// First is how many frames came before those in the log.
func (l *Log) First() uint64 { return l.first }

// End is how many frames were ever added.
func (l *Log) End() uint64 { return l.first + uint64(len(l.frames)) }

// Confirm forgets the first count frames ever sent. It reports false if there
// were not so many.
func (l *Log) Confirm(count uint64) bool {
	if count > l.End() {
		return false
	}
	for ; l.first < count; l.first++ {
		l.bytes -= len(l.frames[0]) + frameOverhead
		l.frames[0], l.frames = nil, l.frames[1:]
	}
	if len(l.frames) == 0 {
		l.frames = nil
	}
	return true
}

// Replay writes all that the log holds to a new link.
func (l *Log) Replay(link lane.Link) {
	for _, frame := range l.frames {
		link.Write(frame)
	}
}

// A Tally counts the frames taken, and says when to tell the other end. The zero
// Tally has nothing to tell.
type Tally struct {
	untold int // bytes
	due    time.Duration
	count  uint64
	// told is the receipt under which the count last left.
	told lane.Receipt
}

// TallyFrom returns a tally that has taken count frames.
func TallyFrom(count uint64) Tally { return Tally{count: count} }

// Count is the number of frames taken.
func (t *Tally) Count() uint64 { return t.count }

// Take counts a frame.
func (t *Tally) Take(now time.Duration, bytes int) {
	if t.untold == 0 {
		t.due = now + longestSilence
	}
	t.count++
	if t.untold += bytes + frameOverhead; t.untold >= PromptBytes {
		t.due = now
	}
}

// Deadline is when the count is worth a packet of its own.
func (t *Tally) Deadline() time.Duration {
	if t.untold == 0 {
		return lane.Never
	}
	return t.due
}

// Append adds a Seen frame if there is news and room, and it is due or may ride.
func (t *Tally) Append(now time.Duration, packet []byte, room int, ride bool, receipt lane.Receipt) []byte {
	if t.untold == 0 || room < protocol.LongestSeen || !ride && now < t.due {
		return packet
	}
	t.untold, t.told = 0, receipt
	return protocol.AppendSeen(packet, t.count)
}

// Lost makes the count due again if it left under this receipt.
func (t *Tally) Lost(receipt lane.Receipt) {
	if receipt == t.told {
		t.Retell()
	}
}

// Retell makes the count due, for a new link.
func (t *Tally) Retell() { t.untold, t.due = max(t.untold, 1), 0 }
