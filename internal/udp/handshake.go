package udp

// The handshake's packets. Integers are little-endian.
//
//	hello    0x20 | "tandem" | version u16 | attempt 8 | Noise message 1 (32) | cookie 20 | zeros, to 1,200
//	refusal  0x21 | attempt 8 | version u16 | retry u8 | code text | detail text | limit text
//	cookie   0x22 | attempt 8 | cookie 20
//	welcome  0x23 | attempt 8 | Noise message 2, whose payload is the id u32
//
// The refusal, and the hello up to its attempt, are the same in every version.
// The attempt is random, so only who has seen a hello can answer it.

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/flynn/noise"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/wire"
)

type (
	attempt [attemptSize]byte
	cookie  [cookieSize]byte
)

type hello struct {
	version   uint16
	attempt   attempt
	ephemeral PublicKey
	cookie    cookie
}

func (h *hello) appendTo(b []byte) []byte {
	b = append(append(b, kindHello), magic...)
	b = binary.LittleEndian.AppendUint16(b, h.version)
	b = append(b, h.attempt[:]...)
	b = append(b, h.ephemeral[:]...)
	b = append(b, h.cookie[:]...)
	return append(b, make([]byte, helloSize-len(b))...)
}

func parseHello(packet []byte) (h hello, ok bool) {
	r := wire.NewReader(packet)
	if len(packet) != helloSize || r.Byte() != kindHello || string(r.Take(uint64(len(magic)))) != magic {
		return h, false
	}
	h.version = binary.LittleEndian.Uint16(r.Take(2))
	h.attempt = attempt(r.Take(attemptSize))
	h.ephemeral = PublicKey(r.Take(keySize))
	h.cookie = cookie(r.Take(cookieSize))
	return h, true
}

// appendReply starts the answer to a hello.
func appendReply(b []byte, kind byte, a attempt) []byte { return append(append(b, kind), a[:]...) }

type refusal struct {
	version uint16
	// retry says that the same hello may get in later.
	retry  bool
	reason *fault.Error
}

func (f refusal) appendTo(b []byte, a attempt) []byte {
	b = binary.LittleEndian.AppendUint16(appendReply(b, kindRefusal, a), f.version)
	var retry byte
	if f.retry {
		retry = 1
	}
	return lane.AppendReason(append(b, retry), f.reason)
}

func parseRefusal(body []byte) (f refusal, ok bool) {
	r := wire.NewReader(body)
	f.version = uint16(r.Byte()) | uint16(r.Byte())<<8
	f.retry = r.Byte() != 0
	f.reason = parseReason(&r)
	return f, r.Err() == nil
}

// welcomeBody is the size of Noise message 2: e, s and the payload.
const welcomeBody = keySize + keySize + tagSize + 4 + tagSize

// An agreement is what a handshake leaves both ends with.
type agreement struct {
	id                 ConnID
	serverKey          PublicKey
	toServer, toClient [keySize]byte
}

func noiseConfig(a attempt, rand io.Reader) noise.Config {
	return noise.Config{
		CipherSuite: noise.NewCipherSuite(noise.DH25519, noise.CipherAESGCM, noise.HashSHA256),
		Pattern:     noise.HandshakeNX,
		Prologue:    append(binary.LittleEndian.AppendUint16([]byte(magic), Version), a[:]...),
		Random:      rand,
	}
}

// writeWelcome is the server's half of the key exchange.
func writeWelcome(h *hello, key Key, id ConnID, rand io.Reader) ([]byte, agreement, error) {
	config := noiseConfig(h.attempt, rand)
	config.StaticKeypair = noise.DHKey{Private: key.private[:], Public: key.public[:]}
	state, err := noise.NewHandshakeState(config)
	if err != nil {
		return nil, agreement{}, err
	}
	if _, _, _, err := state.ReadMessage(nil, h.ephemeral[:]); err != nil {
		return nil, agreement{}, err
	}
	payload := binary.LittleEndian.AppendUint32(nil, uint32(id))
	welcome, up, down, err := state.WriteMessage(appendReply(nil, kindWelcome, h.attempt), payload)
	if err != nil {
		return nil, agreement{}, err
	}
	return welcome, agreement{id, key.public, up.UnsafeKey(), down.UnsafeKey()}, nil
}

// readWelcome is the client's half. It starts Noise afresh from the same
// ephemeral key each time, because a bad message can spoil a handshake state.
func readWelcome(a attempt, ephemeral Key, body []byte) (agreement, bool) {
	if len(body) != welcomeBody {
		return agreement{}, false
	}
	config := noiseConfig(a, bytes.NewReader(ephemeral.private[:]))
	config.Initiator = true
	state, err := noise.NewHandshakeState(config)
	if err != nil {
		return agreement{}, false
	}
	if _, _, _, err := state.WriteMessage(nil, nil); err != nil {
		return agreement{}, false
	}
	payload, up, down, err := state.ReadMessage(nil, body)
	if err != nil {
		return agreement{}, false
	}
	id := ConnID(binary.LittleEndian.Uint32(payload))
	return agreement{id, PublicKey(state.PeerStatic()), up.UnsafeKey(), down.UnsafeKey()}, id != 0
}
