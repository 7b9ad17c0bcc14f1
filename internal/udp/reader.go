package udp

import (
	"bytes"
	"slices"
	"sort"

	"github.com/tandem/tandem/internal/wire"
)

// An orderedReader is the receiving half of the ordered lane. It stores each
// byte once, and nothing for the gaps.
type orderedReader struct {
	creditDue bool
	// next is the offset after the bytes in ready. The other end has been told, or
	// is about to be, that it may send up to credit.
	next, credit uint64
	maxWindow    uint64
	ready        bytes.Buffer
	// early is sorted, does not overlap and starts beyond next.
	early []earlyPiece
}

type earlyPiece struct {
	start uint64
	data  []byte
}

func (p *earlyPiece) end() uint64 { return p.start + uint64(len(p.data)) }

// receive stores data, or reports that there are too many gaps to keep track of.
// Bytes that can be read at once are never refused, so the lane always moves.
func (r *orderedReader) receive(offset uint64, data []byte) (ok bool) {
	if offset > r.next {
		if len(r.early) >= maxEarlyPieces {
			return false
		}
		r.keepEarly(offset, data)
		return true
	}
	r.extend(offset, data)
	joined := 0
	for ; joined < len(r.early) && r.early[joined].start <= r.next; joined++ {
		r.extend(r.early[joined].start, r.early[joined].data)
	}
	if r.early = slices.Delete(r.early, 0, joined); len(r.early) == 0 {
		r.early = nil
	}
	return true
}

func (r *orderedReader) extend(offset uint64, data []byte) {
	if known := r.next - offset; known < uint64(len(data)) {
		r.ready.Write(data[known:])
		r.next = offset + uint64(len(data))
	}
}

// keepEarly grows the piece that data starts in, or a new one, over the gaps
// that data covers.
func (r *orderedReader) keepEarly(offset uint64, data []byte) {
	if len(data) == 0 {
		return
	}
	i := sort.Search(len(r.early), func(i int) bool { return r.early[i].start > offset }) - 1
	if i < 0 || r.early[i].end() < offset {
		i++
		r.early = slices.Insert(r.early, i, earlyPiece{start: offset})
	}
	end := offset + uint64(len(data))
	for ; i < len(r.early) && r.early[i].end() < end; i++ {
		piece, stop := &r.early[i], end
		if i+1 < len(r.early) {
			stop = min(stop, r.early[i+1].start)
		}
		piece.data = append(piece.data, data[piece.end()-offset:stop-offset]...)
	}
}

func (r *orderedReader) read(dst []byte, most int) []byte {
	dst = append(dst, r.ready.Next(max(most, 0))...)
	if r.ready.Len() == 0 && r.ready.Cap() > maxIdleBuffer {
		r.ready = bytes.Buffer{}
	}
	taken := r.next - uint64(r.ready.Len())
	window := uint64(orderedWindow)
	if taken >= widenAfter {
		window = r.maxWindow
	}
	if credit := taken + window; credit >= r.credit+creditStep {
		r.credit, r.creditDue = credit, true
	}
	return dst
}

func (r *orderedReader) appendCredit(p *builder) {
	body := p.begin()
	p.b = wire.AppendUint(p.b, r.credit)
	p.end(frameCredit, body)
	r.creditDue = false
}
