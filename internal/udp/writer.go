package udp

import (
	"sort"

	"github.com/tandem/tandem/internal/wire"
)

// An orderedWriter is the sending half of the ordered lane. It keeps the
// caller's slices, and copies from them straight into packets.
type orderedWriter struct {
	// Offsets: acked <= sent <= written, and sent <= credit.
	written, sent, credit, acked uint64
	// missing is to be sent again, and early was acknowledged beyond acked.
	missing, early spans
	chunks         ring[chunk]
}

// A chunk is one Write.
type chunk struct {
	data []byte
	end  uint64
}

func (w *orderedWriter) write(data []byte) {
	w.written += uint64(len(data))
	w.chunks.push(chunk{data, w.written})
}

func (w *orderedWriter) waiting() bool {
	return w.sent < min(w.written, w.credit) || len(w.missing) > 0
}

// appendTo adds a frame with as much as fits, missing bytes before new ones.
func (w *orderedWriter) appendTo(p *builder) span {
	piece := span{w.sent, min(w.written, w.credit)}
	if len(w.missing) > 0 {
		piece = w.missing[0]
		if piece.end == w.sent {
			piece.end = min(w.written, w.credit)
		}
	}
	size, room := int(piece.end-piece.start), p.room()-wire.UintLen(piece.start<<1)
	if size == 0 || room < min(size, minOrderedPiece) {
		return span{}
	}
	piece.end = piece.start + uint64(min(size, room))
	w.missing.remove(piece)
	w.sent = max(w.sent, piece.end)

	body := p.begin()
	place := piece.start << 1
	if w.waiting() {
		place |= 1
	}
	p.b = wire.AppendUint(p.b, place)
	i := sort.Search(w.chunks.size(), func(i int) bool { return w.chunks.at(i).end > piece.start })
	for offset := piece.start; offset < piece.end; i++ {
		c := w.chunks.at(i)
		rest := c.data[len(c.data)-int(c.end-offset):]
		n := min(len(rest), int(piece.end-offset))
		p.b = append(p.b, rest[:n]...)
		offset += uint64(n)
	}
	p.end(frameOrdered, body)
	return piece
}

// arrived takes in an acknowledged piece, and lets go of the chunks behind it.
func (w *orderedWriter) arrived(piece span) {
	w.missing.remove(piece)
	if piece.start > w.acked {
		w.early.add(piece)
		return
	}
	w.acked = max(w.acked, piece.end)
	for len(w.early) > 0 && w.early[0].start <= w.acked {
		w.acked = max(w.acked, w.early[0].end)
		w.early.remove(w.early[0])
	}
	for w.chunks.size() > 0 && w.chunks.at(0).end <= w.acked {
		w.chunks.pop()
	}
}

// resend queues the parts of piece that no other packet has delivered, and
// reports whether anything is now to be sent again.
func (w *orderedWriter) resend(piece span) bool {
	piece.start = max(piece.start, w.acked)
	for _, got := range w.early[w.early.reaching(piece.start):] {
		if got.start >= piece.end {
			break
		}
		w.missing.add(span{piece.start, got.start})
		piece.start = got.end
	}
	w.missing.add(piece)
	return len(w.missing) > 0
}
