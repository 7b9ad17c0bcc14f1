package natsstore

import (
	"crypto/rand"
	"encoding/binary"
	"encoding/hex"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store"
)

// A head is the one message that a key has in its bucket's stream:
//
//	version u8 = 1, kind u8, and then
//	inline:  the value
//	chunked: upload [16], size u32, CRC-32C of the value u32, both little-endian
//	deleted: nothing
type head struct {
	kind     headKind
	value    []byte
	upload   uploadID
	size     uint32
	checksum uint32
}

type headKind byte

const (
	inline headKind = iota
	chunked
	deleted
)

const headVersion = 1

// An uploadID names the chunks of one Put.
type uploadID [16]byte

func newUploadID() (id uploadID) {
	rand.Read(id[:])
	return id
}

func (id uploadID) String() string { return hex.EncodeToString(id[:]) }

func (h head) encode() []byte {
	data := append(make([]byte, 0, 2+max(len(h.value), 24)), headVersion, byte(h.kind))
	if h.kind == chunked {
		data = binary.LittleEndian.AppendUint32(append(data, h.upload[:]...), h.size)
		return binary.LittleEndian.AppendUint32(data, h.checksum)
	}
	return append(data, h.value...)
}

func parseHead(data []byte) (head, error) {
	if err := fault.NewerFormat("the stored value", data, headVersion); err != nil {
		return head{}, err
	}
	if len(data) < 2 || data[0] != headVersion {
		return head{}, store.ErrDamaged
	}
	h, rest := head{kind: headKind(data[1])}, data[2:]
	switch {
	case h.kind == inline:
		h.value = rest
		return h, nil
	case h.kind == deleted && len(rest) == 0:
		return h, nil
	case h.kind == chunked && len(rest) == 24:
		h.upload, h.size, h.checksum = uploadID(rest), binary.LittleEndian.Uint32(rest[16:]), binary.LittleEndian.Uint32(rest[20:])
		if h.size <= store.MaxValue {
			return h, nil
		}
	}
	return head{}, store.ErrDamaged
}

// A sequence is a message's place in its stream. A write's revision is twice its sequence,
// and a deletion's is one more. So no write can expect a deletion's revision and succeed,
// and a deletion whose marker is gone can be told between two sequences.
type sequence uint64

func (n sequence) written() store.Revision { return store.Revision(2 * n) }
func (n sequence) deleted() store.Revision { return store.Revision(2*n + 1) }
