package udp

// The inside of a data packet is a row of frames:
//
//	type<<11 | length  u16 | body
//
//	0 padding    anything
//	1 ack        see ack.go
//	2 ping       (asks for an ack)
//	3 hurry      (asks for a prompt ack)
//	4 datagram   payload
//	5 fragment   datagram varint | index u8 | count u8 | payload
//	6 ordered    offset<<1|more varint | bytes
//	7 credit     limit varint
//	8 challenge  8 bytes
//	9 response   8 bytes
//	10 close     code text | detail text | limit text
//	11 aside     payload (a datagram that asks for no ack)
//
// Other types are skipped. Only padding, datagrams, fragments and asides may repeat.

import (
	"encoding/binary"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/wire"
)

// A frameSet has one bit for each type of frame.
type frameSet uint32

const (
	// Packets with only these frames are never owed an ack.
	quietFrames  frameSet = 1<<framePadding | 1<<frameAck | 1<<frameChallenge | 1<<frameResponse | 1<<frameClose | 1<<frameAside
	promptFrames frameSet = 1<<frameHurry | 1<<frameOrdered | 1<<frameCredit
	singleFrames frameSet = 1<<(frameClose+1) - 1 - (1<<framePadding | 1<<frameDatagram | 1<<frameFragment)
)

func (s frameSet) has(frameType int) bool { return s&(1<<frameType) != 0 }
func (s frameSet) elicitsAck() bool       { return s&^quietFrames != 0 }
func (s frameSet) isPrompt() bool         { return s&promptFrames != 0 }

// A builder is a data packet being filled.
type builder struct {
	b      []byte
	header int
	frames frameSet
}

// room is the size of the largest body that another frame could have.
func (p *builder) room() int { return lane.MaxPacket - tagSize - frameHeader - len(p.b) }

// begin leaves space for a frame's header, and returns where its body starts.
func (p *builder) begin() int {
	p.b = append(p.b, 0, 0)
	return len(p.b)
}

// end makes a frame of what has been appended since begin.
func (p *builder) end(frameType, body int) {
	binary.LittleEndian.PutUint16(p.b[body-frameHeader:], uint16(frameType<<frameLengthBits|(len(p.b)-body)))
	p.frames |= 1 << frameType
}

func (p *builder) add(frameType int, body []byte) {
	start := p.begin()
	p.b = append(p.b, body...)
	p.end(frameType, start)
}

// cutFrame splits the first frame off.
func cutFrame(frames []byte) (frameType int, body, rest []byte, ok bool) {
	if len(frames) < frameHeader {
		return 0, nil, nil, false
	}
	header := int(binary.LittleEndian.Uint16(frames))
	end := frameHeader + header&(1<<frameLengthBits-1)
	if end > len(frames) {
		return 0, nil, nil, false
	}
	return header >> frameLengthBits, frames[frameHeader:end:end], frames[end:], true
}

// contents is a packet's frames, checked and decoded before any takes effect.
// Datagrams and fragments are checked only, since there can be many.
type contents struct {
	frames              frameSet
	ack                 ack
	offset              uint64
	ordered             []byte
	more                bool
	credit              uint64
	challenge, response [challengeSize]byte
	reason              *fault.Error
}

func (c *contents) parse(frames []byte) (ok bool) {
	for len(frames) > 0 {
		frameType, body, rest, ok := cutFrame(frames)
		if !ok || (c.frames & singleFrames).has(frameType) || !c.parseFrame(frameType, body) {
			return false
		}
		c.frames |= 1 << frameType
		frames = rest
	}
	return true
}

func (c *contents) parseFrame(frameType int, body []byte) (ok bool) {
	r := wire.NewReader(body)
	switch frameType {
	case frameAck:
		c.ack.parse(&r)
	case frameFragment:
		parseFragment(&r)
	case frameOrdered:
		place := r.Uint()
		c.offset, c.more, c.ordered = place>>1, place&1 != 0, r.Rest()
	case frameCredit:
		c.credit = r.Uint()
	case frameChallenge:
		copy(c.challenge[:], r.Take(challengeSize))
	case frameResponse:
		copy(c.response[:], r.Take(challengeSize))
	case frameClose:
		c.reason = parseReason(&r)
	}
	return r.Err() == nil
}

func parseReason(r *wire.Reader) *fault.Error {
	return &fault.Error{Code: fault.Code(lane.Printable(r.Text())), Detail: lane.Printable(r.Text()), Limit: lane.Printable(r.Text())}
}
